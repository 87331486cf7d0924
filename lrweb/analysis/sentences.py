"""A result in plain words. Odds are never called probability, and nothing is said to cause."""

from dataclasses import dataclass

import numpy as np

from lrweb.analysis.contrasts import Contrast, contrasts, odds_ratios
from lrweb.analysis.estimates import Effect
from lrweb.analysis.result import Result
from lrweb.analysis.specification import few_whole_values
from lrweb.core.distributions import chi_square_p_value
from lrweb.core.linalg import solve_damped
from lrweb.core.weighted import standard_deviation
from lrweb.data.features import Category, Number
from lrweb.wording import (
    count,
    interval,
    listing,
    names,
    number,
    percent,
    quoted,
    ratio_digits,
    short,
)

CAVEAT = (
    "Each effect compares rows that are alike in the model's other columns, and shows an "
    "association, not a cause. Odds are the chance that something happens divided by the chance "
    "that it does not."
)


@dataclass(frozen=True)
class Sentence:
    column: str
    text: str
    clear: bool
    """The 95% interval leaves no doubt about the direction."""


def summary(result: Result, how_well: str | None = None) -> list[str]:
    """What was modelled, on how many rows, and what matters most.

    `how_well` is the sentence on how it predicts new rows, once validation has measured that.
    """
    sentences = [_what(result), _rows(result), *filter(None, [how_well])]
    if result.trained.giveaway is None:
        return [*sentences, _what_matters(result)]
    warning = (
        f"{quoted(result.trained.giveaway)} probably gives the answer away: it alone tells the "
        "classes apart in every row."
    )
    return [warning, *sentences]


def effect_sentences(result: Result) -> list[Sentence]:
    """Every effect, those of the columns that matter most first."""
    features = result.pipeline.features
    return [
        Sentence(name, _effect(result, contrast, outcome_class, ratio), ratio.excludes(1))
        for name in importance(result)
        for contrast in contrasts(result, features.by_name[name])
        for outcome_class, ratio in odds_ratios(result, contrast).items()
        if ratio.value is not None and ratio.value != 1
    ]


def importance(result: Result) -> dict[str, float]:
    """The columns, those that matter most first; 0 for one that shows no clear effect.

    The measure is Wald's chi-square less its degrees of freedom or, where that is not valid,
    how much the column's terms move the log-odds from row to row.
    """
    features = result.pipeline.features
    kept = set(result.trained.terms.tolist())
    terms: dict[str, list[int]] = {each.name: [] for each in features.inputs}
    for columns, positions in features.effects.items():
        for name in columns:
            terms[name] += kept.intersection(positions)
    measure = _spread if result.joint_covariance is None else _evidence
    sizes = {name: measure(result, own) if own else 0.0 for name, own in terms.items()}
    return dict(sorted(sizes.items(), key=lambda pair: -pair[1]))


def event(result: Result, outcome_class: str) -> str:
    """A class as the end of "the odds ...": that "Survived" is "1"."""
    outcome = result.pipeline.outcome
    if outcome.trials:
        return f"that a trial counts towards {quoted(outcome.column)}"
    phrase = f"that {quoted(outcome.column)} is {quoted(outcome_class)}"
    if result.pipeline.link == "softmax":
        return f"{phrase} rather than {quoted(outcome.classes[0])}"
    return phrase


def _what(result: Result) -> str:
    outcome, inputs = result.pipeline.outcome, result.pipeline.features.inputs
    source = names(x.name for x in inputs) if len(inputs) <= 3 else count(len(inputs), "column")
    if outcome.positive:
        return f"The model estimates the chance {event(result, outcome.positive)}, from {source}."
    return (
        f"The model estimates the chance of each class of {quoted(outcome.column)} "
        f"({names(outcome.classes)}), from {source}."
    )


def _rows(result: Result) -> str:
    study = result.study
    rows, cases = count(study.table.n_rows, "row"), study.class_sizes.sum()
    whole = study.rows_used == study.table.n_rows
    text = f"It was fitted on {'all' if whole else f'{count(study.rows_used)} of the'} {rows}"
    if cases != study.rows_used:
        text += f", which stand for {count(cases, 'trial' if study.outcome.trials else 'case')}"
    if study.outcome.positive is None:
        return text + "."
    events = study.class_sizes[1]
    label = "successes" if study.outcome.trials else quoted(study.outcome.positive)
    return f"{text}; {count(events)} of them ({percent(events / cases)}) are {label}."


