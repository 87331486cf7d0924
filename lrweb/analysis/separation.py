"""The notice of separation: which columns and levels are behind it, and what was done."""

from collections.abc import Iterator

import numpy as np

from lrweb.analysis.columns import MOST_REMEDIES, leave_out
from lrweb.analysis.estimation import Fit, effects_among
from lrweb.analysis.sample import Sample
from lrweb.analysis.study import Study
from lrweb.analysis.training import Trained
from lrweb.core.culprits import separating_columns
from lrweb.core.work import Progress, Work, reporting
from lrweb.data.features import Category, Input
from lrweb.notices import Notice, Remedy
from lrweb.wording import count, listing, names, quoted, short

_MOST_DETAILS = 4
_AUTOMATIC = Remedy("Get finite estimates", "method=auto")


def separation_notices(study: Study, trained: Trained) -> Work[list[Notice]]:
    fits = [fit for fit in trained.fits if fit.separation]
    if not fits:
        return _too_many_terms(study, trained)
    searching = Progress("Finding the columns that separate the classes")
    alone: dict[str, None] = {}
    together: dict[str, None] = {}
    for fit in fits:
        singly, jointly = yield from reporting(_culprits(trained.sample, fit), searching)
        alone |= dict.fromkeys(singly)
        together |= dict.fromkeys(jointly)
    columns = tuple(together or alone)
    complete = fits[0].separation is not None and fits[0].separation.complete
    if trained.giveaway:
        cause = (
            f"{names(columns)} alone {'tells' if len(columns) == 1 else 'each tell'} "
            "the classes apart in every row, which usually means that it was recorded after the "
            "outcome or worked out from it."
        )
    elif together:
        reach = "the classes apart in every row" if complete else "some rows' classes apart"
        cause = f"Together, {names(columns, limit=12)} tell {reach} without a single error."
    else:
        cause = _one_by_one(trained.sample, columns)
    remedies = [_AUTOMATIC] * (trained.pipeline.method == "mle")
    if not together and len(study.features.inputs) > 1:
        remedies += [leave_out(name, study.settings) for name in columns[:MOST_REMEDIES]]
    message = f"{cause} This is called separation. {_what_was_done(trained)}"
    return [Notice("separation", message, columns, tuple(remedies))]


def _culprits(sample: Sample, fit: Fit) -> Work[tuple[list[str], list[str]]]:
    """Columns that separate singly, and columns that do so only together."""
    assert fit.separation is not None
    effects = effects_among(sample.features.effects, fit.terms)
    groups, keys = [np.array(own) for own in effects.values()], list(effects)
    found = yield from separating_columns(fit.objective, groups, fit.separation)
    single = [keys[at] for at in found.decisive or found.alone]
    joint = [keys[at] for at in found.together]
    # An interaction counts only where none of its columns is enough.
    if any(len(key) == 1 for key in single) and not joint:
        return [key[0] for key in single if len(key) == 1], []
    return [], [name for key in joint or single for name in key]


def _one_by_one(sample: Sample, columns: tuple[str, ...]) -> str:
    gaps = {name: list(_lacking(sample, sample.features.by_name[name])) for name in columns}
    details = [text for texts in gaps.values() for text in texts]
    if (rest := len(details) - _MOST_DETAILS) > 1:
        details[_MOST_DETAILS:] = [f"There are {rest} more such gaps."]
    if others := [name for name, texts in gaps.items() if not texts]:
        verb = "tells" if len(others) == 1 else "each tell"
        details.append(f"{names(others)} {verb} some rows' classes apart without a single error.")
    return " ".join(details)


def _lacking(sample: Sample, column: Input) -> Iterator[str]:
    """For each class, the levels of a column at which it never occurs."""
    values = sample.values[column.name]
    if isinstance(column, Category):
        labels = list(map(quoted, column.levels))
    elif column.has_two_values(values):
        values, labels = values == column.high, [short(column.low, 6), short(column.high, 6)]
    else:
        return
    for code, label in enumerate(sample.outcome.classes):
        counts = np.bincount(values[sample.target == code], minlength=len(labels))
        if not counts.all():
            levels = listing((labels[at] for at in np.flatnonzero(counts == 0)), "or")
            what = f"a {label}" if sample.outcome.trials else f"the outcome {quoted(label)}"
            yield f"No row where {quoted(column.name)} is {levels} has {what}."


def _what_was_done(trained: Trained) -> str:
    if trained.pipeline.method == "mle":
        return (
            "Some maximum-likelihood estimates are then infinite, and no number is given for them."
        )
    if trained.pipeline.method == "firth":
        return "Ordinary estimates would be infinite, so these are Firth's, which stay finite."
    return f"Ordinary estimates would be infinite, so {_ridge(trained)}"


def _too_many_terms(study: Study, trained: Trained) -> list[Notice]:
    if trained.pipeline.method != "penalised" or study.settings.lambda_ != 0:
        return []
    message = (
        f"With {count(len(trained.terms), 'term')} and only {count(study.rows_used, 'row')}, "
        f"any outcome at all could be fitted perfectly, so {_ridge(trained)}"
    )
    return [Notice("separation", message)]


def _ridge(trained: Trained) -> str:
    return (
        f"a ridge penalty was used, with its strength (λ = {short(trained.pipeline.strength)}) "
        "chosen by cross-validation. A penalised fit has no standard errors or p-values."
    )
