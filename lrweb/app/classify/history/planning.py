"""From a file and settings to a study. A choice that is yet to be made becomes a question."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from lrweb.analysis.study.applicable import without_unusable
from lrweb.analysis.study.columns import leave_out
from lrweb.analysis.study.guesses import TargetNeeded, guess_target
from lrweb.analysis.study.outcome import check_classes, check_trials
from lrweb.analysis.study.plan import plan_study
from lrweb.analysis.study.prepared import guessed_target
from lrweb.analysis.study.study import Study
from lrweb.app.classify.history.moment import Moment, bare
from lrweb.app.classify.history.steps import preparing
from lrweb.core.work import Work
from lrweb.data.io.reading import reading
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.data.typed_columns import Column
from lrweb.link import write_pairs
from lrweb.notices import Message, Question, Refusal, Remedy, Unanswered
from lrweb.settings.classify import COLUMN_ROLES, Settings
from lrweb.settings.file import FILE_KEYS

OUTCOME = "outcome"
"""The code of the questions that the Model section's own menus answer too."""

_MOST_ANSWERS = 12
_WHICH_TABLE = ("data", "table", *FILE_KEYS)


def planning(table: Table, settings: Settings) -> Work[Study]:
    try:
        return (yield from plan_study(table, settings))
    except Unanswered as open_:
        prepared, _ = yield from preparing(table, settings)
        first, *_ = questions = [_or_leave_out(x, prepared, settings) for x in open_.questions]
        if first.code == OUTCOME and (trials := _other_half(prepared.table, settings)):
            questions = [replace(trials, answers=trials.answers + first.answers)]
        raise Unanswered(questions) from None
    except Refusal as refusal:
        prepared, unfit = yield from preparing(table, settings)
        question = None if unfit else _other_half(prepared.table, settings)
        if question is None and isinstance(refusal, TargetNeeded):
            question = _question(Message("outcome.which"), refusal.candidates)
        if question is None:
            raise
        raise Unanswered([question]) from None


def laying_out(
    moment: Moment, table: Table | None, earlier: Iterable[Moment]
) -> Work[tuple[Table, Settings]]:
    """The moment's table, and settings that suit it. `table` is the file as last read.

    Another sheet or header has other columns. They get the settings that they had `earlier`,
    or else the present ones, or else none.
    """
    assert moment.file is not None
    settings = moment.settings
    if table is None or any(table.read_with[key] != getattr(settings, key) for key in FILE_KEYS):
        plain = bare(settings, *_WHICH_TABLE) if moment.columns else settings
        table = yield from reading(moment.file.content, plain)
    if moment.columns in ((), table.names):
        return table, settings
    for each in earlier:
        if each.columns == table.names and each.file == moment.file:
            return table, each.settings.replace(**{k: getattr(settings, k) for k in _WHICH_TABLE})
    try:
        yield from planning(table, settings)
    except Unanswered:
        pass
    except Refusal:
        return table, bare(settings, *_WHICH_TABLE)
    return table, settings


def usable(table: Table, settings: Settings) -> Work[tuple[Settings, list[Message]]]:
    """For a link: the settings that suit the prepared table, and a sentence on each other one.

    While a step does not fit, all stay, since mending it may bring their columns back.
    """
    prepared, unfit = yield from preparing(table, settings)
    return (settings, []) if unfit else without_unusable(prepared.table, settings)


def outcome_of(prepared: Prepared, settings: Settings) -> Column | None:
    """The column that is named or guessed, if any."""
    try:
        return (
            guessed_target(prepared) if settings.target is None else prepared.table[settings.target]
        )
    except Refusal:
        return None


def left_out(settings: Settings, name: str) -> bool:
    listed = not settings.feature or name in (*settings.feature, *settings.include)
    return name in settings.omit or not listed


def _or_leave_out(question: Question, prepared: Prepared, settings: Settings) -> Question:
    """A question about one feature is also settled by doing without it, if there are others."""
    table, sources = prepared.table, prepared.preparation.sources
    named = (table.find(getattr(settings, role) or "") for role in COLUMN_ROLES)
    needed = {each.name for each in (outcome_of(prepared, settings), *named) if each}
    # A step asks about its columns, whether or not they are features.
    needed.update(sources((step.name for step, _ in prepared.preparation.steps), filtered=True))
    if len(question.columns) != 1 or (name := question.columns[0]) in needed:
        return question
    if all(each.name in (name, *needed) or left_out(settings, each.name) for each in table.columns):
        return question
    answer = leave_out(name, settings)
    if any(each.link == answer.link for each in question.answers):
        return question
    return replace(question, answers=(*question.answers, answer))


def _other_half(table: Table, settings: Settings) -> Question | None:
    """Successes and trials are refused one without the other, yet must be chosen one by one."""
    target, trials = (table.find(name or "") for name in (settings.target, settings.trials))

    def go_together(successes: Column, most: Column) -> bool:
        return successes is not most and not _refused(lambda: check_trials(table, successes, most))

    if trials is not None:
        refusal = _refused(lambda: check_trials(table, target or guess_target(table), trials))
        if refusal is None:
            return None
        asked = Message("outcome.successes", trials=trials.name)
        if target is not None and target.kind == "number":
            asked = Message("outcome.not_successes", refusal=refusal.args[0]) + asked
        fitting = [each.name for each in table.columns if go_together(each, trials)]
        return _question(asked, fitting, "target", Remedy(Message("remedy.no_trials"), "trials="))
    if target is None or target.distinct < 2:
        return None
    if not _refused(lambda: check_classes(table, target, settings)):
        return None
    asked = Message("outcome.trials", column=target.name, n=target.distinct)
    return _question(asked, [c.name for c in table.columns if go_together(target, c)], "trials")


def _question(
    asked: Message, names: Iterable[str], key: str = "target", *more: Remedy
) -> Question | None:
    answers = [Remedy(name, write_pairs([(key, name)])) for name in names][:_MOST_ANSWERS]
    return Question(asked, (), (*answers, *more)) if answers else None


def _refused(check: Callable[[], None]) -> Refusal | None:
    try:
        check()
    except Refusal as refusal:
        return refusal
    return None
