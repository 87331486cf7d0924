"""A result's exports, by the ending of the file's name."""

from collections.abc import Callable

from lrweb.analysis.complete import results_json
from lrweb.analysis.effects.risks import risk_fields
from lrweb.analysis.inference.result import Result
from lrweb.analysis.prediction import Prediction, predict
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.validation.validate import Validation
from lrweb.core.work import finish
from lrweb.export.predictions import predictions_csv
from lrweb.export.scripts.python import python_script
from lrweb.export.scripts.r import r_script
from lrweb.export.sheets import predictions_sheet, result_sheets
from lrweb.export.sql.query import scoring_query
from lrweb.export.workbook import workbook
from lrweb.notices import Refusal
from lrweb.wording import say

_ENDINGS = (".py", ".R", ".sql", ".csv", ".xlsx", ".json", ".html", ".lrweb")


def exported(
    result: Result, validation: Callable[[], Validation], suffix: str, file_name: str
) -> bytes:
    """`suffix` is in lower case, and `file_name` is what a script reads."""
    if suffix == ".xlsx":
        tables = finish(result_sheets(result, validation(), result.study.settings.threshold))
        if not result.family.has_probabilities:
            return finish(workbook(tables))
        return finish(workbook([predictions_sheet(_own_rows(result)), *tables]))
    if suffix == ".csv":
        return finish(predictions_csv(_own_rows(result)))
    if suffix == ".sql":
        return scoring_query(SavedModel.of(result)).encode()
    if suffix == ".json":
        return results_json(result, validation(), **finish(risk_fields(result))).encode()
    if suffix in (".py", ".r"):
        return (python_script if suffix == ".py" else r_script)(result, file_name).encode()
    raise Refusal(say("The name must end in {x:list_or8}.", x=_ENDINGS))


def _own_rows(result: Result) -> Prediction:
    model = SavedModel.of(result)
    return finish(predict(model, finish(model.reread(result.study.source))))
