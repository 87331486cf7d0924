"""What a study makes of a prepared table."""

from collections.abc import Collection
from dataclasses import replace

from lrweb.analysis.study.guesses import guess_target
from lrweb.core.work import Work
from lrweb.data.prepare.preparation import Preparation, Prepared, prepare
from lrweb.data.prepare.steps import HOLDOUT, indicator_step
from lrweb.data.typed_columns import Column, TextColumn
from lrweb.notices import Message, Notice, Refusal, concerning
from lrweb.settings.classify import Settings


def guessed_target(prepared: Prepared) -> Column:
    """From all the rows, so that a filter does not change what is modelled."""
    whole, last = prepared.whole, len(prepared.source.columns) - 1
    # A new column is not the outcome merely for standing last.
    columns = [*whole.columns[:last], *whole.columns[last + 1 :], whole.columns[last]]
    return prepared.table[guess_target(whole.with_columns(columns)).name]


def find_target(prepared: Prepared, settings: Settings) -> Column:
    table = prepared.table
    target = guessed_target(prepared) if settings.target is None else table[settings.target]
    if settings.trials is None and target.distinct < 2 <= prepared.whole[target.name].distinct:
        code = "holdout.one_class" if prepared.n_held else "filtered.one_class"
        raise Refusal(Message(code, column=target.name, n=table.n_rows))
    return target


def bound_to_outcome(prepared: Prepared, target: str) -> dict[str, Message]:
    """The columns that the outcome is made from, and all others that are made from any of those."""
    preparation = prepared.preparation
    if not preparation.steps:
        return {}
    own = set(preparation.sources([target]))
    defining = {x for _, tree in preparation.needed_for([target]).steps for x in tree.columns}
    return {
        name: Message("skip.defines_outcome" if name in defining else "skip.from_outcome")
        for name in prepared.table.names
        if name in defining or own.intersection(preparation.sources([name]))
    }


def marking_blanks(
    prepared: Prepared, settings: Settings, columns: list[Column], gaps: Collection[str]
) -> Work[tuple[Prepared, list[Column]]]:
    """With a further step for each of the `gaps`, and these features with their indicators."""
    if not gaps:
        return prepared, columns
    kinds = {step.name: tree.kind for step, tree in prepared.preparation.steps}
    taken, steps, names = list(prepared.table.names), [], []
    for column in columns:
        names.append(column.name)
        if column.name in gaps:
            is_text = column.kind == "category" and kinds.get(column.name) != "truth"
            step = indicator_step(column.name, is_text, taken)
            if is_text and isinstance(column, TextColumn):
                step = replace(step, order=column.order)
            steps.append(step)
            taken.append(step.name)
            names.append(step.name)
    prepared = yield from prepare(prepared.source, settings, steps, settings.holdout)
    return prepared, [prepared.table[name] for name in dict.fromkeys(names)]


def indicators(preparation: Preparation) -> dict[str, str]:
    """By each column that marks blanks, the column whose blanks they are: itself, for text."""
    steps = preparation.steps
    return {step.name: tree.columns[0] for step, tree in steps if step.role == "indicator"}


def preparation_notices(prepared: Prepared, wanted: Collection[str]) -> list[Notice]:
    """The rows that the filter could not judge, and all that was said in making these columns."""
    undecided = [Notice(Message("filtered.undecided", n=prepared.undecided))]
    steps = prepared.preparation.needed_for([*wanted, HOLDOUT], filtered=True).steps
    used = set(wanted).union(*(tree.columns for _, tree in steps))
    said = dict.fromkeys([*prepared.notices, *prepared.source.notices])
    return undecided * bool(prepared.undecided) + concerning(said, used)
