"""Finds the Lab's links in pasted mail, chat or cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lrweb.wording import shortened

_LONGEST_LABEL = 60
# Words, cut where another address begins. Each letter is looked at once.
_WORD = re.compile(r"(?:https?://)?(?:(?!https?://)[^\s<>\"“”，。；（）])+")
_OF_THE_LAB = re.compile(r"(?:^|&)(?:view=(?:lab|learn)|goal=|task=)")
# A link ends with its locks, so whatever clings to the last one is the next cell.
_CLINGING = re.compile(r"(&(?:lock|personal)=\w+)\b([^&]*)$")
_BETWEEN = " \t,;:|-–>*<()[]\"'"


class PastedLink(NamedTuple):
    fragment: str
    label: str
    """The words before it on its line, or else those after it, or else the line above."""


def links_in(text: str) -> Iterator[PastedLink]:
    above = ""
    # Half of an emoji, left by a careless copy, could not be written to a link or a file.
    for line in text.encode(errors="replace").decode().splitlines():
        start, last = 0, None
        for word in _WORD.finditer(line):
            if not (found := _fragment(word[0])):
                continue
            fragment, opening, trailing = found
            if last:
                yield last._replace(label=last.label or above)
            last = PastedLink(fragment, _label(line[start : word.start()] + opening))
            start = word.end() - trailing
        if last:
            yield last._replace(label=last.label or _label(line[start:]) or above)
            above = ""
        else:
            above = _label(line) or above


def _fragment(word: str) -> tuple[str, str, int] | None:
    """With the text that clings to its front, and the length of that which clings to its end."""
    if "#" not in word and "%23" in word:  # A mail filter has wrapped it in a link of its own.
        word = unquote(next(part for part in word.split("&") if "%23" in part))
        word = word[max(word.find("http", 1), 0) :]
    front, mark, fragment = word.replace("&amp;", "&").partition("#")
    if not mark:
        front, fragment = "", front
    if not _OF_THE_LAB.search(fragment):
        return None
    bare = _CLINGING.sub(r"\1", fragment).rstrip(".,;:!?)]'")
    return bare, "" if "/" in front else front, len(fragment) - len(bare)


def _label(text: str) -> str:
    words = " ".join(text.replace("\0", " ").split()).strip(_BETWEEN)
    return shortened(words, _LONGEST_LABEL) if any(map(str.isalnum, words)) else ""
