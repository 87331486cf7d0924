"""Runs a reader's version of a lesson's snippet. In the page, `site/course/worker.js` calls it."""

import builtins
import io
import math
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import numpy as np

from lrweb.wording import say

MOST_CHARACTERS = 20_000
_FILE = "<snippet>"
# A slip such as `np.random.seed = 1` would otherwise spoil every later run.
_RESTORED = (builtins, math, random, np, np.linalg, np.random)


class _PrintedTooMuch(BaseException):
    """Not an `Exception`, so that the reader's own `except` lets it pass."""


class _Printer(io.TextIOBase):
    def __init__(self, show: Callable[[str], object]) -> None:
        self._show, self._room = show, MOST_CHARACTERS

    def write(self, text: str) -> int:
        if shown := text[: self._room]:
            self._show(shown)
        self._room -= len(shown)
        if shown != text:
            raise _PrintedTooMuch
        return len(text)


def run_snippet(code: str, show: Callable[[str], object]) -> str:
    """Pass what the code prints to `show`, as it comes. Returns what went wrong, if anything."""
    printer = _Printer(show)

    def warn(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        stack = reversed(traceback.extract_stack())
        line = next((frame.lineno for frame in stack if frame.filename == _FILE), None)
        print(_placed(code, line, f"{category.__name__}: {message}"), file=printer)

    try:
        with _fresh_start(), redirect_stdout(printer), redirect_stderr(printer):
            warnings.showwarning = warn
            exec(compile(code, _FILE, "exec"), {"__name__": "__main__"})
    except _PrintedTooMuch:
        return say("Stopped after printing {n:count} characters.", n=MOST_CHARACTERS)
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, str) else ""
    except BaseException as error:
        return _explain(code, error)[:MOST_CHARACTERS]
    return ""


@contextmanager
def _fresh_start() -> Iterator[None]:
    names = [(vars(module), dict(vars(module))) for module in _RESTORED]
    stdin, sys.stdin = sys.stdin, io.StringIO()
    random.seed()
    np.random.seed()
    try:
        with np.printoptions(), np.errstate(), warnings.catch_warnings(action="default"):
            yield
    finally:
        sys.stdin = stdin
        for now, before in names:
            now.update(before)


def _explain(code: str, error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename == _FILE:
        return _placed(code, error.lineno, f"{type(error).__name__}: {error.msg}")
    report = traceback.TracebackException.from_exception(error)
    line = next((frame.lineno for frame in report.stack[::-1] if frame.filename == _FILE), None)
    reason = "".join(report.format_exception_only()).strip()
    if isinstance(error, ModuleNotFoundError):
        reason += "\n" + say("Only numpy and Python's own modules are here.")
    return _placed(code, line, reason)


def _placed(code: str, line: int | None, reason: str) -> str:
    if not line:
        return reason
    written = "".join(code.split("\n")[line - 1 : line]).strip()
    return say("Line {line}: {written}", line=line, written=written) + "\n" + reason
