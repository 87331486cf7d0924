"""Two models' predictions for the very same held-out cases, and DeLong's test between them."""

from dataclasses import dataclass, replace

import numpy as np

from lrweb.analysis.inference.result import Result
from lrweb.analysis.validation.external import model_for_testing
from lrweb.analysis.validation.held_out import folds_of
from lrweb.analysis.validation.validate import (
    Validation,
    cross_validate,
    on_held_rows,
    on_test_file,
)
from lrweb.core.metrics.delong import AucDifference, delong_test
from lrweb.core.work import Work
from lrweb.data.table import Table
from lrweb.notices import Message, Refusal
from lrweb.settings.reading import ReadingSettings


@dataclass(frozen=True)
class PairedAucs:
    test: AucDifference
    source: Message
    by_unit: bool


def paired_aucs(
    pinned: Result, current: Result, test_file: Table | None
) -> Work[PairedAucs | None]:
    """Both were fitted on the same cases.

    They are scored on test rows if they have the same ones, and otherwise in shared folds. There is
    no test for several classes, or where each model groups the rows in a way of its own.
    """
    ours, theirs = (set(each.study.kept_together) for each in (pinned, current))
    if not (current.family.has_threshold and pinned.family.has_threshold):
        return None
    if not (ours <= theirs or theirs <= ours):
        return None
    # The one that knows of more dependence between rows settles the folds and the units.
    leader = int(ours <= theirs)
    try:
        scored = yield from _on_test_rows(pinned, current, test_file)
        validations = scored or (yield from _in_folds((pinned, current), leader))
    except Refusal:
        return None
    folds, source = [each.folds for each in validations], validations[leader].source
    if not all(folds):
        return None
    sampled = zip(folds[1], folds[leader], strict=True)
    second = [replace(own, units=x.units, strata=x.strata, drawn=x.drawn) for own, x in sampled]
    test = delong_test(folds[0], second)
    return PairedAucs(test, source, second[0].units is not None) if test else None


def _on_test_rows(pinned: Result, current: Result, file: Table | None) -> Work[list[Validation]]:
    old, new = pinned.study.settings, current.study.settings
    same_rule = current.study.prepared.held is not None and old.holdout == new.holdout
    if old.filter != new.filter or (file is None and not same_rule):
        return []
    scored = []
    for result in (pinned, current):
        try:
            if file is None:
                scored.append((yield from on_held_rows(result)))
            else:
                reading = ReadingSettings(**file.read_with)
                file = yield from model_for_testing(result).reread(file, reading)
                scored.append((yield from on_test_file(result, file)))
        except Refusal:
            return []
    first, second = (each.pooled for each in scored)
    # Either class may be the positive one.
    alike = any(np.array_equal(first.labels, each) for each in (second.labels, 1 - second.labels))
    return scored if alike and np.allclose(first.sample_weight, second.sample_weight) else []


def _in_folds(results: tuple[Result, Result], leader: int) -> Work[list[Validation]]:
    folds, scored = folds_of(results[leader].study), []
    for result in results:
        scored.append((yield from cross_validate(result.study, result, folds)))
    return scored
