"""A model's scores on its own rows, beside the same scores corrected for optimism."""

from dataclasses import dataclass
from typing import TypeAlias

Scores: TypeAlias = dict[str, float | None]
"""By the name that the results give each. One that is not defined is None."""


@dataclass(frozen=True)
class Optimism:
    apparent: Scores
    corrected: Scores
    resamples: int
    """Those that could be fitted."""
    shrunk: bool = False
    """The model has since been shrunk by this slope."""

    @property
    def slope(self) -> float | None:
        return self.corrected.get("calibration_slope")

    @property
    def gaps(self) -> Scores:
        return {name: less(own, self.corrected[name]) for name, own in self.apparent.items()}

    def to_dict(self) -> dict[str, object]:
        parts = {"resamples": self.resamples, "apparent": self.apparent, "optimism": self.gaps}
        return {**self.corrected, **parts, "before_shrinkage": self.shrunk}


def less(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second
