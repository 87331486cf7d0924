"""Native peers. Like lrweb, each starts from a typed table in memory, so encoding is timed."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from tests.benchmarks.frame import timed

TOLERANCE = 1e-8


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


def scikit_learn(frame, solver, as_sparse=False, **options):
    matrix = encoded(frame, as_sparse)
    model = LogisticRegression(solver=solver, tol=TOLERANCE, max_iter=10_000, **options)
    return partial(model.fit(matrix, frame.y).predict_proba, matrix)


def statsmodels(frame):
    matrix = sm.add_constant(encoded(frame), has_constant="add")
    binary = frame.y.nunique() == 2
    result = (sm.Logit if binary else sm.MNLogit)(frame.y.to_numpy(), matrix).fit(disp=0)
    assert np.isfinite(result.bse).all()
    return lambda: _both_classes(result.predict()) if binary else result.predict()


def glum(frame):
    features = frame.drop(columns="y")
    model = GeneralizedLinearRegressor(
        family="binomial", alpha=0, drop_first=True, gradient_tol=TOLERANCE
    ).fit(features, frame.y)
    return lambda: _both_classes(model.predict(features))


def best_scikit_learn(frame, expected, **options):
    """The time of the quickest solver and layout that reaches the expected log-likelihood."""
    layouts = [False, True] if len(frame.select_dtypes("category").columns) else [False]
    tries = [("newton-cholesky", each) for each in layouts] + [("lbfgs", layouts[-1])]
    options = {"C": np.inf, **options}
    return min(
        seconds_to(expected, frame, partial(scikit_learn, frame, *each, **options))
        for each in tries
    )


def seconds_to(expected, frame, fit):
    """Infinite if the peer's log-likelihood is not the expected one."""
    with warnings.catch_warnings(action="ignore"):
        seconds, probabilities = timed(fit)
        predicted = probabilities()
    own = predicted[np.arange(len(frame)), pd.factorize(frame.y, sort=True)[0]]
    return seconds if abs(np.log(own).sum() - expected) < 1e-2 else np.inf


def _both_classes(positive):
    return np.column_stack([1 - positive, positive])
