"""Preparation as the visitor sees it: a list of steps, some of which may not fit the table."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from lrweb.analysis.study.study import Study
from lrweb.core.work import Progress, Work, finish
from lrweb.data.cells.labels import find_name
from lrweb.data.prepare.preparation import Preparation, Prepared, prepare
from lrweb.data.prepare.steps import StepError
from lrweb.data.table import Table
from lrweb.notices import Message, Refusal, Unanswered, concerning
from lrweb.settings.classify import Settings

ROLES = ("column", "filter", "cut", "levels", "pool")
"""The settings that hold steps, in the order in which they are taken."""
EDIT_STEP, REMOVE_STEP = "prepare.edit", "prepare.remove"


class StepKey(NamedTuple):
    """A setting, and the column that it is for. The filter is for none."""

    role: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.role}.{self.name}"


Unfit = dict[StepKey, Refusal]


def steps_in(settings: Settings) -> dict[StepKey, Any]:
    given = {role: getattr(settings, role) for role in ROLES} | {"filter": {"": settings.filter}}
    return {
        StepKey(role, name): value
        for role, values in given.items()
        for name, value in values.items()
        if value and str(value).strip()
    }


def with_steps(settings: Settings, steps: dict[StepKey, Any]) -> Settings:
    """With these steps, and no others."""
    values = {role: {k.name: x for k, x in steps.items() if k.role == role} for role in ROLES}
    return settings.replace(**values | {"filter": values["filter"].get("")})


def without_steps(settings: Settings, keys: Iterable[StepKey]) -> Settings:
    gone = set(keys)
    return with_steps(settings, {k: x for k, x in steps_in(settings).items() if k not in gone})


def find_step(role: str, name: str, keys: Iterable[StepKey]) -> StepKey | None:
    """A link may spell a column's name in another case."""
    own = [each for each in keys if each.role == role]
    position = find_name(name, [each.name for each in own])
    return None if position is None else own[position]


def preparing(source: Table, settings: Settings) -> Work[tuple[Prepared, Unfit]]:
    """What the steps that can be taken make of the table, and why each other one cannot be.

    Open questions about its cells do not hold this up, so it serves menus and never a fit.
    """
    steps, unfit = steps_in(settings), Unfit()
    if not steps:
        return Prepared(Preparation(), source, source), unfit
    unasked, questions = replace(source, questions=()), source.questions
    while True:
        yield Progress("preparation")
        known = source.names + tuple(each.name for each in steps if each.role == "column")
        for key in [each for each in steps if each.name and find_name(each.name, known) is None]:
            unfit[key] = Refusal(Message("no_such_column", name=key.name, names=known))
            del steps[key]
        try:
            prepared = yield from prepare(unasked, with_steps(settings, steps))
        except Unanswered as open_:
            unasked, questions = _with_any_order(unasked, open_), questions + open_.questions
            continue
        except Refusal as refusal:
            unfit |= dict.fromkeys(_blamed(refusal, list(steps)), refusal)
            steps = {key: value for key, value in steps.items() if key not in unfit}
            continue
        whole = replace(prepared.whole, questions=questions)
        prepared = replace(prepared, source=source, whole=whole)
        try:
            _ = prepared.table
        except Refusal as no_rows:
            if not awaits_answer(StepKey("filter"), prepared):
                unfit[StepKey("filter")] = no_rows
            prepared = replace(prepared, kept=None)
        return prepared, unfit


def awaits_answer(key: StepKey, prepared: Prepared) -> bool:
    """Whether the step's values rest on a guess, and so are not to be shown."""
    sources = prepared.preparation.sources([key.name], filtered=True)
    return bool(concerning(prepared.whole.questions, sources))


def prepared_for(study: Study) -> Prepared:
    """With the held-out rows, and without the marks of blanks, which no setting can name."""
    if any(step.role not in ROLES for step, _ in study.prepared.preparation.steps):
        return finish(prepare(study.source, study.settings))
    return study.prepared


def alike(first: Prepared | None, second: Prepared) -> bool:
    """Whether the same steps were taken on the same table."""
    return bool(first and first.source is second.source and first.preparation == second.preparation)


def _with_any_order(table: Table, open_: Unanswered) -> Table:
    """A step asks only in which order dates are written. For now, the first answer will do."""
    columns = {each.name: each for each in table.columns}
    for question in open_.questions:
        ((name, order),) = Settings.from_link(question.answers[0].link).date_order.items()
        reading = replace(columns[name].reading, date_order=order, date_forms=())
        columns[name] = replace(columns[name], reading=reading)
    return table.with_columns(columns.values())


def _blamed(refusal: Refusal, keys: list[StepKey]) -> list[StepKey]:
    """A circle, or too much work, is the fault of no one step."""
    step = refusal.step if isinstance(refusal, StepError) else None
    own = step and find_step(step.role, step.name, keys)
    return [own] if own else [each for each in keys if each.role == "column"] or keys
