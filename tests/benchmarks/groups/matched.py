"""Conditional logistic regression with its standard errors, beside survival::clogit."""

import numpy as np
import pandas as pd

from tests.benchmarks.groups._jobs import in_browser, saved
from tests.benchmarks.r_reference import beside_r

LINK = "target=y&positive=1&matched=set"
CLOGIT = "clogit(y ~ . - set + strata(set), data)$loglik[2]"
SHAPES = {
    "5,000 rows in sets of 1:4": (1000, 1, 4),
    "50,000 rows in pairs": (25_000, 1, 1),
    "20,000 rows in sets of 3:7": (2000, 3, 7),
    "10,000 rows in sets of 50:150": (50, 50, 150),
}


def matched_table(n_sets, cases, controls):
    """Eight numbers and a category of four levels."""
    random, size = np.random.RandomState(0), cases + controls
    y = np.tile(np.repeat([1, 0], [cases, controls]), n_sets)
    shared = np.repeat(random.normal(size=(n_sets, 8)), size, axis=0)
    numbers = shared + random.normal(size=shared.shape) + np.outer(y, np.linspace(-0.4, 0.4, 8))
    frame = pd.DataFrame(numbers.round(4)).add_prefix("x")
    kind = random.choice(list("abcd"), len(y))
    return frame.assign(kind=kind, set=np.arange(len(y)) // size + 1, y=y)


def measure(bench):
    for name, (n_sets, *make_up) in list(SHAPES.items())[: 1 if bench.smoke else None]:
        path = saved(bench, matched_table(n_sets // (10 if bench.smoke else 1), *make_up))
        seconds, expected = in_browser(bench, path, LINK, "fit")

        def check(found, expected=expected):
            assert abs(found[0] - expected) < 1e-6 * abs(expected)

        what = f"Matched sets in the browser: {name}, 11 terms"
        yield beside_r(what, seconds, "clogit", path, CLOGIT, ["survival"], check=check)
