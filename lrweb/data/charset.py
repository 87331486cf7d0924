"""Which encoding a text file has."""

import codecs
import contextlib
import io
import itertools
import re
from collections.abc import Iterator

from lrweb.notices import Notice, Remedy
from lrweb.wording import quoted

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_LEGACY = ["cp1252", "cp1251", "gb18030", "cp932"]
"""Given every encoding to choose from, the detector garbles even a pound sign."""
_ENOUGH_WORDS = 8


def guess_encoding(content: bytes) -> str | None:
    sample = content[: 1 << 16]
    # Zero bytes all through are the other halves of UTF-16's letters.
    if sample.count(0) <= len(sample) / 10:
        if content.isascii():
            return "utf-8"
        sample = b" ".join(_telling_words(content))
    import chardet

    encoding = chardet.detect(sample, include_encodings=_UNICODE + _LEGACY)["encoding"]
    return encoding and codecs.lookup(encoding).name.removesuffix("-sig")


def encoding_notices(content: bytes, guess: str | None) -> Iterator[Notice]:
    """A few words cannot settle an encoding, but a person sees at once which reading is right."""
    if guess not in _LEGACY or not 0 < len(words := _telling_words(content)) < _ENOUGH_WORDS:
        return
    readings: dict[str, str] = {}
    for encoding in [guess, *_LEGACY, "cp949"]:
        with contextlib.suppress(UnicodeError):
            readings.setdefault(words[0].decode(encoding)[:20], encoding)
    if len(readings) > 1:
        (chosen, _), *others = readings.items()
        message = (
            f"The file does not state its encoding, and one word was read as {quoted(chosen)}."
        )
        remedies = tuple(
            Remedy(f"It is {quoted(word)}", f"encoding={each}") for word, each in others
        )
        yield Notice("encoding_guessed", message, remedies=remedies)


def _telling_words(content: bytes) -> list[bytes]:
    """The words that are not ASCII, each once: numbers and repeats mislead the detector."""
    lines = io.TextIOWrapper(io.BytesIO(content), "latin-1")
    telling = itertools.islice(itertools.filterfalse(str.isascii, lines), 1000)
    words = itertools.filterfalse(str.isascii, re.split(r"[\t\n -?]", "".join(telling)))
    return [word.encode("latin-1") for word in dict.fromkeys(words)]
