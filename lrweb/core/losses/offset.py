"""The model without slopes beside an offset, which has no closed form."""

import numpy as np

from lrweb.core.arrays import Vector
from lrweb.core.linalg import solve_damped
from lrweb.core.losses.base import Loss

_MOST_STEPS = 400
_LONGEST_MOVE = 5.0
"""In log-odds. Where the offset makes every row certain, Newton's own move is far too long."""


def intercepts_beside(offset: Vector, loss: Loss, target: Vector, shares: Vector) -> Vector:
    """The best constant for each output of the loss, where `offset` is added to them all."""
    outputs = loss.outputs

    def eta(intercepts: Vector) -> Vector:
        return intercepts + offset if outputs == 1 else intercepts[:, None] + offset

    intercepts: Vector = np.full(outputs, loss.intercepts(target, shares)) - shares @ offset
    value, slopes = loss.value_and_slope(eta(intercepts), target)
    for _ in range(_MOST_STEPS):
        hessian = np.zeros((outputs, outputs))
        for a, b, curvature in loss.curvature_blocks(eta(intercepts), target):
            hessian[a, b] = hessian[b, a] = curvature @ shares
        move = -solve_damped(hessian, np.atleast_1d(slopes @ shares))
        if not np.abs(move).max() > 1e-6:
            return np.asarray(intercepts + np.nan_to_num(move))
        move *= min(1.0, _LONGEST_MOVE / np.abs(move).max())
        before = value @ shares
        while True:
            value, slopes = loss.value_and_slope(eta(intercepts + move), target)
            if value @ shares <= before or np.abs(move).max() < 1e-9:
                break
            move /= 2
        intercepts = intercepts + move
    return intercepts
