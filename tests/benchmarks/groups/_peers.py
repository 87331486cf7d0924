"""Native peers. Like lrweb, each starts from a typed table in memory, so encoding is timed."""

import warnings
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from tests.benchmarks.frame import timed

SAME = 0.01
"""Log-likelihoods this close are the same: no coefficient is then 0.15 standard errors off."""
_TOLERANCES = [10.0**-digits for digits in range(1, 11)]
_MOST_DENSE_TERMS = 100
"""Past this, scikit-learn is far slower on a dense matrix than on a sparse one."""


def encoded(frame, as_sparse=False):
    """z-scored numbers and indicators, by the quickest route; scikit-learn's encoder is slower."""
    numbers = frame.drop(columns="y").select_dtypes("number").to_numpy(float)
    parts = [(numbers - numbers.mean(axis=0)) / numbers.std(axis=0)]
    for _, column in frame.select_dtypes("category").items():
        codes, width = column.cat.codes.to_numpy(), len(column.cat.categories)
        if as_sparse:
            parts.append(sparse.eye(width, format="csr")[:, 1:][codes])
        else:
            parts.append(codes[:, None] == np.arange(1, width))
    return (
        sparse.hstack([sparse.csr_matrix(p) for p in parts], "csr")
        if as_sparse
        else np.hstack(parts)
    )


def count_terms(frame):
    categories = frame.select_dtypes("category")
    return frame.shape[1] + sum(len(x.cat.categories) - 2 for _, x in categories.items())


def scikit_learn(frame, solver, as_sparse, tolerance):
    matrix = encoded(frame, as_sparse)
    model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=10_000)
    return partial(model.fit(matrix, frame.y).predict_proba, matrix)


def statsmodels(frame, tolerance):
    matrix = sm.add_constant(encoded(frame), has_constant="add")
    binary = frame.y.nunique() == 2
    model = (sm.Logit if binary else sm.MNLogit)(frame.y.to_numpy(), matrix)
    result = model.fit(disp=0, tol=tolerance)
    assert np.isfinite(result.bse).all()
    return lambda: _both_classes(result.predict()) if binary else result.predict()


def glum(frame, tolerance):
    features = frame.drop(columns="y")
    model = GeneralizedLinearRegressor(
        family="binomial", alpha=0, drop_first=True, gradient_tol=tolerance
    ).fit(features, frame.y)
    return lambda: _both_classes(model.predict(features))


def best_scikit_learn(frame, expected):
    """The time of the quickest solver and layout."""
    layouts = [False] * (count_terms(frame) <= _MOST_DENSE_TERMS)
    layouts += [True] * (len(frame.select_dtypes("category").columns) > 0)
    return min(
        seconds_to(expected, frame, partial(scikit_learn, frame, solver, as_sparse))
        for solver, as_sparse in product(("newton-cholesky", "lbfgs"), layouts)
    )


def seconds_to(expected, frame, fit):
    """The time that `fit(tolerance)` needs to reach the expected log-likelihood."""
    return at_loosest(fit, partial(reaches, expected, frame))[0]


def reaches(expected, frame, probabilities):
    own = probabilities()[np.arange(len(frame)), pd.factorize(frame.y, sort=True)[0]]
    return abs(np.log(own).sum() - expected) < SAME


def at_loosest(fit, is_same):
    """The seconds of `fit(tolerance)` at the loosest power of ten that will do, and that tolerance.

    Infinite, if none will.
    """
    with warnings.catch_warnings(action="ignore"):
        for tolerance in _TOLERANCES:
            if is_same(fit(tolerance)):
                return timed(partial(fit, tolerance))[0], tolerance
    return np.inf, None


def _both_classes(positive):
    return np.column_stack([1 - positive, positive])
