"""Which of an experiment's settings a task can lock, and the seed that a name gives."""

import binascii
import unicodedata
from typing import Any

LONGEST_TASK, LONGEST_GOAL, LONGEST_NAME = 1000, 300, 80

ANGLES = {"surface_angle", "sigmoid_angle"}
_IN_RELIEF = {"surface", "sigmoid", "height", *ANGLES}
VIEWING = {"hide", "plane", "speed", "across", "gap", "tab", *_IN_RELIEF}
"""These change what is in view, and no result."""
LOCKABLE = {
    "data": (
        *("data", "size", "noise", "feature", "share", "test_share", "outlier"),
        *("seed", "points"),
    ),
    "model": (
        *("degree", "lambda_", "l1_ratio", "loss", "scaling", "threshold", "balance"),
        *("multiclass", "nuclear", "folds", "start"),
    ),
    "optimizer": (
        *("optimizer", "rule", "rate", "steps", "batch_size", "shuffle", "whole_passes", "step"),
    ),
}
"""By the Lab's group of controls."""
LOCK_KEYS = {name.removesuffix("_"): name for names in LOCKABLE.values() for name in names}
OF_THE_TASK = ("student", "task", "goal", "lock", "personal")


def locked(settings: Any) -> set[str]:
    """The names of the settings that the visitor cannot change."""
    return {LOCK_KEYS[key] for key in settings.lock} | ({"seed"} if settings.personal else set())


def plain_name(name: str) -> str:
    """Its letters, marks and digits, so that case, spacing and punctuation do not matter."""
    # In capitals first, where the Turkish ı and İ meet the others.
    folded = unicodedata.normalize("NFKC", name).replace("İ", "I").upper().casefold()
    letters = unicodedata.normalize("NFKC", folded)
    return "".join(each for each in letters if unicodedata.category(each)[0] in "LMN")


def seed_of(name: str) -> int:
    """Links hold it, so it must never change."""
    return binascii.crc32(plain_name(name).encode()) % 2**31
