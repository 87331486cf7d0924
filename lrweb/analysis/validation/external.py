"""A model's predictions for a test table, and all that qualifies their scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from lrweb.analysis.inference.result import Result
from lrweb.analysis.prediction import check_columns, probabilities_for
from lrweb.analysis.remarks import Remark, guessed_rows, remarks_on
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.replay import replay
from lrweb.analysis.study.outcome import check_trials, read_counts
from lrweb.analysis.study.plan import Study
from lrweb.analysis.validation.drift import Drift, WeightedRows, find_drift
from lrweb.analysis.validation.overlap import count_fitted_rows
from lrweb.core.arrays import Indices, Vector
from lrweb.core.metrics.predictions import Predictions
from lrweb.core.sampling.folds import linked_groups
from lrweb.core.work import Progress, Work
from lrweb.data.features.encoding import encode
from lrweb.data.prepare.preparation import Prepared
from lrweb.data.table import Table
from lrweb.notices import Message, Notice, Refusal

Notices: TypeAlias = tuple[Notice, ...]
_MOST_REMARKS = 5
_SCORING = Progress("test_file")


@dataclass(frozen=True)
class ExternalTest:
    """What the results hold for a test file besides its scores, under these names."""

    rows_scored: int
    rows_seen_in_training: int
    rows_filled: int
    """Those with an unseen level, or a blank that is not marked."""
    drift: tuple[Drift, ...] = ()


class _TestFileNotice(Notice):
    """What the reader said, told apart from what it said of the training file."""

    @property
    def code(self) -> str:
        return f"test_{super().code}"

    @property
    def message(self) -> str:
        return str(Message("test_file", notice=self.finding))


def model_for_testing(result: Result) -> SavedModel:
    """It also knows how every other column was read or made, which a saved one does not."""
    prepared = result.study.prepared
    model = SavedModel.of(result)
    return replace(model, readings=prepared.readings, preparation=prepared.preparation)


def score_file(result: Result, source: Table) -> Work[tuple[Predictions, ExternalTest, Notices]]:
    """`source` was read by `model_for_testing`. It is prepared and filtered as the study was."""
    yield _SCORING
    study, model = result.study, model_for_testing(result)
    weights = [study.table[study.weight_column].name] if study.weight_column else []
    weighed = [name for name in weights if not _lacking(model, source, name)]
    groups = [name for name in study.kept_together if not _lacking(model, source, name)]
    named = study.settings.survey_strata
    strata = [study.table[named].name] if named and not _lacking(model, source, named) else []
    needed = (*model.pipeline.features.needed, *model.outcome_columns, *weighed)
    on_reading = check_columns(model, source, model.preparation.sources(needed, filtered=True))
    prepared = yield from replay(model, source, (*needed, *groups, *strata), filtered=True)
    if prepared.kept is not None and not prepared.kept.any():
        raise Refusal(Message("test_no_rows", expression=model.preparation.filter))
    table = prepared.table
    by_row = read_counts(table, table[weighed[0]], "weights") if weighed else np.ones(table.n_rows)
    rows, labels, sample_weight = _known_cases(study, table, by_row)
    scored, places = np.unique(rows, return_inverse=True)
    encoded = encode(model.pipeline.features, table, scored)
    probabilities = probabilities_for(model, encoded, table.row_numbers[scored])
    predictions = Predictions(probabilities[places], labels, sample_weight)
    yield _SCORING
    in_source = prepared.in_source(scored)
    fitted = count_fitted_rows(study, source, in_source)
    filled = int(guessed_rows(model, encoded).sum())
    notices: Notices = (
        *_filter_notices(prepared),
        *_row_notices(study, table, len(scored), fitted),
        *_guessed(remarks_on(model, prepared, encoded, in_source)),
        *(_TestFileNotice(x.finding, x.columns) for x in (*on_reading, *prepared.notices)),
    )
    if weights and not weighed:
        absent = _lacking(model, source, weights[0])[0]
        notices += (Notice(Message("test_unweighted", column=absent), (absent,)),)
    sampling = by_row if study.survey and weighed else None
    predictions = _as_sampled(predictions, study.unit_codes(table, groups, rows), rows, sampling)
    if strata and predictions.units is not None and study.settings.group is None:
        predictions = replace(predictions, strata=table[strata[0]].categories.codes[rows])
    new = WeightedRows(table, rows, predictions.sample_weight)
    drift = find_drift(model.pipeline.features, new, WeightedRows.of(study))
    test = ExternalTest(len(scored), fitted, filled, drift)
    return predictions, test, notices


def _lacking(model: SavedModel, source: Table, name: str) -> list[str]:
    return [each for each in model.preparation.sources([name]) if source.find(each) is None]


def _known_cases(study: Study, table: Table, by_row: Vector) -> tuple[Indices, Indices, Vector]:
    outcome = study.outcome
    if outcome.trials:
        check_trials(table, table[outcome.column], table[outcome.trials])
    rows: Indices = np.flatnonzero(by_row > 0)
    rows, labels, sample_weight = outcome.cases(table, rows, by_row[rows])
    known = labels >= 0
    if not known.any():
        raise Refusal(Message("test_no_outcomes", classes=outcome.classes, column=outcome.column))
    return rows[known], labels[known], sample_weight[known]


def _as_sampled(
    scored: Predictions, codes: list[Indices], rows: Indices, sampling: Vector | None
) -> Predictions:
    """Sampling weights and groups count as the study's do, where the table has those columns."""
    if sampling is not None:
        counts = scored.sample_weight / sampling[rows]
        scaled = scored.sample_weight * (counts.sum() / scored.sample_weight.sum())
        scored = replace(scored, sample_weight=scaled, counts=counts)
    dependent = codes or sampling is not None
    return replace(scored, units=linked_groups(rows, codes)) if dependent else scored


def _filter_notices(prepared: Prepared) -> Iterator[Notice]:
    kept, n = prepared.table.n_rows, prepared.source.n_rows
    if kept < n:
        yield Notice(Message("test_rows_filtered", kept=kept, n=n))


def _row_notices(study: Study, table: Table, scored: int, fitted: int) -> Iterator[Notice]:
    if fitted:
        share = "all" if fitted == scored else "some"
        yield Notice(Message(f"test_rows_seen.{share}", seen=fitted, n=scored))
    if lost := table.n_rows - scored:
        outcome = study.outcome.column
        yield Notice(Message("test_rows_dropped", n=lost, column=outcome), (outcome,))


def _guessed(remarks: Sequence[Remark]) -> Iterator[Notice]:
    commonest = sorted(remarks, key=lambda x: (x.rows.sum(), x.text), reverse=True)[:_MOST_REMARKS]
    said = [Message("remark.rows", n=int(x.rows.sum()), remark=x.message) for x in commonest]
    if more := len(remarks) - len(said):
        said.append(Message("remark.more", n=more))
    if said:
        yield Notice(Message("test_rows_guessed", *said))
