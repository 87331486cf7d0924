"""What `lrweb.validate` gives."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import model_link
from lrweb.analysis.validation.validate import Validation
from lrweb.markup import Content, tag
from lrweb.notebook.carrying import result_fragment
from lrweb.notebook.fits import Fitted
from lrweb.notebook.showing import (
    Drawings,
    Place,
    Presented,
    folded,
    notices_html,
    ready,
    refuse_to_overwrite,
    tables_html,
    write_beside,
)
from lrweb.notebook.tables import Columns, Record, from_records, tables_in
from lrweb.report.metrics import score_tables
from lrweb.report.prediction.new_rows import new_rows_text
from lrweb.report.terminal import text_block
from lrweb.report.text_table import TextTable
from lrweb.report.validation import headline
from lrweb.wording import fixed, say

_SHOWN = ("roc", "calibration")
_NO_SCORES = ("threshold", "folds", "separated_folds")


class Validated(Presented, Validation):
    """Scores on rows that the model has not seen."""

    model: Fitted | SavedModel
    threshold: float
    library: str | None

    @classmethod
    def of(
        cls,
        validation: Validation,
        model: Fitted | SavedModel,
        threshold: float,
        library: str | None,
        file_name: str = "",
    ) -> "Validated":
        about = {"threshold": threshold, "library": library, "file_name": file_name}
        return cls._around(validation, model=model, **about)

    def to_dict(self, threshold: float | None = None) -> dict[str, object] | None:
        return super().to_dict(self.threshold if threshold is None else threshold)

    def report(self, path: Place) -> None:
        """Write the report, with these scores. A folder also gets each figure."""
        from lrweb.report.document import report_outputs, validation_files

        if isinstance(self.model, Fitted):
            refuse_to_overwrite(self.file_name, [path])
            return self.model._report(path, self, None, self.threshold)
        files = validation_files(self.model, self, Path(self.file_name).name)
        return write_beside(self.file_name, report_outputs(files, path))

    def _title(self) -> str:
        title = say("Validation of a model of {column}", column=self.model.pipeline.outcome.column)
        if not self.folds:
            return title
        auc = fixed(self.metrics(self.threshold).auc)
        return say("{title}: AUC {auc}, from {method}", title=title, auc=auc, method=self.method)

    def _printed(self) -> list[TextTable]:
        return score_tables(self.model.pipeline.outcome, self, self.threshold)

    def _headline(self) -> list[str]:
        return [*filter(None, [headline(self, self.threshold)])]

    def _text(self) -> str:
        if isinstance(self.model, SavedModel):
            return new_rows_text(self.model, self)
        return text_block(self._headline(), self.notices, self._printed()) + "\n"

    def _html(self, figures: Content) -> Content:
        tables = self._printed()
        return [
            [tag("p", each) for each in self._headline()],
            notices_html(self.notices),
            tables_html(tables[:1]),
            figures,
            folded(say("More scores"), tables_html(tables[1:])),
        ]

    def _drawings(self) -> Drawings:
        from lrweb.report.document import held_out_figures

        return held_out_figures(self.model.pipeline.outcome, self, self.threshold)

    def _shown_drawings(self) -> Drawings:
        return [each for each in self._drawings() if each.name in _SHOWN]

    def _library(self) -> str | None:
        return self.library

    def _fragment(self, rows: bool) -> str:
        model = self.model
        if isinstance(model, SavedModel):
            return model_link(model)
        return result_fragment(model, rows, self.threshold)

    def _tables(self) -> dict[str, Callable[[], Columns]]:
        values: dict[str, Any] = self.to_dict() or {}
        tables = {"scores": from_records(_scores(values))}
        if confusion := values.pop("confusion", None):
            calls = ({"truth": truth, "called": row} for truth, row in confusion.items())
            tables["confusion"] = from_records(calls)
        if decisions := values.pop("decisions", None):
            tables["decisions"] = from_records(_scores(decisions))
        if aucs := values.get("auc_by_fold"):
            tables["folds"] = {"fold": list(range(1, len(aucs) + 1)), "auc": aucs}
        if self.bootstrap:
            tables["bootstrap"] = from_records(_scores(self.bootstrap.to_dict()))
        values["drift"] = list(values.get("drift") or ())
        tables |= (each for name in values for each in tables_in(name, values[name]))
        return ready((name, columns) for name, columns in tables.items() if columns)


def _scores(values: Record) -> Iterator[Record]:
    for name, value in values.items():
        if isinstance(value, dict) and "value" in value:
            yield {"score": name, **value}
        elif isinstance(value, float) and name not in _NO_SCORES:
            yield {"score": name, "value": value, "interval": values.get(f"{name}_interval")}
