"""The current model against a pinned one: by their fit, and by DeLong's test of their AUCs."""

from dataclasses import replace

from lrweb.analysis.effects.comparison import Comparison, compare
from lrweb.analysis.inference.result import Result
from lrweb.analysis.validation.paired import PairedAucs, paired_aucs
from lrweb.core.distributions import SIGNIFICANCE
from lrweb.core.work import Work
from lrweb.report.checks import TEST_NAMES, measures_of_fit
from lrweb.report.further.base import Findings, Further, Subject
from lrweb.report.methods import describe_input
from lrweb.report.preparation import step_label
from lrweb.report.text_table import TextTable
from lrweb.translation import N_
from lrweb.wording import MISSING, count, fixed, interval, listing, paragraph, say

_CLEAR_AIC_GAP = 2
_VERDICTS = {
    "clear": N_("On {rows}, {model}, which is the larger, fits clearly better ({test}, {p:p})."),
    "unclear": N_(
        "On {rows}, {model}, which is the larger, does not fit clearly better ({test}, {p:p})."
    ),
    "unranked": N_("On {rows}, only scores on held-out rows can rank these two models."),
    "equal": N_("On {rows}, the two fit about equally well for their size."),
    "lower": N_("On {rows}, {model} fits better for its size: its AIC is {gap:fixed1} lower."),
}
_AUCS = N_(
    "On the same held-out rows, the current model's AUC is {test.second:fixed} and the pinned "
    "model's {test.first:fixed}."
)
_HIGHER = N_("The current one ranks rows clearly better ({figures}).")
_LOWER = N_("The pinned one ranks rows clearly better ({figures}).")
_UNCLEAR = N_("Neither ranks rows clearly better ({figures}).")
_FIGURES = N_("difference {gain:fixed}, 95% interval {bounds}; DeLong's test, {p:p}")
_SOURCE = N_(
    "Both AUCs are from {source}. The test covers the luck of the rows scored, not of those fitted."
)
_METHODS = N_("The two models' AUCs, from {source}, were compared by DeLong's test.")
_BY_UNIT = N_("Its placements were summed by cluster or sampling unit (Obuchowski).")


class Compare(Further):
    key, title = "compare", N_("Compare with another model")
    summary = N_("Pin this one, then change it")
    compares = True

    def findings(self, subject: Subject) -> Work[Findings]:
        if subject.pinned is None:
            return Findings()
        comparison = yield from compare(subject.pinned, subject.result)
        test_file = subject.validation.test_file if subject.validation else None
        paired = yield from paired_aucs(comparison.pinned, comparison.current, test_file)
        aucs = _delong_findings(paired)
        return replace(
            aucs,
            words=[verdict(comparison), *aucs.words],
            tables=[comparison_table(comparison)],
            values={"test": comparison.test, "aic_gain": comparison.aic_gain, **aucs.values},
        )


def verdict(comparison: Comparison) -> str:
    test, gain = comparison.test, comparison.aic_gain
    shared, same = N_("the {n:count} rows that both models can use"), N_("the same {n:count} rows")
    rows = say(shared if comparison.refitted else same, n=comparison.current.study.rows_used)
    models = {False: say("the pinned model"), True: say("the current model")}
    if test is not None:
        template = _VERDICTS["clear" if test.p_value < SIGNIFICANCE else "unclear"]
        name, larger = say(TEST_NAMES[test.name][0]), models[comparison.has_grown]
        return say(template, rows=rows, model=larger, test=name, p=test.p_value)
    if gain is None or abs(gain) < _CLEAR_AIC_GAP:
        return say(_VERDICTS["unranked" if gain is None else "equal"], rows=rows)
    return say(_VERDICTS["lower"], rows=rows, model=models[bool(gain > 0)], gap=abs(gain))


def comparison_table(comparison: Comparison) -> TextTable:
    pinned, current = _description(comparison.pinned), _description(comparison.current)
    rows = [[name, pinned[name], current[name]] for name in pinned]
    studies = comparison.pinned.study, comparison.current.study
    if any(study.steps for study in studies):
        steps = (say("; ").join(map(step_label, study.steps)) or MISSING for study in studies)
        rows.insert(1, [say("Preparation"), *steps])
    header = [say("Measure"), say("Pinned"), say("Current")]
    return TextTable(say("The two models"), header, rows, labels=3)


def _description(result: Result) -> dict[str, str]:
    features = result.pipeline.features
    effects = [*map(describe_input, features.inputs), *map(" × ".join, features.interactions)]
    return {
        say("Columns"): listing(effects, limit=20),
        say("Terms"): count(len(result.trained.terms) - 1),
        **{name: value for name, _, value in measures_of_fit(result)},
    }


def _delong_findings(paired: PairedAucs | None) -> Findings:
    if paired is None:
        return Findings(values={"delong": None})
    test, ranks = paired.test, ""
    gain = test.difference
    if test.p_value is not None and gain.value is not None:
        low, high = gain.interval or (None, None)
        bounds = interval(low, high, style=fixed)
        figures = say(_FIGURES, gain=gain.value, bounds=bounds, p=test.p_value)
        clear = _HIGHER if gain.value > 0 else _LOWER
        ranks = say(clear if test.p_value < SIGNIFICANCE else _UNCLEAR, figures=figures)
    values = {"pinned_auc": test.first, "current_auc": test.second, **gain.to_dict("difference")}
    return Findings(
        words=[paragraph(say(_AUCS, test=test), ranks)],
        hints=[say(_SOURCE, source=paired.source)],
        methods=paragraph(say(_METHODS, source=paired.source), paired.by_unit and say(_BY_UNIT)),
        values={"delong": values | {"p_value": test.p_value}},
    )
