"""The font for formulas, cut down to the glyphs that the lessons use."""

import html
import io
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from lrweb.bundle import downloads
from lrweb.widths import is_wide

PIN = downloads.PINS / "font.toml"
# Browsers draw a lone letter as its twin among these, and a root sign that no formula spells.
_ITALICS = [*map(chr, range(0x1D434, 0x1D468)), "ℎ", *map(chr, range(0x1D6E2, 0x1D71C))]
_UNSPELLED = "√ "


def package() -> Path:
    return downloads.npm_package(**tomllib.loads(PIN.read_text()))


def formula_letters(pages: Iterable[str]) -> set[str]:
    formulas = (each for page in pages for each in re.findall(r"(?s)<math.*?</math>", page))
    letters = set(html.unescape(re.sub(r"<.*?>", "", "".join(formulas))))
    # Words in a wide script, such as Chinese, are set in the page's own font.
    letters = {each for each in letters if not is_wide(each)}
    plain = {unicodedata.normalize("NFKC", letter) for letter in letters}
    italics = (each for each in _ITALICS if unicodedata.normalize("NFKC", each) in plain)
    return {*letters, *italics, *_UNSPELLED}


def maths_font(pages: Iterable[str]) -> bytes:
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=["ssty", "dtls", "flac"])
    font = subset.load_font(next(package().glob("*.woff")), options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(formula_letters(pages)))
    subsetter.subset(font)
    content = io.BytesIO()
    subset.save_font(font, content, options)
    return content.getvalue()
