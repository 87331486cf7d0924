"""What a change of steps does to the other settings, so that all of them stay true."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lrweb.analysis.study.applicable import without_unusable
from lrweb.app.classify.history.planning import outcome_of
from lrweb.app.classify.history.state import State
from lrweb.app.classify.history.steps import (
    StepKey,
    Unfit,
    find_step,
    preparing,
    steps_in,
    without_steps,
)
from lrweb.app.classify.prepare.forms.base import parsed
from lrweb.core.work import Work
from lrweb.data.cells.labels import find_label, find_name
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.prepare.relabelling import relabelled
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.settings.classify import COLUMN_ROLES, OF_ONE_OUTCOME, Settings
from lrweb.translation import N_
from lrweb.wording import paragraph, say

_ROLES = ("target", "exposure", *COLUMN_ROLES)
_LISTS = ("feature", "omit", "include", "subgroup")
_BY_COLUMN = ("reference", "shape", "per", "cut", "levels", "pool")
_OTHER_ROWS = N_("Rows that pass the filter: {now:count}, in place of {before:count}.")

Renaming = Callable[[str], str | None]
"""Gives None for a name that is gone."""


@dataclass(frozen=True)
class Settled:
    settings: Settings
    prepared: Prepared
    unfit: Unfit
    remark: str
    """Names the settings that had to follow."""

    def apply(self, state: State, opening: str) -> None:
        state.change(self.settings)
        state.page.announce(paragraph(opening, self.remark))


def settling(
    before: Prepared, old: Settings, asked: Settings, own: StepKey | None = None
) -> Work[Settled]:
    """`own` is the step that was written. A column that has gone is taken to be renamed to it."""
    source, made = before.source, _made(old)
    gone = [x for x in made if x not in _made(asked) and source.find(x) is None]
    known = (*source.names, *made)

    def renamed(name: str) -> str | None:
        position = find_name(name, known)
        return name if position is None or known[position] not in gone else own and own.name

    settings = _with_columns(asked, renamed) if gone else asked
    prepared, unfit = yield from preparing(source, settings)
    seen = (yield from _uncut(before, old)), (yield from _uncut(prepared, settings))
    if (followed := _with_labels(settings, old, *seen)).values() != settings.values():
        settings = followed
        prepared, unfit = yield from preparing(source, settings)
    # Bands are for numbers and an order is for levels, and a column may no longer be that.
    misfits = [x for x in unfit if x.role in ("cut", "levels") and x != own and _fitted(x, before)]
    if misfits:
        settings = without_steps(settings, misfits)
        prepared, unfit = yield from preparing(source, settings)
    if not unfit:
        outcome = outcome_of(before, old)
        guess = settings.target is None and outcome and prepared.table.find(outcome.name)
        if guess and outcome_of(prepared, settings) is not guess:
            settings = settings.replace(target=guess.name)
        settings = _with_levels(without_unusable(prepared.table, settings)[0], before, prepared)
    was, now = asked.values(), settings.values()
    titles = [field.title for key, field in Settings.fields().items() if was[key] != now[key]]
    remark = say("These settings change with it: {titles:list}.", titles=titles) if titles else ""
    if asked.filter == old.filter and not unfit and np.any(before.kept != prepared.kept):
        counts = {"now": prepared.n_passing, "before": before.n_passing}
        remark = paragraph(remark, say(_OTHER_ROWS, **counts))
    return Settled(settings, prepared, unfit, remark)


def dependents(step: StepKey, settings: Settings, names: Iterable[str]) -> list[StepKey]:
    """The expressions that use this step's column, at first hand or not. `names` are the file's."""
    known = tuple(dict.fromkeys([*names, *_made(settings)]))
    uses = {}
    for key, text in steps_in(settings).items():
        if key.role in ("column", "filter") and (tree := parsed(text)):
            uses[key] = {find_name(str(each.value), known) for each in tree.names}
    found = [step]
    for each in found:
        if each.role == "column":
            position = find_name(each.name, known)
            found += [key for key in uses if position in uses[key] and key not in found]
    return found[1:]


def _made(settings: Settings) -> list[str]:
    return [each.name for each in steps_in(settings) if each.role == "column"]


def _fitted(key: StepKey, prepared: Prepared) -> bool:
    names = [step.name for step, _ in prepared.preparation.steps if step.role == key.role]
    return find_name(key.name, names) is not None


def _with_columns(settings: Settings, renamed: Renaming) -> Settings:
    values = settings.values()
    changes: dict[str, Any] = {key: values[key] and renamed(values[key]) for key in _ROLES}
    changes |= {key: _each(values[key], renamed) for key in _LISTS}
    changes |= {key: _keys(values[key], renamed) for key in _BY_COLUMN}
    changes["interaction"] = _each(settings.interaction, lambda text: _pair(text, renamed))
    rule = parsed(settings.holdout or "")
    if rule and any(renamed(str(each.value)) is None for each in rule.names):
        changes["holdout"] = None
    if settings.target and not changes["target"]:
        changes |= OF_ONE_OUTCOME
    return settings.replace(**changes)


def _pair(text: str, renamed: Renaming) -> str | None:
    # A name may have a colon of its own, so each one is tried.
    for halves in ((text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == ":"):
        first, second = map(renamed, halves)
        if (first, second) != halves:
            return first and second and f"{first}:{second}"
    return text


def _uncut(prepared: Prepared, settings: Settings) -> Work[Table]:
    """Every row, as expressions see it."""
    if settings.cut:
        prepared, _ = yield from preparing(prepared.source, settings.replace(cut={}))
    return prepared.whole


def _with_labels(settings: Settings, old: Settings, before: Table, after: Table) -> Settings:
    """The other expressions go on meaning the same rows when a step renames levels."""
    changed = [
        x for x in old.column | settings.column if old.column.get(x) != settings.column.get(x)
    ]

    def followed(text: str | None) -> str | None:
        for was, now in ((before.find(x), after.find(x)) for x in changed):
            if was and now and text and parsed(text):
                text = relabelled(text, was, now, after.names)
        return text

    columns = {name: x if name in changed else followed(x) for name, x in settings.column.items()}
    return settings.replace(
        column=columns, filter=followed(settings.filter), holdout=followed(settings.holdout)
    )


def _with_levels(settings: Settings, before: Prepared, after: Prepared) -> Settings:
    """A level that has been merged or renamed is followed, and one that has gone is dropped."""

    def follower(name: str) -> Renaming:
        return lambda label: _successor(label, before.whole.find(name), name, after)

    references, orders = {}, {}
    for name, label in settings.reference.items():
        # An empty reference level keeps numbers as categories.
        level = label and follower(name)(label)
        if level is None and before.table.find(name) and _is_pool(label, name, before, settings):
            level = label
        if level is not None or after.table[name].kind == "number":
            references[name] = level or ""
    for name, order in settings.levels.items():
        followed = (follower(name)(label) or label for label in order)
        orders[name] = list(dict.fromkeys(followed))
    settings = settings.replace(reference=references, levels=orders)
    outcome = outcome_of(after, settings)
    if outcome is None or settings.trials:
        return settings
    follow = follower(outcome.name)
    order = _each(settings.order, follow)
    return settings.replace(
        positive=settings.positive and follow(settings.positive),
        baseline=settings.baseline and follow(settings.baseline),
        order=order if order == settings.order or len(order) == outcome.distinct > 2 else [],
        class_weight=_keys(
            settings.class_weight, lambda x: x if _is_rest(x, settings) else follow(x)
        ),
    )


def _is_pool(label: str, name: str, before: Prepared, settings: Settings) -> bool:
    """The level that holds a pool is in no table."""
    pooled = find_step("pool", name, steps_in(settings))
    return bool(pooled) and find_label(label, before.table[name].categories.levels) is None


def _is_rest(label: str, settings: Settings) -> bool:
    return label == f"not {settings.positive}"


def _successor(label: str, old: Column | None, name: str, after: Prepared) -> str | None:
    """The label itself if a row still has it, or else the one level that all its rows now have."""
    kept, new = after.table[name].categories.levels, after.whole[name].categories
    if find_label(label, kept) is not None:
        return label
    codes = np.unique(new.codes[old.recode([label]) == 0]) if old else np.zeros(0, np.intp)
    level = new.levels[codes[0]] if len(codes) == 1 and codes[0] >= 0 else None
    return level if level and find_label(level, kept) is not None else None


def _each(names: Iterable[str], renamed: Renaming) -> list[str]:
    return list(dict.fromkeys(filter(None, map(renamed, names))))


def _keys(values: dict[str, Any], renamed: Renaming) -> dict[str, Any]:
    return {new: value for name, value in values.items() if (new := renamed(name))}
