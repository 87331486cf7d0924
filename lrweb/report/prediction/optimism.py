"""Scores that the bootstrap has corrected, in words and as a table."""

from collections.abc import Iterator

from lrweb.analysis.inference.result import Result
from lrweb.analysis.study.study import Study
from lrweb.analysis.validation.miscalibration import OVERFITTED
from lrweb.analysis.validation.validate import Validation
from lrweb.core.metrics.optimism import Optimism
from lrweb.report.prediction.calibration import SLOPE
from lrweb.report.text_table import TextTable
from lrweb.translation import N_
from lrweb.wording import fixed, paragraph, say

_SCORES = {
    "auc": (N_("AUC"), 3),
    "calibration_slope": (N_("Calibration slope"), 2),
    "calibration_intercept": (N_("Calibration intercept"), 2),
    "brier": (N_("Brier score"), 3),
    "log_loss": (N_("Log loss"), 3),
}
_EXTREME = N_("Its probabilities would be too extreme there ({figures}).")
_TIMID = N_("Its probabilities would be too cautious there ({figures}).")
_STEADY = N_("It is hardly overfitted ({figures}).")
_SHRUNK = N_("Its coefficients have been shrunk, since the calibration slope was {slope:fixed2}.")
_METHODS = N_(
    "Scores on the fitted rows were corrected for optimism by Harrell's bootstrap, with "
    "{n:count} resamples of {drawn}; every step that learns from the data was repeated in each."
)
_SHRINKAGE = N_(
    "The coefficients were then multiplied by {factor:fixed}, from the calibration slope in "
    "{n:count} bootstrap resamples (uniform shrinkage), and the intercept was estimated again."
)
_FACTOR_HELD = N_(
    "The bootstrap's scores are of the model before shrinkage, and any folds took the factor as "
    "given."
)


def corrected_scores(optimism: Optimism) -> list[tuple[str, str, str]]:
    """Those that stand first, each with its value and a note."""
    return [
        (
            say(title),
            fixed(optimism.corrected[name], digits),
            say("{value} on its own rows", value=fixed(optimism.apparent[name], digits)),
        )
        for name, (title, digits) in _SCORES.items()
        if name in optimism.corrected and name != "calibration_intercept"
    ]


def optimism_note(optimism: Optimism) -> str:
    return paragraph(
        say("Corrected for optimism by {n:count} bootstrap resamples.", n=optimism.resamples),
        optimism.shrunk and say("These are from before shrinking, which does not change the AUC."),
    )


def optimism_table(optimism: Optimism) -> TextTable:
    parts = optimism.apparent, optimism.gaps, optimism.corrected
    rows = [
        [say(title), *(fixed(each[name]) for each in parts)]
        for name, (title, _) in _SCORES.items()
        if name in optimism.corrected
    ]
    header = [say("Score"), say("On its own rows"), say("Optimism"), say("Corrected")]
    return TextTable(say("By the bootstrap"), header, rows, [optimism_note(optimism)])


def overfitting_sentence(optimism: Optimism) -> str:
    """Empty where there is no slope."""
    if (slope := optimism.slope) is None:
        return ""
    if optimism.shrunk:
        return say(_SHRUNK, slope=slope)
    shown = round(slope, 2)
    verdict = _EXTREME if shown < OVERFITTED else _TIMID if shown > 1 / OVERFITTED else _STEADY
    return say(verdict, figures=say(SLOPE, slope=slope))


def shrinkage_methods(result: Result) -> Iterator[str]:
    if optimism := result.trained.optimism:
        yield say(_SHRINKAGE, factor=result.pipeline.shrinkage, n=optimism.resamples)


def bootstrap_methods(study: Study, validation: Validation | None) -> Iterator[str]:
    if validation and (optimism := validation.bootstrap):
        yield say(_METHODS, n=optimism.resamples, drawn=_drawn(study))
        if optimism.shrunk:
            yield say(_FACTOR_HELD)


def _drawn(study: Study) -> str:
    if study.survey:
        return say("sampling units within strata (Rao and Wu's rescaling)")
    if study.kept_together:
        return say("whole groups by {columns:names}", columns=study.kept_together)
    return say("the rows" if (study.counts == 1).all() else "the cases")
