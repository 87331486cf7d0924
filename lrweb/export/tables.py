"""A result's estimates as tables."""

from collections.abc import Iterator, Sequence

from lrweb.analysis.estimates import Effect
from lrweb.analysis.margins import MarginalEffect
from lrweb.analysis.paper import PaperRow, PaperTable
from lrweb.analysis.ratios import OddsRatio
from lrweb.analysis.result import Result
from lrweb.analysis.sentences import event
from lrweb.export.grid import Grid, Row
from lrweb.wording import (
    MISSING,
    count,
    fixed,
    interval,
    names,
    number,
    p_value,
    percent,
    quoted,
    ratio_digits,
    ratio_with_interval,
)

_INTERVAL = "95% interval"


def odds_ratio_grids(result: Result, effects: Sequence[OddsRatio]) -> list[Grid]:
    """One table for each class that has odds ratios."""
    rows: dict[str, list[list[str]]] = {}
    for each in effects:
        ratio = each.ratio
        digits = ratio_digits(ratio.value, ratio.low, ratio.high)
        cells = [each.column, each.label, number(ratio.value, digits), *_uncertainty(ratio, digits)]
        rows.setdefault(each.outcome_class, []).append(cells)
    header = ["Column", "Comparison", "Odds ratio", _INTERVAL, "p-value"]
    note = (
        "Above 1 the odds are higher, and below 1 they are lower. Where the interval includes 1, "
        "the data cannot tell which."
    )
    notes = [note] if result.estimates.intervals else []
    return [
        _trimmed(Grid(f"The odds {event(result, name)}", header, own, notes, labels=2))
        for name, own in rows.items()
    ]


def coefficient_grids(result: Result) -> list[Grid]:
    estimates, aliased = result.estimates, set(result.aliased)
    header = ["Term", "Coefficient", "Standard error", _INTERVAL, "p-value"]
    notes = ["Coefficients are log-odds, in each column's own units."]
    if aliased:
        notes.append(f"Left out, since earlier terms determine them: {names(result.aliased)}.")
    grids = []
    for row, name in enumerate(estimates.classes):
        rows = [
            [term, number(each.value, 4), number(estimates.errors[row, at], 4), *_uncertainty(each)]
            for at, term in enumerate(estimates.terms)
            if term not in aliased and (each := estimates.at(row, at))
        ]
        title = "Coefficients" + (f" for {quoted(name)}" if len(estimates.classes) > 1 else "")
        grids.append(_trimmed(Grid(title, header, rows, notes)))
    return grids


def paper_grids(result: Result, tables: Sequence[PaperTable]) -> list[Grid]:
    header = [
        "Characteristic",
        "N",
        "Events (%)",
        "Crude OR (95% CI)",
        "Adjusted OR (95% CI)",
        "p-value",
    ]
    return [
        Grid(
            f"The odds {event(result, table.outcome_class)}: crude and adjusted ratios",
            header,
            list(_paper_rows(table.rows)),
            table.notes,
        )
        for table in tables
    ]


def marginal_grids(result: Result, effects: Sequence[MarginalEffect]) -> list[Grid]:
    rows: dict[str, list[list[str]]] = {}
    for each in effects:
        value, low, high = map(_points, (each.effect.value, each.effect.low, each.effect.high))
        bounds = MISSING if each.effect.low is None else f"{low} to {high}"
        rows.setdefault(each.outcome_class, []).append([each.column, each.label, value, bounds])
    header = ["Column", "Comparison", "Percentage points", _INTERVAL]
    note = "Average marginal effects: each change is worked out for every row, then averaged."
    column = quoted(result.pipeline.outcome.column)
    return [
        _trimmed(
            Grid(f"Change in the probability of {quoted(name)} in {column}", header, own, [note], 2)
        )
        for name, own in rows.items()
    ]


def _points(share: float | None) -> str:
    return fixed(None if share is None else 100 * share, 1)


def _paper_rows(rows: Sequence[PaperRow]) -> Iterator[Row]:
    heading = None
    for row in rows:
        has_levels = row.reference or row.column == heading
        if row.reference:
            heading = row.column
            yield Row([row.column], "group")
        counts = ["", ""]
        if row.cases and row.events is not None:
            counts = [
                count(row.cases),
                f"{count(row.events)} ({percent(row.events / row.cases, 1)})",
            ]
        ratios = [
            *(ratio_with_interval(x.value, x.low, x.high) for x in (row.crude, row.adjusted)),
            p_value(row.adjusted.p_value),
        ]
        figures = [*counts, *(["Reference"] * 2 if row.reference else ratios)]
        if has_levels:
            yield Row([row.label, *figures], "level")
        else:
            interaction = row.cases is None
            yield Row(
                [row.label if interaction else f"{row.column}, {row.label}", *figures], "group"
            )


def _uncertainty(estimate: Effect, digits: int = 3) -> list[str]:
    bounds = MISSING if estimate.low is None else interval(estimate.low, estimate.high, digits)
    return [bounds, p_value(estimate.p_value)]


def _trimmed(grid: Grid) -> Grid:
    """Without the columns that hold nothing, such as a penalised fit's p-values."""
    rows = [row for row in grid.rows if not isinstance(row, Row)]
    kept = [
        at
        for at in range(len(grid.header))
        if at <= grid.labels or any(row[at] != MISSING for row in rows)
    ]
    header = [grid.header[at] for at in kept]
    return Grid(
        grid.title, header, [[row[at] for at in kept] for row in rows], grid.notes, grid.labels
    )
