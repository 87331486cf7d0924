"""Long work is a generator, so that its driver can show progress and stop between steps."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeAlias, TypeVar, cast

from lrweb.notices import Message

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    task: str
    fraction: float | None = None
    """The share done, from 0 to 1, where it is known."""

    @property
    def message(self) -> Message:
        return Message(f"progress.{self.task}")


Work: TypeAlias = Generator[Progress, None, T]
_watcher = ContextVar[Callable[[Progress], None] | None]("watcher", default=None)


def finish(work: Work[T]) -> T:
    """Run work to its end and return its result."""
    # The progress of a part that is finished on the way would pass for that of the whole.
    watcher = _watcher.get()
    with watching(None):
        try:
            while True:
                progress = next(work)
                if watcher:
                    watcher(progress)
        except StopIteration as end:
            return cast(T, end.value)


@contextmanager
def watching(watcher: Callable[[Progress], None] | None) -> Iterator[None]:
    """Within this, `finish` tells the watcher of each step."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def reporting(work: Work[T], progress: Progress) -> Work[T]:
    """Run work as one part of a larger job, which reports its own progress instead."""
    try:
        while True:
            next(work)
            yield progress
    except StopIteration as end:
        return cast(T, end.value)
