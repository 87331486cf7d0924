"""Seeded tables of the shapes that people bring, each with an outcome `y`."""

import numpy as np
import pandas as pd


def made_table(rows, numbers, levels=(), classes=2, rarity=0.0, likeness=0.3, seed=0):
    """Skewed and correlated numbers in mixed units, and categories with uneven levels."""
    rng = np.random.RandomState(seed)
    shared = rng.normal(size=rows)
    columns, scores = {}, rng.gumbel(size=(rows, classes))
    for at in range(numbers):
        values = likeness**0.5 * shared + (1 - likeness) ** 0.5 * rng.normal(size=rows)
        values = np.exp(values / 2) if at % 3 == 2 else values
        scores += np.outer(values, rng.normal(0, 1 / numbers**0.5, classes))
        columns[f"n{at}"] = (values * 10 ** (at % 4)).round(5)
    for at, count in enumerate(levels):
        shares = 1 / np.arange(2, count + 2)
        codes = rng.choice(count, rows, p=shares / shares.sum())
        scores += rng.normal(0, 0.25, (count, classes))[codes]
        columns[f"c{at}"] = pd.Categorical.from_codes(codes, [f"k{n}" for n in range(count)])
    scores -= scores.mean(axis=0)
    scores[:, 0] += rarity
    return pd.DataFrame({**columns, "y": scores.argmax(axis=1)})
