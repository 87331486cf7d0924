"""Robust covariance, which holds when the model's variance is wrong or rows come in clusters."""

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.design import Design
from lrweb.core.work import Progress, Work

_CELLS_AT_ONCE = 200_000


def robust_covariance(
    design: Design, slopes: Matrix, weights: Vector, covariance: Matrix
) -> Work[Matrix]:
    """White's estimate (HC0), where a row stands for `weights` independent cases.

    `slopes` (outputs x rows) holds the derivative of one case's loss by each of its scores.
    """
    each_row = np.arange(len(weights))
    meat = yield from _meat(design, slopes * np.sqrt(weights), each_row, len(covariance))
    return covariance @ meat @ covariance


def cluster_covariance(
    design: Design, slopes: Matrix, weights: Vector, covariance: Matrix, clusters: Indices
) -> Work[Matrix]:
    """Liang and Zeger's estimate, with no correction for the number of clusters."""
    meat = yield from _meat(design, slopes * weights, clusters, len(covariance))
    return covariance @ meat @ covariance


def _meat(design: Design, slopes: Matrix, clusters: Indices, size: int) -> Work[Matrix]:
    """The sum over clusters of the outer product of each one's gradient."""
    order = np.argsort(clusters, kind="stable")
    meat = np.zeros((size, size))
    open_cluster, open_sum = -1, np.zeros(size)
    # Rows are expanded a few at a time, so the last cluster of one batch may go on in the next.
    batch = max(1, _CELLS_AT_ONCE // size)
    for begin in range(0, len(order), batch):
        rows = order[begin : begin + batch]
        gradients = slopes[:, rows].T[:, :, None] * design.take(rows).dense()[:, None, :]
        labels = np.concatenate([[open_cluster], clusters[rows]])
        starts = np.flatnonzero(np.diff(labels, prepend=-2))
        sums = np.add.reduceat(np.vstack([open_sum, gradients.reshape(len(rows), size)]), starts)
        meat += sums[:-1].T @ sums[:-1]
        open_cluster, open_sum = labels[-1], sums[-1]
        yield Progress("Estimating robust errors", begin / len(order))
    return meat + np.outer(open_sum, open_sum)
