"""Seeded problems, each with its design written out in full for an independent check."""

import numpy as np

from lrweb.core.design import Coded


def mixed_blocks(rows, seed=0):
    rng = np.random.RandomState(seed)
    age = rng.normal(40, 12, rows)
    return [
        age,
        Coded(rng.randint(0, 3, rows), 2),
        rng.exponential(1000, rows),
        Coded(rng.randint(0, 2, rows), 1),
        Coded(rng.randint(0, 7, rows), 6),
        Coded(rng.randint(0, 3, rows), 2, times=age),
    ]


def written_out(blocks):
    columns = []
    for block in blocks:
        if isinstance(block, Coded):
            times = 1.0 if block.times is None else block.times
            columns += [(block.codes == code) * times for code in range(1, block.width + 1)]
        else:
            columns.append(block)
    return np.column_stack([np.ones(len(columns[0])), *columns])


def outcome(matrix, classes=2, seed=0, strength=0.4):
    """Classes drawn from a softmax model of the z-scored columns."""
    rng = np.random.RandomState(seed + 1)
    scaled = (matrix[:, 1:] - matrix[:, 1:].mean(0)) / matrix[:, 1:].std(0)
    scores = scaled @ rng.normal(0, strength, (scaled.shape[1], classes))
    return (scores + rng.gumbel(size=scores.shape)).argmax(1).astype(float)
