"""A newly chosen file: which settings it gets, and whether it takes the open one's place."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from lrweb.analysis.inference.fit import fit_study
from lrweb.analysis.inference.result import Result
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.study.study import Study
from lrweb.app.classify.history.moment import Moment, bare
from lrweb.app.classify.history.planning import planning, usable
from lrweb.app.classify.history.steps import preparing
from lrweb.app.page import ChosenFile
from lrweb.core.work import Work
from lrweb.data.io.reading import reading
from lrweb.data.table import Table
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.settings.file import FILE_KEYS
from lrweb.wording import say


class OnlyInputs(Refusal):
    """The file has what the model on screen predicts from, but not what it predicts."""


@dataclass(frozen=True)
class Arrival:
    """How far a file got. With a `problem`, it has no study."""

    moment: Moment
    table: Table | None = None
    study: Study | None = None
    problem: Refusal | None = None
    unused: Sequence[object] = ()
    """A sentence on each of a link's settings that does not suit the file."""


def arriving(
    file: ChosenFile, present: Moment, recipe: Settings | None, at_stake: Result | None
) -> Work[Arrival]:
    """With a result at stake, the file is fitted too, before anything on screen changes."""
    moment, table = Moment(recipe or bare(present.settings), file, file), None
    if file == present.file:
        moment = moment.beside(present)
    unused: Sequence[object] = []
    try:
        if recipe is None:
            moment, table = yield from _inheriting(file, moment, present)
        else:
            table = yield from reading(file.content, recipe)
            settings, unused = yield from usable(table, recipe)
            moment = replace(moment, settings=settings)
        moment = replace(moment, columns=table.names, sheet=table.layout.sheet)
        if at_stake:
            yield from _check_outcome(table, moment.settings, at_stake)
        study = yield from planning(table, moment.settings)
        if at_stake:
            moment = replace(moment, result=(yield from fit_study(study)))
    except Refusal as refusal:
        return Arrival(moment, table, None, refusal, unused)
    return Arrival(moment, study.source, study, None, unused)


def _inheriting(file: ChosenFile, fresh: Moment, present: Moment) -> Work[tuple[Moment, Table]]:
    """Next month's file gets this month's settings, if it has the same columns."""
    old, plain = present.settings, fresh.settings
    # Rows to leave out and the like are true only of the file that they were set for.
    again = present.file is not None and present.file.name == file.name
    tailored = bare(old, *(FILE_KEYS if again else ["sheet"]))
    if tailored.values() != plain.values():
        with suppress(Refusal):
            table = yield from reading(file.content, tailored)
            if _has_columns(table, present) and (tailored.sheet is None or table.layout.sheets):
                return _heir(fresh, present, tailored), table
    table = yield from reading(file.content, plain)
    return _heir(fresh, present, plain) if _has_columns(table, present) else fresh, table


def _has_columns(table: Table, present: Moment) -> bool:
    return bool(present.columns) and set(present.columns) <= set(table.names)


def _heir(fresh: Moment, present: Moment, layout: Settings) -> Moment:
    own = {name: getattr(layout, name) for name in ("data", "table", *FILE_KEYS)}
    return replace(fresh, settings=present.settings.replace(**own), answers=present.answers)


def _check_outcome(table: Table, settings: Settings, result: Result) -> Work[None]:
    name = settings.target or result.study.outcome.column
    prepared, _ = yield from preparing(
        table, settings if settings.target else result.study.settings
    )
    outcome = prepared.whole.find(name)
    unlabelled = outcome is None or outcome.blank.all()
    if unlabelled and result.family.has_probabilities and SavedModel.of(result).can_score(table):
        raise OnlyInputs(say("It has the model's columns, but no values of {name:q}.", name=name))
