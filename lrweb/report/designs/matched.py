"""A matched study in words: its sets, and how well the model orders the rows within them."""

from collections.abc import Iterator

import numpy as np

from lrweb.analysis.study.matched.sets import matched_on
from lrweb.analysis.study.study import Study
from lrweb.analysis.validation.matched import HeldOutSets
from lrweb.core.arrays import Indices
from lrweb.core.losses.conditional import set_sizes
from lrweb.core.metrics.shares import Bounded
from lrweb.notices import Message
from lrweb.report.prediction.scores import score_row
from lrweb.report.text_table import TextTable
from lrweb.translation import N_, Plural
from lrweb.wording import count, paragraph, say

_MOST_KINDS = 3
_SETS = Plural(
    "They form {n:count} matched set of {column:q} ({make_up}).",
    "They form {n:count} matched sets of {column:q} ({make_up}).",
)
_LEFT_OUT = Plural(
    "{n:count} set without both a case and a control contributed nothing, and was excluded.",
    "{n:count} sets without both a case and a control contributed nothing, and were excluded.",
)
_MEANING = N_(
    "Concordance is how often a case ranks above a control of its own set, and 0.5 is chance. It "
    "is from {n}-fold cross-validation on whole sets, with a 95% interval if they are enough."
)


def sets_sentence(study: Study) -> str:
    """To follow a sentence on the rows used. Empty without sets."""
    if study.matching is None or study.sets is None:
        return ""
    sizes = np.array(set_sizes(study.sets, study.target))
    sizes = sizes[:, sizes.all(axis=0)]
    return say(_SETS, n=sizes.shape[1], column=study.matching.column, make_up=_make_up(*sizes))


def matching_methods(study: Study) -> Iterator[str]:
    if (matching := study.matching) is None:
        return
    yield sets_sentence(study)
    if lost := matching.without_case + matching.without_control:
        yield say(_LEFT_OUT, n=lost)
    if constant := matched_on(study.skipped):
        yield say("Columns constant within sets were not modelled: {x:names30}.", x=constant)


def concordance_sentence(scores: HeldOutSets) -> str:
    value, bounds = scores.concordance.value, scores.concordance.interval
    ranked = say(
        "In sets that it had not seen, it ranked a case above a control of the same set "
        "{value:percent} of the time; chance gives 50%.",
        value=value,
    )
    unclear = bounds and bounds[0] <= 0.5 and say("That is not clearly better than chance.")
    return paragraph(ranked, unclear)


def concordance_methods(scores: HeldOutSets) -> str:
    return say(
        "Concordance within sets is from {n}-fold cross-validation, with whole sets held out.",
        n=scores.n_folds,
    )


def concordance_score(scores: HeldOutSets) -> tuple[str, str, str]:
    """Its name, its value and its 95% interval."""
    concordance = Bounded(scores.concordance.value, scores.concordance.interval)
    return score_row(say("Concordance within sets"), concordance)


def concordance_note(scores: HeldOutSets) -> str:
    return paragraph(say(_MEANING, n=scores.n_folds), Message("matched.no_probabilities"))


def concordance_table(scores: HeldOutSets) -> TextTable:
    header = [say("Measure"), say("Value"), say("95% interval")]
    rows = [list(concordance_score(scores))]
    return TextTable(say("On held-out sets"), header, rows, [concordance_note(scores)])


def _make_up(cases: Indices, controls: Indices) -> str:
    """As 1:2, cases to controls."""
    kinds, times = np.unique(np.column_stack([cases, controls]), axis=0, return_counts=True)
    if len(kinds) > _MOST_KINDS:
        ends = {"cases": _span(cases), "controls": _span(controls)}
        return say("cases in each: {cases}; controls in each: {controls}", **ends)
    ratios = [f"{a}:{b}" for a, b in kinds]
    if len(kinds) > 1:
        order = np.argsort(-times, kind="stable")
        ratios = [say("{ratio} in {n:count}", ratio=ratios[at], n=times[at]) for at in order]
    return say("cases to controls {ratios:list}", ratios=ratios)


def _span(sizes: Indices) -> str:
    low, high = count(sizes.min()), count(sizes.max())
    return low if low == high else say("{low} to {high}", low=low, high=high)
