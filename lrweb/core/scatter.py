"""Irregular but fixed numbers, for fits that should not wait for numpy.random to load."""

import numpy as np

from lrweb.core.arrays import Indices, Vector


def scatter(count: int) -> Vector:
    """Numbers from 0 to 1 with no period and no simple relation among them."""
    return np.asarray(np.sin(np.arange(1.0, count + 1)) * 1e4 % 1)


def one_in(stride: int, n_rows: int) -> Indices:
    """One row of each `stride`, at no fixed place: files often repeat a pattern of rows."""
    count = n_rows // stride
    return ((np.arange(count) + scatter(count)) * stride).astype(np.intp)
