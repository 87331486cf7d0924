"""`lrweb.LogisticClassifier`."""

import warnings
from itertools import compress
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np

from lrweb.core.arrays import Matrix, Vector
from lrweb.core.design.coded import Coded
from lrweb.core.design.matrix import Block, Design
from lrweb.core.families.base import Family
from lrweb.core.families.catalogue import family_for
from lrweb.core.inference.wald import Wald
from lrweb.core.penalties import ElasticNet
from lrweb.estimator import columns
from lrweb.estimator.solving import Solved, penalised, unpenalised
from lrweb.translation import N_
from lrweb.wording import paragraph, say

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    _NEEDED = N_("LogisticClassifier needs scikit-learn 1.6 or later: pip install -U scikit-learn")
    raise ImportError(say(_NEEDED)) from error

_SEPARATED = N_(
    "The classes are separated, so maximum likelihood has no finite estimate for {terms:names}."
)
_ALIASED = N_(
    "Earlier terms determine {terms:names}. Each has the coefficient 0, and no standard error."
)


class LogisticClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Logistic regression by maximum likelihood, with standard errors. Softmax for several classes.

    Parameters
    ----------
    alpha : float, default=0
        The strength of a penalty on the mean log loss, as glmnet's lambda. 0 is none.
    l1_ratio : float, default=0
        From 0, a ridge, to 1, the lasso.
    standardize : bool, default=True
        Whether the penalty is on the coefficients of standardised terms. `coef_` never is.
    method : {"auto", "mle", "firth"}, default="auto"
        Without a penalty. Where the classes are separated, "auto" warns and gives Firth's estimate,
        and "mle" raises ValueError. "firth" always gives Firth's.
    handle_unknown : {"error", "reference"}, default="error"
        What becomes of a level that the fit never saw.

    Attributes
    ----------
    classes_, coef_, intercept_, n_features_in_, feature_names_in_
        As in LogisticRegression. Of several classes without a penalty, the first has zeros.
    terms_ : the name of each column of `coef_`. A category has one for each level but its first.
    standard_errors_, p_values_ : shaped as `coef_`. Wald's; NaN under a penalty.
    intercept_standard_error_ : shaped as `intercept_`.
    covariance_ : of each row's intercept and coefficients, row after row.
    method_ : "mle", "firth" or "penalised".
    separated_, aliased_ : by term, whether it separates the classes, or follows from earlier ones.
    """

    _CHOICES: ClassVar = {
        "method": ("auto", "mle", "firth"),
        "handle_unknown": ("error", "reference"),
        "standardize": (True, False),
    }

    def __init__(
        self,
        alpha: float = 0.0,
        *,
        l1_ratio: float = 0.0,
        standardize: bool = True,
        method: str = "auto",
        handle_unknown: str = "error",
    ) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.standardize = standardize
        self.method = method
        self.handle_unknown = handle_unknown

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`sample_weight` counts cases: a weight of 2 is the row twice, in the errors too."""
        self._check_parameters()
        validate_data(self, X, y, skip_check_array=True)
        frame = columns.as_frame(X)
        self._levels = {} if frame is None else columns.levels_of(frame)
        matrix, y = self._matrix(X), column_or_1d(y, warn=True)
        check_array(y, ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(y)
        weights = _weights(sample_weight, len(y))
        check_consistent_length(matrix, y)
        classes, labels = np.unique(y, return_inverse=True)
        _check_classes(classes, np.bincount(labels, weights))
        if not (counted := weights > 0).all():
            matrix, labels, weights = matrix[counted], labels[counted], weights[counted]
        design = Design.standardized(self._blocks(matrix), len(matrix), weights)
        family = family_for(len(classes), "softmax")
        if self.alpha:
            scale = None if self.standardize else design.scale
            penalty = ElasticNet(self.alpha, self.l1_ratio, scale)
            solved = penalised(family, design, labels, weights, penalty)
        else:
            solved = unpenalised(family, design, labels, weights, self.method == "firth")
        terms = self._terms()
        self._report(solved, terms)
        self.classes_, self.terms_ = classes, np.array(terms, object)
        self._keep(solved)
        return self

    def decision_function(self, X: Any) -> Matrix:
        """For two classes the log-odds of the second; otherwise a score for each class."""
        eta = self._linear_predictor(X)
        return eta[0] if self._family.has_threshold else eta.T

    def predict_log_proba(self, X: Any) -> Matrix:
        eta = self._linear_predictor(X)
        return self._family.log_probabilities(eta).T

    def predict_proba(self, X: Any) -> Matrix:
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @property
    def _family(self) -> Family:
        return family_for(len(self.classes_), "softmax")

    def _check_parameters(self) -> None:
        for name, allowed in self._CHOICES.items():
            if getattr(self, name) not in allowed:
                raise ValueError(
                    say("{name} must be {x:list_or}.", name=name, x=map(repr, allowed))
                )
        if not (isinstance(self.alpha, Real) and 0 <= self.alpha < np.inf):
            raise ValueError(say("alpha must be a number, 0 or more."))
        if not (isinstance(self.l1_ratio, Real) and 0 <= self.l1_ratio <= 1):
            raise ValueError(say("l1_ratio must be a number from 0 to 1."))
        if self.alpha and self.method != "auto":
            raise ValueError(say('With a penalty, leave method as "auto".'))

    def _matrix(self, X: Any) -> Matrix:
        if (frame := columns.as_frame(X)) is not None:
            X = columns.coded(frame, self._levels, self.handle_unknown == "reference")
        elif self._levels:
            raise ValueError(say("The model has categories, so its rows must be a data frame."))
        X = check_array(X, accept_sparse="csc", dtype=float, input_name="X", estimator=self)
        return np.asarray(X.toarray() if hasattr(X, "toarray") else X)

    def _blocks(self, matrix: Matrix) -> list[Block]:
        levels = self._levels
        return [
            Coded(column.astype(np.intp), len(levels[at]) - 1) if at in levels else column
            for at, column in enumerate(matrix.T)
        ]

    def _terms(self) -> list[str]:
        numbered = [f"x{at}" for at in range(self.n_features_in_)]
        terms = []
        for at, name in enumerate(getattr(self, "feature_names_in_", numbered)):
            levels = self._levels.get(at)
            terms += [f"{name}={level}" for level in levels[1:]] if levels else [name]
        return terms

    def _report(self, solved: Solved, terms: list[str]) -> None:
        """Whatever keeps the answer from being the plain one is said."""
        if solved.separated.any() and self.method != "firth":
            finding = say(_SEPARATED, terms=compress(["intercept", *terms], solved.separated))
            if self.method == "mle":
                raise ValueError(paragraph(finding, say('Set method="firth", or alpha above 0.')))
            advice = say("These are Firth's estimates. To predict, alpha above 0 may do better.")
            warnings.warn(paragraph(finding, advice), ConvergenceWarning, stacklevel=3)
        if solved.aliased.any():
            warnings.warn(say(_ALIASED, terms=compress(terms, solved.aliased[1:])), stacklevel=3)
        if not solved.converged:
            warnings.warn(say("The fit did not converge."), ConvergenceWarning, stacklevel=3)

    def _keep(self, solved: Solved) -> None:
        coefficients = solved.coefficients
        wald = Wald(coefficients.ravel(), solved.covariance)
        errors = wald.standard_errors.reshape(coefficients.shape)
        self.intercept_, self.coef_ = coefficients[:, 0], coefficients[:, 1:]
        self.intercept_standard_error_, self.standard_errors_ = errors[:, 0], errors[:, 1:]
        self.p_values_ = wald.p_values.reshape(coefficients.shape)[:, 1:]
        self.covariance_, self.method_ = solved.covariance, solved.method
        self.aliased_, self.separated_ = solved.aliased[1:], solved.separated[1:]

    def _linear_predictor(self, X: Any) -> Matrix:
        check_is_fitted(self, "coef_")
        # An array's width means something only in a matrix. A frame's names are judged first.
        array = self._matrix(X) if columns.as_frame(X) is None else None
        validate_data(self, X if array is None else array, reset=False, skip_check_array=True)
        matrix = self._matrix(X) if array is None else array
        design = Design.raw(self._blocks(matrix), len(matrix))
        return design.dot(np.column_stack([self.intercept_, self.coef_]))


def _weights(given: Any, n_rows: int) -> Vector:
    if given is None or isinstance(given, Real):
        given = np.full(n_rows, 1.0 if given is None else given)
    weights: Vector = check_array(given, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (n_rows,) or (weights < 0).any():
        raise ValueError(say("sample_weight must hold one number, 0 or more, for each row."))
    if not weights.any():
        raise ValueError(say("Every sample weight is zero."))
    return weights


def _check_classes(classes: Any, sizes: Any) -> None:
    if len(sizes) == 1:
        raise ValueError(say("y holds only one class, {label:q}.", label=classes[0]))
    if not sizes.all():
        raise ValueError(say("The class {label:q} has no weight.", label=classes[sizes.argmin()]))
