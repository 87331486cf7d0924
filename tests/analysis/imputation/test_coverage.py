"""Seeded simulations with blanks that are missing at random: pooled 95% intervals must cover."""

import numpy as np
import pytest

from lrweb.data.table import Table
from lrweb.data.typed_columns import BLANK, NumberColumn, TextColumn
from lrweb.settings.classify import Settings
from tests.analysis.models import fit

ROWS = 500


def expit(values):
    return 1 / (1 + np.exp(-values))


def without(random, values, log_odds):
    return np.where(random.rand(len(values)) < expit(log_odds), np.nan, values)


def table(**columns):
    def column(name, values):
        if name != "g":
            return NumberColumn.of(name, np.asarray(values, float))
        return TextColumn.of(name, np.nan_to_num(values, nan=BLANK).astype(int), "abc")

    return Table(tuple(column(*each) for each in columns.items()))


def mixed(random):
    """A number, a flag and a category, each blank by the outcome and by a complete column."""
    z = random.randn(ROWS)
    x = 0.5 * z + random.randn(ROWS)
    flag = random.rand(ROWS) < expit(0.6 * x)
    g = np.argmax(np.outer(z, [0, 0.5, -0.5]) + random.gumbel(size=(ROWS, 3)), axis=1)
    eta = -0.5 + 0.7 * x - 0.5 * z + 0.6 * flag + np.array([0, 0.5, -0.4])[g]
    y = random.rand(ROWS) < expit(eta)
    gappy = {
        "x": without(random, x, -1.3 + y * (0.6 + z)),
        "flag": without(random, flag, -1.8 + 0.7 * y),
        "g": without(random, g, -1.6 - 0.6 * z + 0.4 * y),
    }
    truth = {"(Intercept)": -0.5, "x": 0.7, "z": -0.5, "flag": 0.6, "g=b": 0.5, "g=c": -0.4}
    return table(y=y, z=z, **gappy), "reference.g=a", truth


def interaction(random):
    z, x = random.rand(ROWS) < 0.5, random.randn(ROWS)
    y = random.rand(ROWS) < expit(-0.3 + 0.4 * z + x - 1.2 * x * z)
    gappy = without(random, x, -1.2 + 0.8 * y)
    return table(y=y, z=z, x=gappy), "interaction=z:x", {"x": 1, "z": 0.4, "z:x": -1.2}


def curve(random):
    z, x = random.randn(2, ROWS)
    y = random.rand(ROWS) < expit(-1 + 0.3 * x + 0.6 * x**2 + 0.5 * z)
    gappy = without(random, x, -1.2 + 0.6 * y + 0.4 * z)
    return table(y=y, z=z, x=gappy), "shape.x=poly2", {"x": 0.3, "x^2": 0.6, "z": 0.5}


def derived(random):
    """A feature that is made from another, and so is blank where that one is."""
    z, x = random.randn(2, ROWS)
    y = random.rand(ROWS) < expit(-0.5 + 0.4 * x + 0.8 * np.maximum(x, 0) + 0.5 * z)
    gappy = without(random, x, -1.2 + 0.6 * y + 0.4 * z)
    link = "column.above=max(x, 0)&feature=x&feature=above&feature=z"
    return table(y=y, z=z, x=gappy), link, {"x": 0.4, "above": 0.8, "z": 0.5}


def ordinal(random):
    z = random.randn(ROWS)
    x = 0.5 * z + random.randn(ROWS)
    y = np.digitize(0.8 * x - 0.5 * z + random.logistic(size=ROWS), [-1, 0, 1.2])
    gappy = without(random, x, -1.6 + 0.4 * y + 0.5 * z)
    return table(y=y, z=z, x=gappy), "multiclass=ordinal", {"x": 0.8, "z": -0.5}


def survey(random):
    """Forty units whose rows are alike in x. Cases of high x are likelier to be drawn."""
    unit = np.repeat(np.arange(40), 50)
    z = random.randn(len(unit))
    x = 0.7 * random.randn(40)[unit] + 0.7 * random.randn(len(unit))
    y = random.rand(len(unit)) < expit(-0.5 + 0.7 * x - 0.5 * z)
    chance = np.where(y & (x > 0), 0.6, 0.3) * random.uniform(0.7, 1.3, len(unit))
    drawn = random.rand(len(unit)) < chance
    gappy = without(random, x, -1.4 + 0.6 * y + 0.4 * z)
    columns = {"y": y, "z": z, "x": gappy, "w": 1 / chance, "unit": unit}
    link = "survey_weights=w&cluster=unit"
    return (
        table(**{name: each[drawn] for name, each in columns.items()}),
        link,
        {"x": 0.7, "z": -0.5},
    )


def simulate(scenario, sets, blanks="missing=impute"):
    """By term: the share of intervals that cover the truth, and the mean error."""
    covered, errors = [], []
    for seed in range(sets):
        data, link, truth = scenario(np.random.RandomState(seed))
        settings = Settings.from_link(f"target=y&{link}&{blanks}&seed={seed}")
        estimates = fit(data, settings).estimates
        at, true = [estimates.terms.index(term) for term in truth], np.array([*truth.values()])
        covered.append((estimates.low[0, at] < true) & (true < estimates.high[0, at]))
        errors.append(estimates.coefficients[0, at] - true)
    return tuple(
        dict(zip(truth, np.mean(x, axis=0).tolist(), strict=True)) for x in (covered, errors)
    )


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [mixed, interaction, curve, derived, ordinal, survey])
def test_intervals_cover_between_92_and_98_percent_in_500_data_sets(scenario):
    coverage, bias = simulate(scenario, 500)
    print(scenario.__name__, coverage, bias)
    assert all(0.92 <= each <= 0.98 for each in coverage.values()), coverage


def test_imputing_removes_the_bias_of_leaving_rows_out():
    imputed = simulate(mixed, 20, "missing=impute&imputations=2")[1]
    dropped = simulate(mixed, 20, "missing=drop")[1]
    assert abs(imputed["z"]) < 0.08 < 0.2 < abs(dropped["z"])


@pytest.mark.parametrize(("scenario", "term"), [(interaction, "z:x"), (curve, "x^2")])
def test_imputed_values_keep_an_interaction_and_a_curve(scenario, term):
    assert abs(simulate(scenario, 30, "missing=impute&imputations=2")[1][term]) < 0.1
