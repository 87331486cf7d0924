"""Seeded problems, each with its design written out in full for an independent check."""

import numpy as np

from lrweb.core.design.aliasing import independent_terms
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Design
from lrweb.core.losses.log import LogLoss
from lrweb.core.losses.softmax import SoftmaxLoss
from lrweb.core.objective import Objective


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


def objective_of(blocks, target, classes=2):
    design = Design.standardized(blocks, len(target))
    loss = LogLoss() if classes == 2 else SoftmaxLoss(classes)
    return Objective(design.select(independent_terms(design)), np.asarray(target, float), loss)


def small_problem(seed):
    """Whole numbers and categories make ties, where separation is partial and hardest to judge."""
    rng = np.random.RandomState(seed)
    rows, classes = rng.randint(6, 45), rng.choice([2, 2, 2, 3, 4])
    makers = [
        lambda: rng.normal(size=rows) * 10.0 ** rng.randint(-3, 4),
        lambda: rng.randint(-2, 3, rows).astype(float),
        lambda: Coded(rng.randint(0, 3, rows), 2),
    ]
    blocks = [makers[rng.randint(3)]() for _ in range(rng.randint(1, 5))]
    matrix = Design.standardized(blocks, rows).dense()
    scores = matrix[:, 1:] @ rng.normal(0, rng.choice([0.3, 1, 3]), (matrix.shape[1] - 1, classes))
    target = (scores + rng.gumbel(size=scores.shape)).argmax(1)
    target[:classes] = np.arange(classes)
    return objective_of(blocks, target, classes)
