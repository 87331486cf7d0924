"""The summary's sentence on which columns matter. It claims no more than the fit's tests show."""

from lrweb.analysis.effects.importance import alone, beside_others, clear_among, importance, spread
from lrweb.analysis.effects.ratios import all_odds_ratios
from lrweb.analysis.inference.result import Result
from lrweb.analysis.inference.sandwiches import cluster_codes
from lrweb.analysis.inference.term_tests import wald_test
from lrweb.core.distributions import SIGNIFICANCE
from lrweb.report.families import words
from lrweb.translation import N_, Plural
from lrweb.wording import paragraph, quoted, say

_MOST_NAMED = 3
_NEXT = Plural("Next comes {columns:names}.", "Next come {columns:names}.")
_ADD_MOST = Plural(
    "Beside the other columns, {columns:names} adds most.",
    "Beside the other columns, {columns:names} add most.",
)
_OTHERS_ADD_MOST = Plural(
    "{strongest:q} is the strongest column alone. Beside the others, {columns:names} adds most.",
    "{strongest:q} is the strongest column alone. Beside the others, {columns:names} add most.",
)
_STAND_OUT = Plural(
    "{effects:names3} stands out, but among {comparisons} that can be chance.",
    "{effects:names3} stand out, but among {comparisons} that can be chance.",
)
_TOGETHER = N_(
    "The columns have a clear effect together ({p_value:p}), but none adds clearly to the others."
)
_LEANS_BY_CHANCE = N_(
    "The model leans most on {columns}, but that can be chance: no column shows a clear effect "
    "alone."
)


def what_matters(result: Result) -> str | None:
    evidence = beside_others(result)
    if not evidence:
        return _without_tests(result)
    if clear := clear_among(evidence):
        text = _leaders(result, clear[:_MOST_NAMED], evidence[clear[0]].p_value)
    elif result.pending:
        # Under separation Wald's tests miss what the tests still to come will find.
        return None
    else:
        text = _nothing_clear(result)
    fitted = (key[0] for key in result.trained.effects if len(key) == 1)
    untested = [name for name in fitted if name not in evidence]
    aside = say("That leaves aside {columns:names}, for want of standard errors.", columns=untested)
    return paragraph(text, untested and aside)


def _leaders(result: Result, leading: list[str], p_value: float) -> str:
    first, *others = leading
    if len(result.pipeline.features.inputs) == 1:
        return say(words(result).sole_effect, column=first, p_value=p_value)
    strongest = _strongest_alone(result)
    if strongest == first:
        return paragraph(
            say("{name:q} matters most, alone and beside the other columns.", name=first),
            others and say(_NEXT, columns=others, n=len(others)),
        )
    template = _ADD_MOST if strongest is None else _OTHERS_ADD_MOST
    return say(template, strongest=strongest, columns=leading, n=len(leading))


def _nothing_clear(result: Result) -> str:
    """It must not read as if the tables below it had no small p-value."""
    ratios = [each for each in all_odds_ratios(result) if each.ratio.value is not None]
    clear = list(dict.fromkeys(each.name for each in ratios if each.ratio.excludes(1)))
    among = say(Plural("{n:count} comparison", "{n:count} comparisons"), n=len(ratios))
    chance = clear and say(_STAND_OUT, effects=clear, n=len(clear), comparisons=among)
    whole = wald_test(result, result.trained.terms[1:].tolist())
    if whole and whole.p_value < SIGNIFICANCE:
        strongest = _strongest_alone(result)
        by_itself = strongest and say("{name:q} is the strongest alone.", name=strongest)
        return paragraph(say(_TOGETHER, p_value=whole.p_value), chance, by_itself)
    if chance:
        return paragraph(say("No column shows a clear effect as a whole."), chance)
    return say("No column shows a clear effect of its own.")


def _without_tests(result: Result) -> str | None:
    """What the model does with the columns, which it would do with noise too."""
    leading = [name for name in importance(result)[:_MOST_NAMED] if spread(result, name) > 0]
    if not leading:
        return say("This fit gives no column any weight.")
    if len(result.pipeline.features.inputs) == 1:
        return None
    first, *others = leading
    columns = say("{a:q}, then {rest:names}", a=first, rest=others) if others else quoted(first)
    leans = say("The model leans most on {columns}.", columns=columns)
    if cluster_codes(result.study) is not None:
        return paragraph(leans, say("No test says whether that is more than chance."))
    return leans if clear_among(alone(result)) else say(_LEANS_BY_CHANCE, columns=columns)


def _strongest_alone(result: Result) -> str | None:
    """None with clusters or sampling weights, under which the score test flatters noise.

    Nor is that test pooled over imputations.
    """
    plain = cluster_codes(result.study) is None and not result.imputed
    return next(iter(alone(result))) if plain else None
