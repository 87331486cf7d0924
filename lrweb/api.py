"""What `import lrweb` offers. The page runs the same work step by step; here it runs to its end."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from lrweb.analysis import prediction
from lrweb.analysis.fitting.tuning import coefficient_path
from lrweb.analysis.inference.fit import fit as fit
from lrweb.analysis.inference.result import Result
from lrweb.analysis.saved import loading
from lrweb.analysis.saved.analysis_file import reading_analysis
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.recalibration import recalibrated
from lrweb.analysis.saved.writing import model_json
from lrweb.analysis.typed.building import typed_model as typed_model
from lrweb.analysis.validation import validate as validation
from lrweb.analysis.validation.external import model_for_testing, score_file
from lrweb.analysis.validation.new_rows import validate_model
from lrweb.core.arrays import Matrix
from lrweb.core.work import finish
from lrweb.data.io.reading import check_named_columns
from lrweb.data.io.reading import read_table as read_table
from lrweb.data.io.reading import table_from_columns as table_from_columns
from lrweb.data.io.source import read_file
from lrweb.data.table import Table
from lrweb.files import write_file, write_files
from lrweb.link import write_pairs
from lrweb.notices import Message
from lrweb.notices import Refusal as Refusal
from lrweb.notices import Unanswered as Unanswered
from lrweb.settings.classify import Settings as Settings
from lrweb.settings.reading import ReadingSettings
from lrweb.wording import say

if TYPE_CHECKING:
    from lrweb.report.further.base import Findings

Rows: TypeAlias = Table | str | os.PathLike[str] | bytes
"""A table, or a file by its path or its bytes."""


def validate(
    result: Result | SavedModel, test: Rows | None = None, settings: str = ""
) -> validation.Validation:
    """Cross-validate the whole analysis or, given rows with outcomes, score the model on them.

    `settings` corrects how those rows are read, as a piece of a link: `sheet=May`.
    """
    if isinstance(result, SavedModel):
        if test is None:
            raise Refusal(say("A saved model holds no rows. Give it some with known outcomes."))
        return finish(validate_model(result, _as_model_reads(result, test, settings)))
    table = None if test is None else _as_model_reads(model_for_testing(result), test, settings)
    return finish(validation.validate(result, table))


def recalibrate(
    model: Result | SavedModel, rows: Rows, settings: str = "", slope: bool = False
) -> SavedModel:
    """A new model whose intercept, and with `slope` its slope too, suit these rows' outcomes."""
    reader = model_for_testing(model) if isinstance(model, Result) else model
    scored, *_ = finish(score_file(reader, _as_model_reads(reader, rows, settings)))
    return recalibrated(SavedModel.of(model) if isinstance(model, Result) else model, scored, slope)


def further(
    result: Result | SavedModel, name: str, pinned: Result | None = None, **choices: str | list[str]
) -> "Findings":
    """One further analysis. Print it, or call `to_dict`. `compare` needs the `pinned` model."""
    from lrweb.report.further.base import Subject
    from lrweb.report.further.catalogue import FURTHER, examine, examine_model

    if name == "all":
        raise Refusal(say("Name one analysis: {names:names_or30}.", names=FURTHER))
    key, _, link = name.partition(":")
    lists = {k: v if isinstance(v, list | tuple) else [v] for k, v in choices.items()}
    link = "&".join(filter(None, [link, write_pairs((k, str(v)) for k in lists for v in lists[k])]))
    if isinstance(result, SavedModel):
        return next(iter(finish(examine_model([f"{key}:{link}"], result)).values()))
    scores = validate(result) if key in FURTHER and "validation" in FURTHER[key].follows else None
    subject = Subject(result, result.study.settings, scores, pinned)
    (findings,) = finish(examine([f"{key}:{link}"], subject)).values()
    return findings


def save_report(
    result: Result | SavedModel,
    path: str | os.PathLike[str],
    further: Sequence[str] | str = (),
    validation: validation.Validation | None = None,
    pinned: Result | None = None,
    file_name: str = "",
) -> None:
    """The report, with these further analyses. A `path` that is a folder also gets each figure."""
    from lrweb.report.document import report_files, report_outputs, validation_files
    from lrweb.report.further.base import Subject
    from lrweb.report.further.catalogue import examine

    scores = validation or validate(result)
    if isinstance(result, SavedModel):
        if further:
            raise Refusal(say("A saved model's report holds its validation alone."))
        write_files(report_outputs(validation_files(result, scores, file_name), path))
        return
    settings = result.study.settings
    requests = [further] if isinstance(further, str) else further
    found = finish(examine(requests, Subject(result, settings, scores, pinned)))
    files = finish(report_files(result, scores, settings.threshold, file_name, found))
    write_files(report_outputs(files, path))


def path(result: Result, strengths: Sequence[float]) -> Matrix:
    """The coefficients at each penalty strength: strengths x linear predictors x terms.

    Two classes have one predictor. The fit's own `l1_ratio` and `standardize` apply.
    """
    trained, lambdas = result.trained, np.array(strengths, dtype=float)
    if not (lambdas.size and np.isfinite(lambdas).all() and (lambdas > 0).all()):
        raise Refusal(Message("path.no_strengths"))
    if result.imputed:
        raise Refusal(Message("conflict.impute_errors"))
    # Each fit starts from the one before, which is quickest from the strongest penalty down.
    order = np.argsort(-lambdas)
    terms = np.union1d(trained.terms, trained.aliased)
    fitted = finish(coefficient_path(trained.sample, result.study.settings, terms, lambdas[order]))
    return fitted[np.argsort(order)]


def predict(
    model: Result | SavedModel, table: Rows, settings: str = "", reasons: bool = False
) -> prediction.Prediction:
    """Score every raw row. Columns are found by name, and read and prepared as the model's were.

    `settings` is a piece of a link, for these rows alone: `sheet=May&threshold=0.3`.
    """
    if isinstance(model, Result):
        # The study's own table has been prepared once already.
        table = model.study.source if table is model.study.table else table
        model = SavedModel.of(model)
    table = _as_model_reads(model, table, settings)
    return finish(prediction.predict(with_threshold(model, settings), table, reasons))


def with_threshold(model: SavedModel, settings: str) -> SavedModel:
    threshold = ReadingSettings().changes_in(settings).get("threshold", model.threshold)
    return replace(model, threshold=threshold)


def save_model(result: Result | SavedModel, path: str | os.PathLike[str]) -> None:
    model = SavedModel.of(result) if isinstance(result, Result) else result
    write_file(path, model_json(model).encode())


def load_model(source: str | os.PathLike[str]) -> SavedModel:
    """From the path of a model file, or from a link that carries a model."""
    if isinstance(source, str) and loading.carries_a_model(source):
        return loading.load_linked_model(source)
    return loading.load_model(read_file(source))


def load_analysis(path: str | os.PathLike[str]) -> tuple[Table, Settings]:
    """The table and the settings in a file that Save analysis made, as `fit` takes them."""
    saved = finish(reading_analysis(read_file(path)))
    return read_table(saved.content, saved.settings), saved.settings


def _as_model_reads(model: SavedModel, rows: Rows, link: str) -> Table:
    own = ReadingSettings(**(rows.read_with if isinstance(rows, Table) else {}))
    settings = own.replace(**own.changes_in(link))
    if isinstance(rows, Table):
        table = finish(model.reread(rows, settings))
    else:
        table = finish(model.read(rows if isinstance(rows, bytes) else read_file(rows), settings))
    check_named_columns(table, ReadingSettings.from_link(link))
    return table
