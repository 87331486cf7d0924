"""What a step does to the table, and where one goes wrong."""

import numpy as np
from markupsafe import Markup

from lrweb.app.classify.history.steps import StepKey, awaits_answer
from lrweb.app.kit.elements import bullets, details, hint, scrolling
from lrweb.core.arrays import Indices
from lrweb.data.prepare.checking import FUNCTIONS, Typed
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.prepare.steps import TYPED_ROLES, StepError
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.markup import Content, join, tag
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.translation import N_, Plural
from lrweb.wording import MISSING, paragraph, say, short, shortened

_FIRST_ROWS = 5
_MOST_SOURCES = 4
_MOST_LEVELS = 2000
_KINDS = {
    **dict.fromkeys(("number", "blank"), N_("Numbers.")),
    **{"truth": N_("True or false."), "text": N_("Categories."), "date": N_("Dates.")},
}


def step_result(key: StepKey, settings: Settings, prepared: Prepared) -> str:
    """Empty for a step that has not been taken."""
    if awaits_answer(key, prepared):
        return say("A question about the cells must be answered first.")
    tree, n = _tree(key, prepared), prepared.undecided
    if key.role == "filter" and prepared.kept is not None:
        rows = {"kept": prepared.table.n_rows, "n": prepared.source.n_rows}
        undecided = Plural(
            "{n:count} is left out for a blank.", "{n:count} are left out for blanks."
        )
        return paragraph(
            say("Keeps {kept:count} of {n:count} rows.", **rows), n and say(undecided, n=n)
        )
    column = prepared.table.find(key.name) if key.name else None
    if column and key.role == "pool":
        by_cases = settings.weights or settings.trials
        return "" if by_cases else _pooled(column, settings.pool.get(key.name, 0))
    if column is None or tree is None:
        return ""
    if key.role != "column":
        return _levels(column)
    n = int(column.blank.sum())
    blanks = say(Plural("{n:count} blank.", "{n:count} blanks."), n=n) if n else say("No blanks.")
    levels = _levels(column) if tree.kind in ("truth", "text") else None
    scope = say("Counted after the filter.") if prepared.kept is not None else None
    return paragraph(say(_KINDS[tree.kind]), levels, blanks, scope)


def first_rows(key: StepKey, before: Table, prepared: Prepared) -> Content:
    """A step's columns beside what it makes of them. A filter shows rows that it keeps."""
    tree = _tree(key, prepared)
    if tree is None or key.role not in ("column", "filter") or awaits_answer(key, prepared):
        return None
    kept = np.arange(before.n_rows) if prepared.kept is None else np.flatnonzero(prepared.kept)
    rows = kept[:_FIRST_ROWS]
    sources = [each for each in map(before.find, tree.columns[:_MOST_SOURCES]) if each]
    columns = [*sources, *([prepared.whole[key.name]] if key.name else [])]
    titles = [say("Row"), *(each.name for each in columns)]
    if titles[-1] in titles[1:-1]:
        titles[-1] = say("Becomes")
    lines = zip(before.row_numbers[rows], *(_cells(each, rows) for each in columns), strict=True)
    header = tag("thead", tag("tr", (tag("th", title, scope="col") for title in titles)))
    body = (
        tag("tr", tag("th", str(number), scope="row"), (tag("td", cell) for cell in cells))
        for number, *cells in lines
    )
    return scrolling(say("First values"), tag("table", header, tag("tbody", body), class_="first"))


def fault(refusal: Refusal) -> Markup:
    """The reason and, for an expression, its text with the place marked."""
    if not isinstance(refusal, StepError) or refusal.step.role not in TYPED_ROLES:
        return tag("p", str(refusal))
    (start, end), text = refusal.span, refusal.step.expression
    marked = tag("code", text[:start], tag("mark", text[start:end] or "…"), text[end:])
    return join(tag("p", str(refusal.problem)), tag("p", marked))


def syntax() -> Markup:
    examples = {
        say("Arithmetic"): ["+", "-", "*", "/", "**"],
        say("Comparisons"): ["==", "!=", "<", "<=", ">", ">=", 'ward in ("east", "west")'],
        say("Logic"): ["and", "or", "not"],
        say("Values"): ["12.5", '"text"', '"2024-01-31"', "true", "false", "blank"],
        say("Functions"): [each.example for each in FUNCTIONS.values()],
    }
    lines = (
        [tag("span", title, class_="muted"), [[" ", tag("code", each)] for each in items]]
        for title, items in examples.items()
    )
    about = say("Put a name with spaces in backticks: `Visit date`. A blank gives a blank.")
    listed = bullets(lines, class_="syntax")
    return details("syntax", say("Operators and functions"), "", listed, hint(about))


def _tree(key: StepKey, prepared: Prepared) -> Typed | None:
    column = prepared.whole.find(key.name) if key.name else None
    wanted = key.role, column.name if column else key.name
    return next(
        (tree for x, tree in prepared.preparation.steps if (x.role, x.name) == wanted), None
    )


def _counted(column: Column, below: float = np.inf) -> list[str]:
    pairs = zip(column.categories.levels, column.categories.counts.tolist(), strict=True)
    return [say("{level:q} ({n:count})", level=level, n=n) for level, n in pairs if n < below]


def _levels(column: Column) -> str:
    if not 0 < column.distinct <= _MOST_LEVELS:
        return ""
    return say("Rows: {levels:list12}.", levels=_counted(column))


def _pooled(column: Column, below: int) -> str:
    rare = _counted(column, below)
    if len(rare) < 2:
        return say("It takes two such levels to make a pool, so nothing changes.")
    return say("Rare in this table: {levels:list8}.", levels=rare)


def _cells(column: Column, rows: Indices) -> list[str]:
    if column.kind == "number":
        # A year or a code reads badly with a comma in it.
        values = column.numbers[rows].tolist()
        return [f"{x:.0f}" if x.is_integer() and abs(x) < 1e9 else short(x, 5) for x in values]
    cells = column.take(rows).spellings
    texts = zip(cells.written(cells.codes), column.blank[rows], strict=True)
    return [MISSING if blank else shortened(text, 32) for text, blank in texts]
