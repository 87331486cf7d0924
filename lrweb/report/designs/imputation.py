"""What the tables and the methods paragraph say of multiple imputation."""

import math
from collections.abc import Iterator

import numpy as np

from lrweb.analysis.fitting.averaging import IN_A_FOLD
from lrweb.analysis.imputation.draws import DONORS
from lrweb.analysis.inference.result import Result
from lrweb.translation import N_
from lrweb.wording import MISSING, paragraph, percent, say

_IMPUTED = N_(
    "Missing values of {columns:list30} were taken to be missing at random, and imputed {count} "
    "times by chained equations (seed {seed}) from the other predictors and the outcome."
)
_INFORMATION = N_(
    "Pooled over {count} imputations. Missing information is the share of what could be known of "
    "a coefficient that the blanks cost."
)
_TOO_FEW = N_("With so much missing, {n} imputations or more would make the result steadier.")
_VALIDATED = N_(
    "Each validation model was the mean fit of {count} imputations of its own training rows. In a "
    "row to be scored, a missing value was filled without its outcome, as in prediction."
)
_ERRORS = {
    "robust": N_("Each fit had robust (sandwich) standard errors."),
    "cluster": N_("Each fit had cluster-robust standard errors."),
    "survey": N_("Each fit had design-based standard errors."),
}
_POOLED = N_(
    "Estimates and standard errors were pooled by Rubin's rules, with Barnard and Rubin's degrees "
    "of freedom for intervals (95%) and p-values; joint tests are pooled Wald tests (D1)."
)
FIT_NOTE = N_(
    "Imputed fits have no one likelihood, and so no deviance or AIC. Each R² is from the mean "
    "log-likelihood of the imputed tables."
)
COUNTS_NOTE = N_(
    "Counts by level leave out rows that are blank there; odds ratios rest on all the rows, with "
    "blanks imputed {count} times."
)


def imputation_sentences(result: Result) -> Iterator[str]:
    study = result.study
    assert study.imputations is not None
    blanks, inputs = study.imputations.blanks, study.features.by_name
    columns = [
        say("{name:q} ({n:count})", name=name, n=len(blanks[name]))
        for name in inputs
        if name in blanks
    ]
    count, matched = len(study.imputations.donors), study.imputations.matched
    yield say(_IMPUTED, columns=columns, count=count, seed=study.settings.seed)
    if matched:
        how = N_("Predictive mean matching with {donors} donors was used for {names:names30}.")
        yield say(how, donors=DONORS, names=matched)
    if others := [name for name in blanks if name not in matched]:
        yield say("Logistic or multinomial regression was used for {names:names30}.", names=others)
    if study.survey or study.settings.cluster:
        yield say("The imputation models also had the weights or the groups of the study's design.")


def interval_sentence(result: Result) -> str:
    errors = _ERRORS.get(result.study.errors)
    return paragraph(errors and say(errors), say(_POOLED))


def validation_sentence(result: Result) -> str:
    return say(_VALIDATED, count=min(result.study.settings.imputations, IN_A_FOLD))


def missing_information(result: Result, row: int, term: int) -> str:
    """A cell of the table of coefficients."""
    estimates = result.estimates
    if estimates.pooled is None or math.isnan(estimates.errors[row, term]):
        return MISSING
    return percent(estimates.pooled.missing_information[row * len(estimates.terms) + term])


def information_notes(result: Result) -> Iterator[str]:
    """White, Royston and Wood (2011) advise an imputation for each percent that is missing."""
    if pooled := result.estimates.pooled:
        yield say(_INFORMATION, count=pooled.imputations)
        known = ~np.isnan(result.estimates.errors.ravel())
        wanted = 100 * pooled.missing_information[: len(known)][known].max(initial=0)
        if wanted > 2 * pooled.imputations:
            yield say(_TOO_FEW, n=10 * math.ceil(wanted / 10))
