"""How many cases a prediction model needs, by the criteria of Riley and others (2019)."""

import math
from dataclasses import dataclass

from lrweb.analysis.fitting.training import Trained
from lrweb.analysis.study.study import Study
from lrweb.core.distributions import SIGNIFICANCE, chi_square_p_value
from lrweb.notices import Message

_SHRINKAGE, _OPTIMISM, _MARGIN = 0.9, 0.05, 0.05
_ASSUMED_SHARE = 0.15
"""Of the highest R² that the outcome allows: their advice for when nothing is known."""


@dataclass(frozen=True)
class SampleSize:
    cases: float
    parameters: int
    """Every candidate term but the intercept, whether or not selection kept it."""
    prevalence: float
    r_squared: float
    """Cox and Snell's, as it is expected on new rows."""
    assumed: bool
    """The fit gives no estimate of that, so the usual assumption stands in."""

    @property
    def needed(self) -> dict[str, int]:
        """For little shrinkage, for little optimism in R², and for a precise overall risk."""
        share = self.prevalence
        keeping = self.r_squared / (self.r_squared + _OPTIMISM * highest_r_squared(share))
        return {
            "shrinkage": self._for_shrinkage(_SHRINKAGE),
            "optimism": self._for_shrinkage(keeping),
            "overall_risk": math.ceil((1.96 / _MARGIN) ** 2 * share * (1 - share)),
        }

    @property
    def overfits(self) -> bool:
        """Too few cases for the terms. The third criterion asks the same of any model."""
        return self.cases < max(self.needed["shrinkage"], self.needed["optimism"])

    @property
    def verdict(self) -> Message:
        needed, terms = max(self.needed.values()), Message("terms", n=self.parameters)
        code = "few_events.riley" if self.cases < needed else "sample_size.enough"
        return Message(code, cases=self.cases, needed=needed, terms=terms)

    def _for_shrinkage(self, factor: float) -> int:
        return math.ceil(self.parameters / ((factor - 1) * math.log1p(-self.r_squared / factor)))


def highest_r_squared(prevalence: float) -> float:
    return -math.expm1(2 * _null_log_likelihood(prevalence))


def has_criteria(study: Study) -> bool:
    """They are for the risk of one event, in independent cases that were all observed."""
    independent = study.errors == "model" or (study.errors == "robust" and not study.outcome.trials)
    plain = independent and not study.kept_together and study.features.offset is None
    return study.family.has_threshold and plain


def sample_size(study: Study, trained: Trained) -> SampleSize | None:
    parameters = len(study.features.terms) - len(trained.aliased) - 1
    if not has_criteria(study) or not parameters:
        return None
    cases, prevalence = float(study.class_sizes.sum()), float(study.class_shares[1])
    gain = 0.0
    if trained.mean_log_likelihood is not None:
        gain = 2 * (trained.mean_log_likelihood - cases * _null_log_likelihood(prevalence))
    elif trained.pipeline.method != "penalised" and not study.settings.reweights_classes:
        (fit,) = trained.fits
        assert fit.estimate is not None
        gain = -2 * cases * (fit.estimate.loss + _null_log_likelihood(prevalence))
    if chi_square_p_value(gain, parameters) >= SIGNIFICANCE:
        assumed = _ASSUMED_SHARE * highest_r_squared(prevalence)
        return SampleSize(cases, parameters, prevalence, assumed, True)
    # Van Houwelingen's shrinkage factor takes the optimism out of the apparent R².
    r_squared = (1 - parameters / gain) * -math.expm1(-gain / cases)
    return SampleSize(cases, parameters, prevalence, r_squared, False)


def _null_log_likelihood(share: float) -> float:
    return share * math.log(share) + (1 - share) * math.log1p(-share)
