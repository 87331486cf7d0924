"""A model on a new table whose outcomes are known. It needs none of the rows that were fitted."""

from collections.abc import Iterator

from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.study.study import Study
from lrweb.analysis.validation.external import ExternalTest, score_file
from lrweb.analysis.validation.validate import Validation, calibration_notices
from lrweb.core.work import Work
from lrweb.data.table import Table
from lrweb.notices import Message, Notice


def has_outcomes(model: SavedModel, table: Table) -> bool:
    """Whether the columns that the outcome is made of are there, and not wholly blank."""
    sources = model.preparation.sources(model.outcome_columns)
    if any(table.find(name) is None for name in sources):
        return False
    own = [name for name in sources if name not in model.sources] or sources
    return not all(table[name].blank.all() for name in own)


def validate_model(model: SavedModel, table: Table, study: Study | None = None) -> Work[Validation]:
    """`table` is one that the model has read. With its `study`, fitted rows are recognised."""
    scored, test, notices = yield from score_file(model, table, study)
    pipeline = model.pipeline
    validation = Validation(
        pipeline.outcome.classes, pipeline.family, (scored,), notices, test=test
    )
    miscalibrated = yield from calibration_notices(validation)
    return validation.noting(*_history(model, test), *miscalibrated)


def _history(model: SavedModel, test: ExternalTest) -> Iterator[Notice]:
    if test.recalibrated_on_these_rows:
        yield Notice(Message("test_rows_recalibrated"))
    elif model.recalibration:
        yield Notice(Message("model_recalibrated", n=model.recalibration.cases))
