"""A points table in words."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from lrweb.analysis.by_hand.points import Item, PointsTable, RoundingCost
from lrweb.plots.nomogram.layout import level_texts, scale_title
from lrweb.report.further.by_hand.inputs import exact, outwards
from lrweb.report.text_table import Row, TextTable
from lrweb.translation import N_
from lrweb.wording import percent, say

_CLOSED, _HALF_OPEN = N_("{low} to {high}"), N_("{low} to under {high}")


def points_tables(table: PointsTable) -> list[TextTable]:
    scoring = {(x.scale.name, x.scale.of_blank) for x in table.items if x.points.any()}
    rows: list[Row] = []
    idle: dict[str, None] = {}
    for item in table.items:
        if (item.scale.name, item.scale.of_blank) not in scoring:
            idle[scale_title(item.scale) if item.scale.of_blank else item.scale.name] = None
            continue
        labels = level_texts(item.scale) if item.scale.levels else _bands(item)
        rows.append(Row([scale_title(item.scale)], "group"))
        rows += (Row([x, str(n)], "level") for x, n in zip(labels, item.points, strict=True))
    notes = [say("Add one line for each input. The table says nothing of values beyond its ends.")]
    if idle:
        notes.append(say("At this scale, {names:names60} can give no point.", names=idle))
    points = TextTable(say("Points"), [say("Value"), say("Points")], rows, notes)
    return [points, _risks(table)]


def cost_sentences(table: PointsTable, cost: RoundingCost | None) -> Iterator[str]:
    if cost and cost.auc is not None:
        auc = N_(
            "On the fitted rows, the points have an AUC of {rough:fixed}, against "
            "{auc:fixed} for the model."
        )
        yield say(auc, rough=cost.auc_of_points, auc=cost.auc)
    if cost:
        yield say(
            "Rounding moves a row's probability by {mean:fixed1} percentage points on average, "
            "and by {largest:fixed1} at most.",
            mean=100 * cost.mean_difference,
            largest=100 * cost.largest_difference,
        )
    else:
        yield say("Its cost in AUC can be measured only where the model was fitted.")
    bound = np.ceil(1000 * table.bound) / 10
    yield say(
        "For no case within the table can it move a probability by more than "
        "{bound:fixed1} percentage points.",
        bound=bound,
    )


def _bands(item: Item) -> list[str]:
    values, whole = item.scale.values, item.scale.whole
    cuts = [math.ceil(cut) if whole else cut for cut in item.cuts]
    lows = [outwards(float(values[0]), -1), *map(exact, cuts)]
    highs = [*(exact(cut - whole) for cut in cuts), outwards(float(values[-1]), 1)]
    templates = [_CLOSED if whole else _HALF_OPEN] * len(cuts) + [_CLOSED]
    bands = zip(templates, lows, highs, strict=True)
    return [low if low == high else say(each, low=low, high=high) for each, low, high in bands]


def _risks(table: PointsTable) -> TextTable:
    """Totals that read alike share a line."""
    pipeline = table.scales.model.pipeline
    shown, classes = pipeline.family.shown, pipeline.outcome.classes
    risks = table.probabilities(np.arange(table.most + 1))[:, shown].clip(1e-9, 1 - 1e-9)
    cells = [[percent(each, 1) for each in row] for row in risks.tolist()]
    rows = []
    for own, run in itertools.groupby(range(len(cells)), cells.__getitem__):
        first, *others = run
        totals = say("{low} to {high}", low=first, high=others[-1]) if others else str(first)
        rows.append([totals, *own])
    header = [say("Total"), *(say("Probability of {name:q}", name=classes[at]) for at in shown)]
    return TextTable(
        say("{column:q}, by total points", column=pipeline.outcome.column), header, rows
    )
