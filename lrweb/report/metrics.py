"""Held-out metrics as tables, for the page and the report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lrweb.analysis.study.outcome import Outcome
from lrweb.analysis.validation.thresholds import base_rate_threshold
from lrweb.analysis.validation.validate import Validation
from lrweb.core.metrics.predictions import mean_of
from lrweb.core.metrics.shares import Bounded
from lrweb.core.metrics.summary import Metrics
from lrweb.report.designs.matched import concordance_table
from lrweb.report.families import WORDS
from lrweb.report.prediction.calibration import CALIBRATION_NOTE, calibration_table
from lrweb.report.prediction.decisions import rates_table
from lrweb.report.prediction.drift import NO_DRIFT, drift_table
from lrweb.report.prediction.optimism import optimism_table
from lrweb.report.prediction.scores import score_row
from lrweb.report.text_table import TextTable
from lrweb.settings.base import BaseSettings
from lrweb.translation import N_, Plural
from lrweb.wording import MISSING, count, fixed, percent, say

_FILLED = Plural(
    "Blank or unseen values were filled in {n:count} row.",
    "Blank or unseen values were filled in {n:count} rows.",
)
_GUESSING = N_("Always guessing {label:q} has an accuracy of {share:percent1}.")
_RANKING_NOTE = N_(
    "Gini is twice the AUC less 1, and KS is the widest gap between the two classes' shares above "
    "a threshold."
)
_MOVED = N_(
    "The threshold is {threshold:short} unless given. Moving it often finds as many of a rare "
    "class as balancing does, and keeps probabilities honest (a low log loss)."
)


def leading_scores(validation: Validation, threshold: float) -> list[tuple[str, str, str]]:
    """The four that stand first, each with its value and a note."""
    metrics, lower = validation.metrics(threshold), say("lower is better")
    brier = say("Brier score"), fixed(metrics.brier), lower
    if not validation.family.has_threshold:
        guessing = say("guessing gets {share:percent}", share=metrics.baseline_accuracy)
        return [
            ("AUC", fixed(metrics.auc), say("0.5 is chance")),
            (say("Log loss"), fixed(metrics.log_loss), lower),
            brier,
            (say("Accuracy"), percent(metrics.accuracy, 1), guessing),
        ]
    (event,) = validation.calibration
    return [
        score_row("AUC", Bounded(metrics.auc, metrics.auc_interval)),
        score_row(say("Calibration slope"), event.slope, 2),
        score_row(say("Observed ÷ expected"), event.ratio, 2),
        brier,
    ]


def source_notes(validation: Validation) -> list[str]:
    filled = validation.test.rows_filled if validation.test else 0
    source = say("From {method}.", method=validation.method)
    steady = validation.test is not None and validation.test.drift == ()
    notes = say(_FILLED, n=filled) if filled else "", say(NO_DRIFT) if steady else ""
    return [source, *counting_notes(validation), *notes]


def score_tables(outcome: Outcome, validation: Validation, threshold: float) -> list[TextTable]:
    """All of them. Without held-out rows, there can only be the bootstrap's."""
    if validation.within_sets:
        return [concordance_table(validation.within_sets)]
    if not validation.folds:
        return further_tables(validation)
    held_out, further = _held_out_tables(outcome, validation, threshold), further_tables(validation)
    return [*further, *held_out] if validation.corrected else [*held_out, *further]


def further_tables(validation: Validation) -> list[TextTable]:
    """Beside the held-out scores: how test rows have drifted, and the bootstrap's correction."""
    drift = drift_table(validation.test.drift or ()) if validation.test else None
    optimism = optimism_table(validation.bootstrap) if validation.bootstrap else None
    return [each for each in (drift, optimism) if each]


def _held_out_tables(outcome: Outcome, validation: Validation, threshold: float) -> list[TextTable]:
    metrics, notes = validation.metrics(threshold), counting_notes(validation)
    overall, calls = metrics_table(validation, threshold), confusion_table(outcome, metrics, notes)
    if not validation.family.has_threshold:
        return [overall, calibration_table(validation), calls, class_table(outcome, metrics, notes)]
    at = say("Classes are called at a threshold of {threshold:short6}.", threshold=threshold)
    noted = [replace(each, notes=[*each.notes, at]) for each in (overall, calls)]
    return [*noted, rates_table(validation, threshold)]


