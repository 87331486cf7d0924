"""Calls that rounding must not decide.

A level with as many of each class has a probability of exactly a half, which one machine or
database computes a bit above that and another a bit below.
"""

from typing import TypeVar

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector

TIE = 1e-12
"""Probabilities that differ by this share of their size are equal."""

Thresholds = TypeVar("Thresholds", float, Vector)


def lowest_called(threshold: Thresholds) -> Thresholds:
    """The least probability that counts as reaching the threshold."""
    return threshold * (1 - TIE)


def likeliest(probabilities: Matrix) -> Indices:
    """For each row, the first of the classes that tie for the highest probability."""
    highest = probabilities.max(axis=1, keepdims=True)
    return np.asarray((probabilities >= lowest_called(highest)).argmax(axis=1))
