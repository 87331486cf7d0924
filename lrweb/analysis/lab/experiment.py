"""Settings, and a memory of what has been computed from them.

A stage is a function of an `Experiment`. The settings that it reads, itself or through other
stages, are noted as it runs, and its result is reused until one of them changes. So no stage
lists what it depends on, and none can list it wrongly.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from lrweb.core.work import Work
from lrweb.settings.lab import LabSettings

T = TypeVar("T")
_Values = dict[str, Any]

# Enough for a draft, its refinement, and the state before the last change.
_RESULTS_KEPT = 3


class _Noting:
    """Stands in for the settings, and notes each value that is read."""

    __slots__ = ("_values", "noted")

    def __init__(self, values: _Values) -> None:
        self._values = values
        self.noted: _Values = {}

    def __getattr__(self, name: str) -> Any:
        value = self.noted[name] = self._values[name]
        return value


class Experiment:
    """The settings as they stood when it was made. Later changes to them do not reach it."""

    def __init__(self, settings: LabSettings, own_data: object = None) -> None:
        self._values = settings.values() | {"own_data": own_data, "draft": False}
        self._reader = _Noting(self._values)
        self._results: dict[object, list[tuple[_Values, Any]]] = {}

    @property
    def settings(self) -> LabSettings:
        """The values alone: use `but` in place of the settings' own methods."""
        return cast(LabSettings, self._reader)

    @property
    def own_data(self) -> object:
        """The visitor's table, if Classify has one."""
        return self._reader.own_data

    @property
    def draft(self) -> bool:
        """Whether a control is on the move, so that a coarse answer now beats a fine one later."""
        return bool(self._reader.draft)

    def then(self, **changes: Any) -> "Experiment":
        """The experiment after a change, which reuses every result that the change leaves alone."""
        return self._with(self._values | changes)

    def but(self, **changes: Any) -> "Experiment":
        """A what-if for use inside a stage, such as `experiment.but(degree=3)`.

        What it reads counts as read by that stage, and its results crowd out none of ours.
        """
        other = self.then(**changes)
        other._reader.noted = self._reader.noted
        other._results = {stage: list(results) for stage, results in self._results.items()}
        return other

    def _with(self, values: _Values) -> "Experiment":
        other = object.__new__(Experiment)
        other._values, other._reader, other._results = values, _Noting(values), self._results
        return other

    def _recall(self, stage: object) -> tuple[Any] | None:
        for read, result in self._results.get(stage, ()):
            if all(self._values[name] == value for name, value in read.items()):
                self._reader.noted.update(read)
                return (result,)
        return None

    def _keep(self, stage: object, used: "Experiment", result: T) -> T:
        read = {name: self._values[name] for name in used._reader.noted}
        self._reader.noted.update(read)
        self._results[stage] = [(read, result), *self._results.get(stage, ())][:_RESULTS_KEPT]
        return result


def stage(compute: Callable[[Experiment], T]) -> Callable[[Experiment], T]:
    """Remember a quick function of the experiment. Its result must never be changed."""

    @functools.wraps(compute)
    def remembered(experiment: Experiment) -> T:
        if known := experiment._recall(compute):
            return cast(T, known[0])
        used = experiment.then()
        return experiment._keep(compute, used, compute(used))

    return remembered


def long_stage(compute: Callable[[Experiment], Work[T]]) -> Callable[[Experiment], Work[T]]:
    """As `stage`, for work: call it with `yield from`, or natively with `finish`."""

    @functools.wraps(compute)
    def remembered(experiment: Experiment) -> Work[T]:
        if known := experiment._recall(compute):
            return cast(T, known[0])
        used = experiment.then()
        return experiment._keep(compute, used, (yield from compute(used)))

    return remembered