def metrics_table(validation: Validation, threshold: float) -> TextTable:
    metrics, classes = validation.metrics(threshold), validation.classes
    rows = [score_row("AUC", Bounded(metrics.auc, metrics.auc_interval))]
    ranked = say(WORDS[validation.family.name].ranked, first=classes[0], last=classes[-1])
    notes = [*source_notes(validation), ranked]
    if validation.family.has_threshold:
        (event,) = validation.calibration
        rows += [
            score_row(say("Gini"), metrics.gini),
            (say("KS"), fixed(validation.ranking.ks()), MISSING),
            score_row(say("Calibration slope"), event.slope, 2),
            score_row(say("Calibration intercept"), event.intercept, 2),
            (say("Observed"), percent(event.observed, 1), MISSING),
            (say("Expected"), percent(event.expected, 1), MISSING),
            score_row(say("Observed ÷ expected"), event.ratio, 2),
        ]
        notes += [say(_RANKING_NOTE), say(CALIBRATION_NOTE)]
    rows += [
        (say("Brier score"), fixed(metrics.brier), MISSING),
        (say("Log loss"), fixed(metrics.log_loss), MISSING),
        (say("Accuracy"), percent(metrics.accuracy, 1), MISSING),
    ]
    commonest = classes[metrics.confusion.sum(axis=1).argmax()]
    notes += [
        say("The Brier score and log loss measure how far the probabilities miss."),
        say(_GUESSING, label=commonest, share=metrics.baseline_accuracy),
    ]
    of_file = validation.test and not validation.holdout
    title = say("On the test file" if of_file else "On rows that were not fitted")
    if validation.test and validation.test.recalibrated_on_these_rows:
        title = say("On the rows that recalibrated the model")
    header = [say("Score"), say("Value"), say("95% interval")]
    return TextTable(title, header, rows, notes).trimmed()


def counting_notes(validation: Validation) -> list[str]:
    """Why shares differ from the file's, and the rows that a table counts are not whole numbers."""
    pooled = validation.pooled
    if pooled.counts is None or np.allclose(pooled.counts, pooled.sample_weight):
        return []
    return [say("Rows are counted by their sampling weights, scaled to average 1.")]


def confusion_table(outcome: Outcome, metrics: Metrics, notes: Sequence[str] = ()) -> TextTable:
    # The positive class comes first, as it does beside the threshold slider.
    codes = outcome.listed[::-1] if outcome.positive is not None else outcome.listed
    header, rows = [say("Truth")], []
    for code, counts in zip(codes, metrics.confusion[np.ix_(codes, codes)].tolist(), strict=True):
        header.append(say("Called {label:q}", label=outcome.classes[code]))
        rows.append([say("Really {label:q}", label=outcome.classes[code]), *map(count, counts)])
    return TextTable(say("Truth against prediction"), header, rows, notes)


def class_table(outcome: Outcome, metrics: Metrics, notes: Sequence[str] = ()) -> TextTable:
    rows = []
    for code in outcome.listed:
        own = metrics.by_class[code]
        calls = percent(own.recall), percent(own.precision), fixed(own.f1)
        rows.append([outcome.classes[code], count(own.cases), fixed(own.auc), *calls])
    note = say(
        "Recall is the share of a class that is found. Precision is the share of its calls that "
        "are right. F1 blends the two."
    )
    header = [say("Class"), say("Rows"), "AUC", say("Recall"), say("Precision"), "F1"]
    return TextTable(say("Class by class"), header, rows, [note, *notes])


def balancing_table(compared: Mapping[str, Validation], threshold: float) -> TextTable:
    """A row for each method; where there is a threshold, also one for just moving that."""
    titles, plain = BaseSettings.param.balance.titles, compared["none"]
    rows = [_balancing_row(titles[method], each, threshold) for method, each in compared.items()]
    notes = [say("Every method is scored on the same folds, and only training rows are balanced.")]
    if plain.family.has_threshold and plain.folds:
        rate = base_rate_threshold(plain)
        rows.insert(1, _balancing_row(say("None, threshold {rate:short}", rate=rate), plain, rate))
        notes.append(say(_MOVED, threshold=threshold))
    calls = [say("Recall"), say("Precision"), "F1", say("Accuracy")]
    header = [say("Method"), "AUC", *calls, say("Log loss")]
    return TextTable(say("Ways to balance the classes"), header, rows, notes)


def _balancing_row(label: str, validation: Validation, threshold: float) -> list[str]:
    if not validation.folds:
        return [label, say("could not be fitted")]
    metrics = validation.metrics(threshold)
    scored = [metrics.by_class[code] for code in validation.pooled.scored_classes]
    return [
        label,
        fixed(metrics.auc),
        percent(mean_of(each.recall for each in scored)),
        percent(mean_of(each.precision for each in scored)),
        fixed(mean_of(each.f1 for each in scored)),
        percent(metrics.accuracy),
        fixed(metrics.log_loss),
    ]
