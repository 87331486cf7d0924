"""A column's values at a glance: a histogram or a bar for each level, split by the outcome.

Every row is counted, in a few passes over the column, and only for the columns on show.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from lrweb.analysis.study.classes.order import evident_order
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.typed_columns import MANY_SPELLINGS, Column
from lrweb.markup import Content, tag
from lrweb.plots.theme import MOST_CLASSES, SLATE, class_style
from lrweb.settings.classify import COLUMN_ROLES
from lrweb.translation import Plural
from lrweb.wording import count, paragraph, say, short, shortened

_BINS, _WIDTH, _HEIGHT = 20, 160, 36
_THINNEST = 0.75
"""In pixels, so that a single row shows."""
_MOST_LINES, _MOST_ORDERED_LINES, _MOST_LEVELS = 6, 12, 2000
_LONGEST_LABEL = 48
_NOT_DRAWN = Plural(
    "{n:count} row has no outcome, and is not drawn.",
    "{n:count} rows have no outcome, and are not drawn.",
)


@dataclass(frozen=True, eq=False)
class Split:
    """What is drawn: rows of the filtered table, each with its class and its weight."""

    rows: Indices | slice
    classes: Indices
    """Positions among the `colours`."""
    weights: Vector | None
    colours: dict[str, str]
    """By label, in the order in which they are stacked. Unsplit, the one label is empty."""

    @classmethod
    def of(cls, study: Study, prepared: Prepared) -> "Split":
        """With the rows that only a blank feature keeps from the fit."""
        (rows, target, weights), outcome = study.known_cases, study.outcome
        if (held := study.prepared.held) is not None:
            # The study's table lacks the held-out rows, and the one that is drawn has them.
            rows = np.flatnonzero(~held[prepared.in_source(np.arange(prepared.table.n_rows))])[rows]
        # The positive class stands on the axis, where it is easiest to compare.
        order = [1, 0] if outcome.positive is not None else outcome.listed
        room = MOST_CLASSES - (len(order) > MOST_CLASSES)
        own = [code for code in order if code < room]
        colours = {outcome.classes[code]: class_style(code).colour for code in own}
        places = np.full(len(order), len(own))
        places[own] = range(len(own))
        if len(own) < len(order):
            colours[say("{n:count} other classes", n=len(order) - len(own))] = SLATE
        known = target >= 0
        unequal = None if (weights == 1).all() else weights[known]
        return cls(rows[known], places[target[known]], unequal, colours)

    def tally(self, bins: Indices, n_bins: int, values: Vector | None = None) -> Matrix:
        """Bins by classes: the weight, or the weighted sum of `values`."""
        weights, width = self.weights, len(self.colours)
        if values is not None:
            weights = values if weights is None else values * weights
        sums = np.bincount(bins * width + self.classes, weights, n_bins * width)
        return np.asarray(sums, float).reshape(-1, width)


class Distributions:
    """The pictures of one table and outcome. Another choice of features leaves them as they are."""

    def __init__(self, prepared: Prepared, study: Study | None) -> None:
        self._prepared, self._basis = prepared, _basis(study)
        self._pictures: dict[tuple[str, bool], Markup] = {}
        n_rows = prepared.table.n_rows
        if study is None:
            self._split = Split(slice(None), np.zeros(n_rows, np.intp), None, {"": "var(--accent)"})
        else:
            self._split = Split.of(study, prepared)
        self.key = _key(prepared, study, self._split)

    def are_of(self, prepared: Prepared, study: Study | None) -> bool:
        return prepared is self._prepared and _basis(study) == self._basis

    def picture(self, column: Column, grouped: bool) -> Markup:
        """`grouped` numbers are taken as categories."""
        if (column.name, grouped) not in self._pictures:
            draw = _histogram if column.kind != "category" and not grouped else _levels
            self._pictures[column.name, grouped] = draw(column, self._split)
        return self._pictures[column.name, grouped]


def _basis(study: Study | None) -> object:
    """What decides which rows are drawn, in which class and with what weight."""
    names = ("holdout", *COLUMN_ROLES)
    return study and (study.outcome, [getattr(study.settings, name) for name in names])


def _key(prepared: Prepared, study: Study | None, split: Split) -> Markup:
    filtered = prepared.table is not prepared.whole
    kept = say("Only the rows that pass the filter are counted.") if filtered else None
    if study is None:
        unsplit = say("Each row counts once. Once there is a model, its outcome splits the bars.")
        return tag("p", paragraph(unsplit, kept), class_="hint class-key")
    swatches = (
        tag("span", tag("i", style=f"background:{colour}"), shortened(label, _LONGEST_LABEL), " ")
        for label, colour in split.colours.items()
    )
    weight, trials = study.weight_column, study.outcome.trials
    lost = np.count_nonzero(study.table[study.outcome.column].blank)
    remarks = paragraph(
        kept,
        study.prepared.n_held and say("The held-out rows are not counted."),
        weight and say("Weighted by {name:q}.", name=weight),
        trials and say("The bars count trials."),
        lost and say(_NOT_DRAWN, n=lost),
    )
    title = tag("span", say("Split by {name:q}:", name=study.outcome.column), " ")
    return tag("p", title, swatches, tag("span", remarks), class_="hint class-key")


def _histogram(column: Column, split: Split) -> Markup:
    dates = column.kind == "date"
    # Reading many dates is slow, and some cannot be read until their order has been asked for.
    if dates and (
        len(column.spellings) > MANY_SPELLINGS or (np.isnan(column.days) != column.blank).any()
    ):
        return _counted(column)
    values = (column.days if dates else column.numbers)[split.rows]
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if math.isnan(low):
        return _picture(tag("span", say("none")))
    shares, n_bins = _spread(values, low, high)
    blank = np.isnan(values)
    bins = np.where(blank, n_bins, np.minimum(shares * n_bins, n_bins - 1)).astype(np.intp)
    sizes = split.tally(bins, n_bins + 1)

    def written(value: float) -> str:
        return str(np.datetime64(round(value), "D")) if dates else _number(value)

    with np.errstate(all="ignore"):
        means = split.tally(blank.astype(np.intp), 2, values)[0] / sizes[:-1].sum(axis=0)
    each_mean = [
        say("{label}: {value}", label=label, value=written(mean)) if label else written(mean)
        for label, mean in zip(split.colours, means, strict=True)
        if math.isfinite(mean)
    ]
    ends = written(low), written(high)
    words = paragraph(
        say("From {low} to {high}.", low=ends[0], high=ends[1]),
        each_mean and say("Mean: {means:list8}.", means=each_mean),
    )
    return _upright(sizes[:-1], sizes[-1], ends, words, split)


def _spread(values: Vector, low: float, high: float) -> tuple[Vector, int]:
    """Each value's place from 0 to 1, and the number of bins."""
    some = values[:: 1 + len(values) // 1000]
    if high - low < 1e9 and not (np.append(some, low) % 1 > 0).any():
        # Bins of unequally many whole numbers would draw a comb.
        step = math.ceil((high - low + 1) / _BINS)
        n_bins = int((high - low) // step) + 1
        return (values - (low - 0.5)) / (step * n_bins), n_bins
    # Halved, so that the widest range of floats does not overflow.
    return (values / 2 - low / 2) / (high / 2 - low / 2 or 1), _BINS


def _number(value: float) -> str:
    """A year has no comma."""
    return short(value, 4).replace(",", "") if abs(value) < 10_000 else short(value, 4)


def _levels(column: Column, split: Split) -> Markup:
    if column.distinct > _MOST_LEVELS:
        return _counted(column)
    levels = list(column.categories.levels)
    tally = split.tally(column.categories.codes[split.rows] + 1, len(levels) + 1)
    blanks, sizes = tally[0], dict(zip(levels, tally[1:], strict=True))
    order = levels if column.ordered else evident_order(column, levels)
    if len(order) > _MOST_ORDERED_LINES:
        ends = order[0], order[-1]
        words = say(
            "{n:count} values, from {low} to {high}.", n=len(order), low=ends[0], high=ends[1]
        )
        starts = range(0, len(order), math.ceil(len(order) / (2 * _BINS)))
        binned = np.add.reduceat([sizes[each] for each in order], starts)
        return _upright(binned, blanks, ends, words, split)
    if not order and len(levels) > _MOST_ORDERED_LINES and column.categories.counts.max() == 1:
        return _counted(column)
    lines = [(each, sizes[each]) for each in order or sorted(levels, key=lambda x: -sizes[x].sum())]
    if not order and len(lines) > _MOST_LINES:
        rest = [size for _, size in lines[_MOST_LINES - 1 :]]
        lines[_MOST_LINES - 1 :] = [(say("({n:count} others)", n=len(rest)), np.sum(rest, axis=0))]
    lines += [(say("(blank)"), blanks)] * bool(blanks.any())
    longest = max(size.sum() for _, size in lines)
    return _picture(_line(label, size, longest, split) for label, size in lines)


def _counted(column: Column) -> Markup:
    words = say(Plural("{n:count} value", "{n:count} values"), n=column.distinct)
    return _picture(tag("span", words))


def _picture(*content: Content) -> Markup:
    return tag("div", content, class_="values")


def _line(label: str, sizes: Vector, longest: float, split: Split) -> Markup:
    """A level's name, its bar and its size."""
    label, total = shortened(label, _LONGEST_LABEL), _amount(sizes.sum())
    parts = list(zip(split.colours.items(), sizes, strict=True))
    bar = (
        tag("i", style=f"width:{100 * size / longest:.1f}%;background:{colour}")
        for (_, colour), size in parts
        if size
    )
    by_class = [
        say("{label}: {value}", label=name, value=_amount(n)) for (name, _), n in parts if name
    ]
    words = say("{label}: {value}", label=label, value=total)
    words = say("{level} ({classes:list8})", level=words, classes=by_class) if by_class else words
    return _image(words, "level", tag("span", label), tag("b", bar), tag("span", total))


def _amount(size: float) -> str:
    return count(round(size) if size >= 100 else size)


def _upright(
    sizes: Matrix, blanks: Vector, ends: Sequence[str], words: str, split: Split
) -> Markup:
    """Bars side by side, with what their two ends stand for, over the share that is blank."""
    scale = _HEIGHT / (sizes.sum(axis=1).max() or 1)
    heights = np.where(sizes > 0, np.maximum(scale * sizes, _THINNEST), 0)
    tops, step = heights.cumsum(axis=1), _WIDTH / len(sizes)
    tallest, width = tops.max(), round(step - min(step / 5, 2), 1)

    def path(code: int, colour: str) -> Markup:
        bars = (
            f"M{at * step:.1f} {tallest - tops[at, code]:.1f}h{width}v{height:.1f}h-{width}z"
            for at, height in enumerate(heights[:, code])
            if height
        )
        return tag("path", d="".join(bars), style=f"fill:{colour}")

    paths = (path(code, colour) for code, colour in enumerate(split.colours.values()))
    bars = tag("svg", paths, viewBox=f"0 0 {_WIDTH} {tallest:.1f}", preserveAspectRatio="none")
    labels = (tag("span", shortened(each, _LONGEST_LABEL)) for each in dict.fromkeys(ends))
    below = _line(say("(blank)"), blanks, sizes.sum() + blanks.sum(), split)
    return _picture(_image(words, "histogram", bars, labels), below if blanks.any() else None)


def _image(words: str, kind: str, *content: Content) -> Markup:
    return tag("div", content, class_=kind, role="img", aria_label=words, title=words)
