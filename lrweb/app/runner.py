"""Runs long work in slices, so that the page stays alive and only the newest result is shown."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from lrweb.app.page import Page
from lrweb.core.work import Progress, Work
from lrweb.notices import Refusal, Unanswered
from lrweb.translation import N_
from lrweb.wording import say

T = TypeVar("T")

SLICE_SECONDS = 0.03
_NO_MEMORY = N_(
    "This needs more memory than the browser gives a page. Use fewer rows or columns, "
    "or run it with the lrweb command."
)
_OWN_FAULT = N_(
    "lrweb met a fault of its own and could not finish ({kind}: {error}). "
    "Try other settings, and please report it."
)


@dataclass
class _Job:
    steps: Work[None]
    stopped: Callable[[Refusal | None], object] | None
    due: float
    explains: bool
    derived: bool
    progress: Progress | None = None


class _Animation(NamedTuple):
    frame: Callable[[float], bool]
    pause: Callable[[], None]


class Runner:
    """Jobs by key, run oldest first. Starting a key again drops its earlier job unseen."""

    def __init__(self, page: Page) -> None:
        self.progress: Progress | None = None
        self._page = page
        self._jobs: dict[str, _Job] = {}
        self._animations: dict[str, _Animation] = {}
        self._chores: dict[str, Work[None]] = {}
        self._deadline = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def owes_the_visitor(self) -> bool:
        """Whether any job would be lost with its view."""
        return not all(job.derived for job in self._jobs.values())

    @property
    def animating(self) -> bool:
        return bool(self._animations)

    def seconds_until_due(self) -> float:
        now = time.perf_counter()
        return max(0.0, min((job.due for job in self._jobs.values()), default=now) - now)

    def running(self, key: str) -> bool:
        return key in self._jobs or key in self._animations

    def start(
        self,
        key: str,
        work: Work[T],
        done: Callable[[T], None] | None = None,
        stopped: Callable[[Refusal | None], object] | None = None,
        delay: float = 0.0,
        urgent: bool = False,
        explains: bool = False,
        derived: bool = False,
    ) -> None:
        """Queue `work` and hand its result to `done`. It waits `delay` seconds to be replaced.

        Urgent work goes to the front of the queue. If it ends with no result, `stopped` gets the
        Refusal, or None if the visitor cancelled it. The page shows the Refusal, unless `stopped`
        `explains` it in place, as it always must one that holds questions. Work is `derived` if it
        follows from the view's state, so that a view which is built anew starts it again.
        """

        def steps() -> Work[None]:
            result = yield from work
            if done:
                done(result)

        self.cancel(key)
        job = {key: _Job(steps(), stopped, time.perf_counter() + delay, explains, derived)}
        self._jobs = job | self._jobs if urgent else self._jobs | job

    def animate(self, key: str, frame: Callable[[float], bool], pause: Callable[[], None]) -> None:
        """Call `frame(seconds since the last frame)` once per paint, while it returns True."""
        self._animations[key] = _Animation(frame, pause)

    def when_idle(self, view: str, chore: Work[None]) -> None:
        """Work that nobody waits for, done while the visitor rests in that view."""
        self._chores[view] = chore

    def has_chore(self, view: str) -> bool:
        return view in self._chores

    def step_chore(self, view: str) -> None:
        """One step only, so that whatever the visitor does next is not kept waiting."""
        chore = self._chores.pop(view, None)
        if chore and next(chore, None):
            self._chores[view] = chore

    def end_slice(self) -> None:
        """Let what has been drawn so far leave for the page before any more work is done."""
        self._deadline = 0.0

    def pause_animations(self) -> None:
        """Nobody is watching: call each one's `pause`, and drop it."""
        for animation in list(self._animations.values()):
            animation.pause()
        self._animations.clear()

    def cancel(self, key: str) -> None:
        """Drop a job or an animation, calling nothing."""
        self._jobs.pop(key, None)
        self._animations.pop(key, None)

    def stop(self) -> None:
        """The visitor's Cancel: drop every job and tell its owner."""
        jobs, self._jobs = self._jobs, {}
        self.progress = None
        for job in jobs.values():
            if job.stopped:
                job.stopped(None)

    def advance(self) -> None:
        """Work for one slice of time."""
        self._deadline = time.perf_counter() + SLICE_SECONDS
        while (now := time.perf_counter()) < self._deadline:
            key = next((key for key, job in self._jobs.items() if job.due <= now), None)
            if key is None:
                break
            self._step(key, self._jobs[key])
        self.progress = next((job.progress for job in self._jobs.values()), None)

    def finish(self) -> None:
        """Run every job to its end, and those that they start, without their delays."""
        while self._jobs:
            self._step(*next(iter(self._jobs.items())))
        self.progress = None

    def draw_frame(self, seconds: float) -> None:
        for key, animation in list(self._animations.items()):
            again = False
            try:
                again = animation.frame(seconds)
            finally:
                if not again and self._animations.get(key) is animation:
                    del self._animations[key]

    def _step(self, key: str, job: _Job) -> None:
        try:
            job.progress = next(job.steps)
        except StopIteration:
            self._forget(key, job)
        except Exception as error:
            self._forget(key, job)
            refusal = explain(error)
            if not (job.stopped and (job.explains or isinstance(refusal, Unanswered))):
                self._page.alert(str(refusal))
            if job.stopped:
                job.stopped(refusal)
            if not isinstance(error, Refusal | MemoryError):
                raise

    def _forget(self, key: str, job: _Job) -> None:
        # The job may have started its own successor under the same key.
        if self._jobs.get(key) is job:
            del self._jobs[key]


def explain(error: Exception) -> Refusal:
    """Any failure, in words for the visitor."""
    if isinstance(error, Refusal):
        return error
    text = _NO_MEMORY if isinstance(error, MemoryError) else _OWN_FAULT
    return Refusal(say(text, kind=type(error).__name__, error=error))
