"""What was done to the table before the fit, and how many rows each step left."""

from collections.abc import Iterator

from lrweb.analysis.study.pooling import pool_size
from lrweb.analysis.study.study import Study
from lrweb.data.prepare.steps import PreparationStep
from lrweb.report.text_table import TextTable
from lrweb.translation import N_, NC_, Plural
from lrweb.wording import count, say, shortened

_LONGEST = 60
_LABELS = {
    "column": N_("New column {name:q}: {expression}"),
    "filter": N_("Passing the filter: {expression}"),
    "holdout": N_("Not held out for testing: {expression}"),
    "cut": N_("{name:q} cut into {n:count} bands"),
    "levels": N_("Levels of {name:q} put in order"),
    "indicator": N_("Blanks of {name:q} marked"),
}
_SENTENCES = {
    "column": N_("{name:q} was computed as {expression}."),
    "filter": N_("The filter ({expression}) kept {kept:count} of the {read:count} rows."),
    "holdout": N_(
        "Rows that met a rule ({expression}; n = {held:count}) were held out for testing, and "
        "played no part in building the model."
    ),
    "cut": N_("{name:q} was cut into the bands {order:names60}."),
    "levels": N_("The levels of {name:q} were ordered from low to high as {order:names30}."),
}
_HELD_OUT = Plural(
    "A rule ({rule}) holds out {n:count} row for testing.",
    "A rule ({rule}) holds out {n:count} rows for testing.",
)


def steps_table(study: Study) -> TextTable | None:
    """None for a table that is modelled as it was read."""
    if not study.is_prepared:
        return None
    counts = study.row_counts
    rows, left = [(say("Read"), counts.read)], counts.read
    for step in study.steps:
        left = {"filter": counts.passing_filter, "holdout": study.table.n_rows}.get(step.role, left)
        rows.append((step_label(step), left))
    rows.append((say("With a known outcome"), counts.with_outcome))
    if study.settings.missing == "drop":
        rows.append((say("Complete in every feature"), counts.complete))
    rows.append((say("Fitted"), counts.fitted))
    cells = [[label, count(n)] for label, n in rows]
    notes = list(pooling_sentences(study))
    header = [say(NC_("preparation", "Step")), say("Rows")]
    return TextTable(say("From the table to the fit"), header, cells, notes)


def step_label(step: PreparationStep) -> str:
    text = shortened(on_one_line(step), _LONGEST)
    return say(_LABELS[step.role], name=subject(step), expression=text, n=len(step.order))


def subject(step: PreparationStep) -> str:
    """The column that a step makes or, where it marks blanks, the one that has them."""
    return str(step.parsed().names[0].value) if step.role == "indicator" else step.name


def opening_sentences(study: Study) -> Iterator[str]:
    """How the outcome was defined, and which rows were considered."""
    for step in (each for each in study.steps if each.name == study.outcome.column):
        if step.role == "column":
            yield say("{name:q} is defined as {rule}.", name=step.name, rule=on_one_line(step))
        elif step.role == "cut":
            yield say("{name:q} is cut into {n:count} bands.", name=step.name, n=len(step.order))
    for step in (each for each in study.steps if each.role == "filter"):
        kept, read = study.prepared.n_passing, study.source.n_rows
        every = N_("Every row passes the filter ({rule}).")
        some = N_("The filter ({rule}) keeps {kept:count} of the {read:count} rows.")
        yield say(every if kept == read else some, rule=on_one_line(step), kept=kept, read=read)
    for step in (each for each in study.steps if each.role == "holdout"):
        yield say(_HELD_OUT, rule=on_one_line(step), n=study.prepared.n_held)


def step_sentences(study: Study) -> Iterator[str]:
    """For the methods paragraph."""
    prepared = study.prepared
    rows = {"kept": prepared.n_passing, "held": prepared.n_held, "read": study.source.n_rows}
    for step in (each for each in study.steps if each.role in _SENTENCES):
        about = {"name": step.name, "expression": on_one_line(step), "order": step.order}
        yield say(_SENTENCES[step.role], **about, **rows)


def pooling_sentences(study: Study) -> Iterator[str]:
    for each in study.pooled:
        yield say(
            "The {n:count} levels of {name:q} with fewer than {least} were pooled as {other:q}.",
            n=len(each.pooled),
            name=each.name,
            least=pool_size(each.pool_below, study.settings),
            other=each.other,
        )


def on_one_line(step: PreparationStep) -> str:
    return step.expression.strip().replace("\n", " ")
