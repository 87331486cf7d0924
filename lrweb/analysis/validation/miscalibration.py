"""When probabilities count as off: only where the gap is both too wide for luck, and wide."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from lrweb.analysis.validation.calibration import EventCalibration
from lrweb.core.losses.log import logit
from lrweb.notices import Message, Notice

Fault: TypeAlias = Literal["low", "high", "extreme", "timid", "bent"]

OVERFITTED = 0.9
"""The usual bound on the shrinkage that a model should need."""
_LEVEL_P, _TILT_P, _BEND_P = 0.01, 0.005, 0.001
"""Stricter than usual, since there are three tests. Several events share each."""
_LEVEL_TOLERANCE = 0.2
"""In log-odds: 55% against 50%, or 1.2% against 1%."""
_SLOPE_TOLERANCE = math.log(1.25)
_TILT_TOLERANCE, _BEND_TOLERANCE = 0.1, 0.2
"""As sizes of a `Departure`. Near-certain probabilities hardly move, whatever the slope."""
_REASSURING = 2.5
"""Intervals within so many tolerances rule out a gross fault."""
_MOST_SAID = 3


@dataclass(frozen=True)
class Miscalibration:
    event: EventCalibration
    fault: Fault
    slight: bool = False
    """The slope is off, but to mend it would change the probabilities little."""

    @property
    def finding(self) -> Message:
        return Message(
            f"miscalibrated.{self.fault}", event=self.event.name, **self.event.percentages
        )


@dataclass(frozen=True)
class CalibrationVerdict:
    grade: Literal["close", "unsure", "slight", "off"]
    faults: tuple[Miscalibration, ...] = ()

    @classmethod
    def of(cls, events: Sequence[EventCalibration]) -> "CalibrationVerdict":
        found = [each for event in events for each in _faults(event, len(events))]
        if grave := tuple(each for each in found if not each.slight):
            return cls("off", grave)
        if found:
            return cls("slight", tuple(found))
        if not all(map(_is_close, events)):
            return cls("unsure")
        tilted = tuple(each for event in events for each in _slight_tilt(event))
        return cls("slight" if tilted else "close", tilted)

    @property
    def notices(self) -> tuple[Notice, ...]:
        if self.grade != "off":
            return ()
        first, *others = (each.finding for each in self.faults[:_MOST_SAID])
        return (Notice(sum(others, first)),)


def _faults(event: EventCalibration, n_events: int) -> Iterator[Miscalibration]:
    if event.level.p_value < _LEVEL_P / n_events and event.level.size >= _LEVEL_TOLERANCE:
        yield Miscalibration(event, "low" if event.observed > event.expected else "high")
    slope = event.judged_slope.value
    if slope is not None and event.tilt.p_value < _TILT_P / n_events and _slope_gap(slope) >= 1:
        slight = event.tilt.size < _TILT_TOLERANCE
        yield Miscalibration(event, "extreme" if slope < 1 else "timid", slight)
    if event.bend.p_value < _BEND_P / n_events and event.bend.size >= _BEND_TOLERANCE:
        yield Miscalibration(event, "bent")


def _slight_tilt(event: EventCalibration) -> Iterator[Miscalibration]:
    """A slope that would call for shrinking is not called close, unless it may be luck."""
    slope, interval = event.judged_slope.value, event.judged_slope.interval
    if slope is None or interval is None or interval[0] <= 1 <= interval[1]:
        return
    if not OVERFITTED <= round(slope, 2) <= 1 / OVERFITTED:
        yield Miscalibration(event, "extreme" if slope < 1 else "timid", slight=True)


def _is_close(event: EventCalibration) -> bool:
    def level_gap(ratio: float) -> float:
        return abs(logit(ratio * event.expected) - logit(event.expected)) / _LEVEL_TOLERANCE

    for score, gap in ((event.ratio, level_gap), (event.judged_slope, _slope_gap)):
        if score.value is None or score.interval is None:
            return False
        if gap(score.value) >= 1 or max(map(gap, score.interval)) >= _REASSURING:
            return False
    return True


def _slope_gap(slope: float) -> float:
    return abs(math.log(slope)) / _SLOPE_TOLERANCE if slope > 0 else math.inf