def _what_matters(result: Result) -> str:
    sizes = importance(result)
    leading = [name for name, size in sizes.items() if size > 0][:3]
    if not leading:
        return "No column shows a clear effect of its own."
    if len(sizes) == 1 and len(sentences := effect_sentences(result)) == 1:
        return sentences[0].text
    return f"{names(leading)} {'matters' if len(leading) == 1 else 'matter'} most in this model."


def _evidence(result: Result, terms: list[int]) -> float:
    estimates, covariance = result.estimates, result.joint_covariance
    assert covariance is not None
    flat = np.add.outer(np.arange(len(estimates.classes)) * len(estimates.terms), terms).ravel()
    errors = np.maximum(estimates.errors.ravel()[flat], 1e-150)
    z = estimates.coefficients.ravel()[flat] / errors
    correlation = covariance[np.ix_(flat, flat)] / np.outer(errors, errors)
    statistic = float(z @ solve_damped(correlation, z))
    p_value = chi_square_p_value(statistic, len(flat))
    if len(flat) == 1 and not result.pending:
        # Under separation Wald's test misses what the test shown beside the term finds.
        p_value = estimates.p_values.flat[flat[0]]
    return max(statistic - len(flat), 1.0) if p_value < 0.05 else 0.0


def _spread(result: Result, terms: list[int]) -> float:
    sample = result.trained.sample
    design = sample.design.select(np.array([0, *terms]))
    scaled = (result.pipeline.coefficients * sample.design.scale)[:, [0, *terms]]
    scaled[:, 0] = 0
    return max(standard_deviation(design.dot(row), sample.weights) for row in scaled)


def _effect(result: Result, contrast: Contrast, outcome_class: str, ratio: Effect) -> str:
    assert ratio.value is not None
    opening, comparison = _setting(result, contrast)
    given = [_held(result, name, value) for name, value in contrast.given]
    when = f", when {listing(given)}" if given else ""
    text = f"{opening}, the odds {event(result, outcome_class)} are "
    if ratio.value >= 2:
        text += f"{number(ratio.value)} times as high{comparison and ' as' + comparison}"
    else:
        change = percent(abs(ratio.value - 1), int(abs(ratio.value - 1) < 0.1))
        direction = "higher" if ratio.value > 1 else "lower"
        text += f"{change} {direction}{comparison and ' than' + comparison}"
    digits = ratio_digits(ratio.value, ratio.low, ratio.high)
    text += f"{when} (odds ratio {number(ratio.value, digits)}"
    if ratio.low is None or ratio.high is None:
        text += ")."
    else:
        text += f", 95% interval {interval(ratio.low, ratio.high, digits)})."
        text += "" if ratio.excludes(1) else " The data cannot tell this from no difference."
    curved = " The effect is curved, so other values compare differently."
    return text + curved if contrast.kind == "span" else text


def _setting(result: Result, contrast: Contrast) -> tuple[str, str]:
    """How the sentence opens, and what it compares with."""
    column = result.pipeline.features.by_name[contrast.column]
    name = quoted(column.name)
    if isinstance(column, Category):
        return (
            f"Where {name} is {quoted(contrast.label)}",
            f" where {name} is {quoted(column.levels[0])}",
        )
    if contrast.kind == "doubling":
        return f"For each doubling of {name}{' + 1' if column.shift else ''}", ""
    if contrast.kind != "step":
        return (
            f"Where {name} is {short(contrast.end, 4)}",
            f" where {name} is {short(contrast.start, 4)}",
        )
    if contrast.end == 1 and few_whole_values(result.study.table[column.name], column):
        return f"Per step up in {name}", ""
    return f"For each rise of {short(contrast.end)} in {name}", ""


def _held(result: Result, name: str, value: float) -> str:
    column = result.pipeline.features.by_name[name]
    shown = short(value, 4) if isinstance(column, Number) else quoted(column.levels[int(value)])
    return f"{quoted(name)} is {shown}"
