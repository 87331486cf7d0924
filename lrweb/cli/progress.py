"""One line on a terminal that says what long work is doing. A pipe or a file gets none."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lrweb.core.work import Progress, watching
from lrweb.widths import width
from lrweb.wording import percent

_FIRST_WAIT, _LATER_WAIT = 1.0, 0.1
"""In seconds. Work that is done within the first shows nothing."""


class _StatusLine:
    def __init__(self) -> None:
        self.due, self.width = 0.0, 0

    def show(self, progress: Progress) -> None:
        if (now := time.monotonic()) >= self.due:
            share = "" if progress.fraction is None else f" {percent(progress.fraction)}"
            self.write(f"{progress.message}{share}"[: shutil.get_terminal_size().columns // 2])
            self.due = now + _LATER_WAIT

    def write(self, text: str) -> None:
        """Spaces wipe the last text, since not every terminal knows escape codes."""
        if text or self.width:
            print(f"\r{' ' * self.width}\r{text}", end="", file=sys.stderr, flush=True)
        self.width = width(text)


_line = _StatusLine()


@contextmanager
def progress_line() -> Iterator[None]:
    _line.due = time.monotonic() + _FIRST_WAIT
    try:
        with watching(_line.show if sys.stderr and sys.stderr.isatty() else None):
            yield
    finally:
        clear_progress()


def clear_progress() -> None:
    _line.write("")
