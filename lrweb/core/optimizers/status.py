"""How a run ended."""

from enum import Enum


class Status(Enum):
    CONVERGED = (
        "converged",
        "The ground is level here, so further steps would change nothing.",
    )
    OUT_OF_STEPS = (
        "out of steps",
        "The weights were still on their way. More steps would take them further.",
    )
    OSCILLATING = (
        "oscillating",
        "The steps overshoot, so the weights jump to and fro. A smaller rate would calm them.",
    )
    DIVERGED = (
        "diverged",
        "Each step overshoots by more than the last, and the loss explodes. Try a smaller rate.",
    )
    UNBOUNDED = (
        "growing without bound",
        "The classes separate, so larger weights always fit better. A penalty would stop them.",
    )
    STALLED = (
        "stalled",
        "The ground still slopes, but rounding hides the way down. Scale the features, "
        "or start nearer to zero.",
    )

    def __init__(self, label: str, advice: str) -> None:
        self.label = label
        self.advice = advice
