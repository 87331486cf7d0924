"""One fit with its inference. Whatever takes another pass over the rows is computed on demand."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrweb.analysis.fitting.pipeline import Pipeline
from lrweb.analysis.fitting.training import Trained
from lrweb.analysis.inference.estimates import WHOLE_MODEL, Estimates, bounds, finite
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Mask, Matrix, Vector
from lrweb.core.families.base import Family
from lrweb.core.metrics.concordance import Concordance
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.metrics.summary import Metrics, score_folds
from lrweb.notices import Notice


@dataclass(frozen=True)
class Imputed:
    """Of the fits that a result pools."""

    count: int
    n_parameters: int


@dataclass(frozen=True, eq=False)
class Result:
    study: Study
    trained: Trained
    estimates: Estimates
    notices: tuple[Notice, ...]
    pending: bool = False
    """Profile intervals or Firth's tests are still to come, from `refine`."""
    imputed: Imputed | None = None

    @property
    def pipeline(self) -> Pipeline:
        return self.trained.pipeline

    @property
    def family(self) -> Family:
        return self.pipeline.family

    @property
    def aliased(self) -> list[str]:
        return [self.estimates.terms[term] for term in self.trained.aliased]

    @property
    def listed_terms(self) -> dict[int, str]:
        """By position, those whose coefficients are listed."""
        estimates, aliased = self.estimates, set(self.trained.aliased.tolist())
        return {at: estimates.terms[at] for at in estimates.shown_terms if at not in aliased}

    @property
    def sets_blanks_apart(self) -> bool:
        """The fit does not take a blank's fill for a value: it imputes blanks, or marks them."""
        return self.imputed is not None or self.study.settings.missing == "indicator"

    def observed(self, name: str) -> tuple[Vector, Vector]:
        """An input's values in the fit, with their weights, less any blanks that are set apart."""
        sample, study = self.trained.sample, self.study
        kept = ~study.table[name].blank[study.rows] if self.sets_blanks_apart else slice(None)
        return sample.values[name][kept], sample.sample_weight[kept]

    @cached_property
    def joint_covariance(self) -> Matrix | None:
        """Of all the coefficients at once, where a function of them can be given an interval."""
        lacking = np.isnan(self.estimates.errors[:, self.trained.terms]).any()
        return self.estimates.covariance if self.family.joint and not lacking else None

    @cached_property
    def linear_predictor(self) -> Matrix:
        """The family's predictors x `study.rows`."""
        design = self.trained.sample.design
        return design.linear_predictor(design.to_working(self.pipeline.coefficients))

    @cached_property
    def probabilities(self) -> Matrix:
        """`study.rows` x classes."""
        return self.family.probabilities(self.linear_predictor)

    @cached_property
    def training(self) -> Metrics:
        own = Predictions.of(self.probabilities, self.study.target, self.study.sample_weight)
        return score_folds([own], self.study.settings.threshold)

    @cached_property
    def case_log_likelihood(self) -> float:
        """Of the cases one by one, and without any penalty."""
        if self.trained.mean_log_likelihood is not None:
            return self.trained.mean_log_likelihood
        study = self.study
        return self.family.log_likelihood(self.linear_predictor, study.target, study.sample_weight)

    @property
    def log_likelihood(self) -> float | None:
        """As R gives it: rows of trials add their binomial coefficients. A survey has none."""
        study = self.study
        if study.survey or self.imputed:
            return None
        return self.case_log_likelihood + study.log_arrangements

    @property
    def n_parameters(self) -> int | None:
        """The free coefficients of a likelihood; a penalty, selection or balancing blurs that."""
        counted = self.trained.has_inference and self.family.joint
        if self.imputed:
            return self.imputed.n_parameters if counted else None
        return self.trained.fits[0].objective.n_parameters if counted else None

    @property
    def aic(self) -> float | None:
        return self._criterion(2.0)

    @property
    def bic(self) -> float | None:
        """As in R, matched sets count their cases alone."""
        sizes = self.study.class_sizes
        return self._criterion(math.log(sizes[1] if self.study.matching else sizes.sum()))

    def to_dict(self) -> dict[str, object]:
        """The results as JSON holds them. `cross_validation` is for a further call to fill."""
        study, estimates = self.study, self.estimates
        classes, profiled = study.outcome.classes, estimates.profiled
        with np.errstate(over="ignore"):
            odds_ratios = np.exp(estimates.coefficients)
        return {
            "target": study.outcome.column,
            "positive": study.outcome.positive,
            "classes": list(classes),
            "features": [each.name for each in study.features.inputs],
            **self._design(),
            "references": study.features.references,
            "settings": study.stated_settings().to_link(),
            "method": self.pipeline.method,
            "lambda": self.pipeline.strength,
            "shrinkage": self.pipeline.shrinkage,
            "rows_in_file": study.source.n_rows,
            **self._preparation(),
            "rows_used": study.rows_used,
            "positives": float(study.class_sizes[1]) if study.outcome.positive else None,
            "coefficients": self._by_term(finite, estimates.coefficients),
            "odds_ratios": self._by_term(finite, odds_ratios),
            "standard_errors": self._by_term(finite, estimates.errors),
            "p_values": self._by_term(finite, estimates.p_values),
            "intervals": self._by_term(bounds, estimates.low, estimates.high),
            **self._family_fields(),
            "interval_method": estimates.intervals,
            "profiled": None if profiled is None else self._by_term(bool, profiled),
            "degrees_of_freedom": finite(estimates.df),
            **self._imputation(),
            "aliased": self.aliased,
            "log_likelihood": self.log_likelihood,
            "aic": self.aic,
            "bic": self.bic,
            "training": self._training_scores(),
            "cross_validation": None,
            "notices": [notice.to_dict() for notice in self.notices],
        }

    def _training_scores(self) -> dict[str, object]:
        study = self.study
        if study.sets is None:
            return self.training.to_dict(study.outcome.classes)
        return Concordance.of(self.linear_predictor[0], study.target, study.sets).to_dict()

    def _design(self) -> dict[str, object]:
        survey, offset = self.study.survey, self.study.features.offset
        fields: dict[str, object] = {"offset": offset.name} if offset else {}
        if matching := self.study.matching:
            fields["matched"] = matching.to_dict(self.study.table, self.study.rows)
        if survey:
            lonely = survey.lonely(self.study.rows)
            fields["survey"] = {
                "strata": survey.n_strata,
                "units": survey.n_units,
                "lonely": lonely,
            }
        return fields

    def _preparation(self) -> dict[str, object]:
        if not self.study.is_prepared:
            return {}
        counts = self.study.row_counts
        return {
            "rows_passing_filter": counts.passing_filter,
            "rows_held_out": self.study.prepared.n_held,
            "rows_with_outcome": counts.with_outcome,
            "rows_complete": counts.complete,
            "pooled": {
                x.name: {"level": x.other, "labels": [*x.pooled]} for x in self.study.pooled
            },
        }

    def _imputation(self) -> dict[str, object]:
        pooled, known = self.estimates.pooled, self.estimates.errors
        if pooled is None:
            return {}

        def by_term(flat: Vector) -> object:
            shaped = flat[: known.size].reshape(known.shape)
            return self._by_term(finite, np.where(np.isnan(known), np.nan, shaped))

        return {
            "imputations": pooled.imputations,
            "degrees_of_freedom": by_term(pooled.df),
            "missing_information": by_term(pooled.missing_information),
        }

    def _family_fields(self) -> dict[str, object]:
        fields: dict[str, object] = {}
        for kind, own in self.estimates.ancillary.items():
            fields[f"{kind}s"] = [each.effect.value for each in own]
            fields[f"{kind}_errors"] = [each.error for each in own]
        for assumption in self.family.assumptions:
            tests = self.estimates.assumptions.get(assumption.name)
            fields[assumption.name] = tests and tests[WHOLE_MODEL].to_dict()
        return fields

    def _criterion(self, price: float) -> float | None:
        free, fitted = self.n_parameters, self.log_likelihood
        return None if free is None or fitted is None else price * free - 2 * fitted

    def _by_term(self, entry: Callable[..., object], *matrices: Matrix | Mask) -> object:
        terms = self.listed_terms.items()
        by_class = {
            label: {name: entry(*(matrix[row, at] for matrix in matrices)) for at, name in terms}
            for row, label in enumerate(self.estimates.classes)
        }
        return by_class if self.family.per_class else by_class.popitem()[1]
