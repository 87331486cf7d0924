"""Which encoding a text file has."""

import codecs
import contextlib
import io
import itertools
import re
from collections.abc import Iterator

from lrweb.notices import Message, Notice, Question, Remedy, Unanswered
from lrweb.settings.file import ENCODINGS, encoding_name

TELLING_LINES = 1000
_COMMONEST = ["cp1252", "gb18030", "cp932", "cp949", "cp950", "cp1250", "cp1251"]
_RARE_MACS = ["mac-cyrillic", "mac-greek", "mac-iceland", "mac-latin2", "mac-turkish"]
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ENOUGH_WORDS = 8
_WORDS_SHOWN = 2
_MOST_OFFERED = 4


def guess_encoding(content: bytes) -> str | None:
    sample = content[: 1 << 16]
    if not may_be_wide(sample):
        if content.isascii():
            return "utf-8"
        # With spaces alone between them, a few Chinese words pass for Korean, which has spaces.
        sample = b" ,".join(_telling_words(content))
    import chardet

    # Old mainframe and DOS encodings would win by chance on a few words.
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    found = chardet.detect(
        sample, encoding_era=eras, exclude_encodings=_RARE_MACS, prefer_superset=True
    )
    return found["encoding"] and codecs.lookup(found["encoding"]).name.removesuffix("-sig")


def may_be_wide(start: bytes) -> bool:
    """Zero bytes all through are the other halves of UTF-16's letters."""
    return start.count(0) > len(start) / 10 or start.startswith(_UTF16_MARKS)


def encoding_notices(content: bytes, guess: str | None) -> Iterator[Notice]:
    """Only Unicode proves itself, but a person sees at once whether a word is right."""
    if guess is None or guess.startswith("utf") or not (words := _telling_words(content)):
        return
    readings = _readings(words, [guess, *_COMMONEST])
    shown = [word.decode(guess, "replace")[:20] for word in _clearest(words)]
    message = Message("encoding_guessed", encoding=encoding_name(guess), words=shown)
    others = [each for each in readings if each.link != f"encoding={guess}"]
    offered = others[:_MOST_OFFERED] if len(words) < _ENOUGH_WORDS else []
    yield Notice(message, remedies=tuple(offered))


def undecodable(content: bytes, encoding: str) -> Unanswered:
    others = [each for each in ["utf-8", *_COMMONEST, *ENCODINGS.values()] if each != encoding]
    answers = _readings(_telling_words(content), others)[:_MOST_OFFERED]
    return Unanswered([Question(Message("encoding", encoding=encoding), (), tuple(answers))])


def _readings(words: list[bytes], encodings: list[str]) -> list[Remedy]:
    """One for each different way in which these encodings can read all the words."""
    readings: dict[str, Remedy] = {}
    for encoding in encodings:
        with contextlib.suppress(UnicodeError):
            shown = [word.decode(encoding)[:20] for word in _clearest(words)]
            label = Message("encoding.other", encoding=encoding_name(encoding), words=shown)
            remedy = Remedy(label, f"encoding={encoding}")
            readings.setdefault(b" ".join(words).decode(encoding), remedy)
    return list(readings.values())


def _clearest(words: list[bytes]) -> list[bytes]:
    return sorted(words, key=lambda word: -sum(byte > 127 for byte in word[:20]))[:_WORDS_SHOWN]


def _telling_words(content: bytes) -> list[bytes]:
    """The words that are not ASCII, each once: numbers and repeats mislead the detector."""
    lines = io.TextIOWrapper(io.BytesIO(content), "latin-1")
    telling = itertools.islice(itertools.filterfalse(str.isascii, lines), TELLING_LINES)
    words = itertools.filterfalse(str.isascii, re.split(r"[\t\n -?]", "".join(telling)))
    return [word.encode("latin-1") for word in dict.fromkeys(words)]
