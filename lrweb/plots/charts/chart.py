"""What to compute from an experiment, how to show it, and what a click or a drag on it does."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Generic, NamedTuple, TypeVar, cast

from numpy.typing import ArrayLike

from lrweb.analysis.lab.experiment import Experiment
from lrweb.core.work import Work
from lrweb.plots.base import Plot

T = TypeVar("T")
Changes = dict[str, Any]


@dataclass(frozen=True)
class Pointer:
    """A place in a plot's own units, and what the visitor has chosen that a click should do."""

    x: float
    y: float
    tool: str = ""
    handle: int | None = None
    """Which of the chart's handles is under it, if any is."""


class Handles(NamedTuple):
    """Where a drag can start: points, or with no `y` upright lines. A swipe elsewhere scrolls."""

    x: ArrayLike = ()
    y: ArrayLike | None = None


Compute = Callable[[Experiment], Work[T]] | Callable[[Experiment], T]
Tap = Callable[[Experiment, T, Pointer], Changes]
Grab = Callable[[Experiment, T, Pointer], Callable[[Pointer], Changes] | None]


@dataclass(frozen=True)
class Chart(Generic[T]):
    """The plot is built when first shown, and updated when the stage gives a new result."""

    compute: Compute[T]
    plot: Callable[[], Plot]
    caption: Callable[[T], str] | None = None
    """A line of plain text under the plot."""
    tap: Tap[T] | None = None
    """The changes of settings that a click makes."""
    grab: Grab[T] | None = None
    """Called when a handle is picked up; what it returns is called at each move."""
    handles: Callable[[Experiment, T], Handles] | None = None
    """What `grab` can pick up."""
    sets: str = ""
    """The setting that its gestures change. While that is locked, it offers none."""
    invitation: Callable[[T], str] = lambda result: ""
    """The caption's last sentence, which says what a gesture does."""
    show: Callable[[Any, T], None] = lambda plot, result: plot.update(result)
    title: Callable[[T], str] = lambda result: ""
    """In place of the usual one, where that would not be true of this result."""
    turns: bool = False
    """Whether `grab` takes the whole plot, from anywhere and by the arrow keys too."""
    relief: Callable[[Experiment], str | None] | None = None
    """The module in `lrweb.plots.relief` whose chart the settings ask for instead, if they do."""

    def form(self, experiment: Experiment) -> "Chart[Any]":
        name = self.relief(experiment) if self.relief else None
        return resolve_name(f"lrweb.plots.relief.{name}:CHART") if name else self

    def result(self, experiment: Experiment) -> Work[T]:
        outcome = self.form(experiment).compute(experiment)
        return cast(T, (yield from outcome) if isinstance(outcome, Generator) else outcome)


def tapping(tap: Tap[T]) -> Grab[T]:
    """A drag that does at each move what a click there would."""
    return lambda experiment, result, _: lambda pointer: tap(experiment, result, pointer)
