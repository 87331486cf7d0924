"""A real table as the Lab's rows: a sample of them, and a few columns as numbers."""

import functools
from dataclasses import replace

import numpy as np

from lrweb.analysis.lab.data.source import Source
from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.study.plan import plan_study
from lrweb.analysis.study.study import Study
from lrweb.core.arrays import Indices, Vector
from lrweb.core.work import finish
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.features.encoding import design_of, encode
from lrweb.data.features.terms import Features, Number
from lrweb.notices import Message, Refusal
from lrweb.settings.classify import Settings

USUAL_SIZE = 300
_MOST_CLASSES = 8
_MOST_OFFERED = 40
_FEW_VALUES = 10


@functools.cache
def example_study(name: str) -> Study:
    """The rows and columns that Classify would use."""
    example = EXAMPLES[name]
    return finish(plan_study(example.read(), Settings(target=example.target)))


def table_source(experiment: Experiment) -> Source:
    settings = experiment.settings
    about: Message | str
    if example := EXAMPLES.get(settings.data):
        study, about = example_study(example.name), example.about
    elif isinstance(own := experiment.own_data, Study):
        if own.matching:
            raise Refusal(Message("lab.matched_table", column=own.settings.matched))
        study, about = own, Message("lab.own_table", column=own.outcome.column)
    else:
        raise Refusal(Message("lab.no_own_table"))
    # A link's edits name the classes by these codes.
    classes = tuple(study.outcome.classes[code] for code in np.argsort(study.class_strata))
    if len(classes) > _MOST_CLASSES:
        raise Refusal(Message("lab.many_classes", n=len(classes), most=_MOST_CLASSES))
    picked = _sample(study, settings.size or USUAL_SIZE, settings.seed)
    columns = _columns(study, study.rows[picked])
    chosen = list(dict.fromkeys(settings.feature)) or _usual_pair(columns)
    if missing := [name for name in chosen if name not in columns]:
        raise Refusal(Message("lab.no_feature", names=missing))
    said, usable = [about], float(study.sample_weight.sum())
    if len(picked) < usable:
        said.append(Message("lab.sample", size=len(picked), n=usable))
    features = np.column_stack([columns[name] for name in chosen])
    offered = tuple(dict.fromkeys([*list(columns)[:_MOST_OFFERED], *chosen]))
    return Source(features, study.strata[picked], tuple(chosen), classes, tuple(said), offered)


def _sample(study: Study, size: int, seed: int) -> Indices:
    """Each class in its true share. Weighted rows are drawn by weight, so may come twice.

    `stratified_share` would draw other rows from a seed, and links hold their edits by row.
    """
    random, weighted = np.random.RandomState(seed), bool((study.sample_weight != 1).any())
    totals, picked = np.bincount(study.target, study.sample_weight), []
    for code in np.argsort(study.class_strata):
        members, cases = np.flatnonzero(study.target == code), totals[code]
        wanted = max(2, round(cases * min(1.0, size / totals.sum())))
        if weighted:
            picked.append(random.choice(members, wanted, p=study.sample_weight[members] / cases))
        else:
            picked.append(random.permutation(members)[:wanted])
    return np.sort(np.concatenate(picked))


def _columns(study: Study, rows: Indices) -> dict[str, Vector]:
    """Each numeric column, and 0 or 1 for each level of a category but its reference."""
    inputs = study.features.inputs
    linear = (replace(x, shape="linear") if isinstance(x, Number) else x for x in inputs)
    plain = Features(tuple(linear))
    values = design_of(plain, encode(plain, study.table, rows).values).dense()
    return {term.name: column for term, column in zip(plain.terms[1:], values.T[1:], strict=True)}


def _usual_pair(columns: dict[str, Vector]) -> list[str]:
    """The first two, but those with few values last: their rows would hide each other."""
    return sorted(columns, key=lambda name: len(np.unique(columns[name])) <= _FEW_VALUES)[:2]
