"""What `lrweb.predict` gives."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from lrweb.analysis.prediction import Prediction
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import model_link
from lrweb.core.work import finish
from lrweb.data.cells.column_reading import ColumnReading
from lrweb.export.predictions import header, predictions_csv
from lrweb.export.reasons import reason_columns
from lrweb.markup import Content, tag
from lrweb.notebook.showing import Place, Presented, notices_html, tables_html, write_beside
from lrweb.notebook.tables import Columns, as_frame, library_of
from lrweb.notices import Refusal
from lrweb.report.terminal import text_block
from lrweb.report.text_table import TextTable
from lrweb.translation import Plural
from lrweb.wording import MISSING, fixed, say

_FIRST_ROWS = 10
_TITLE = Plural(
    "Predictions of {column:q} for {n:count} row", "Predictions of {column:q} for {n:count} rows"
)
_TRUTHS = {"false": False, "true": True}


class Predicted(Presented, Prediction):
    """An answer for each row, in the rows' order."""

    model: SavedModel

    @classmethod
    def of(cls, prediction: Prediction, model: SavedModel, file_name: str) -> "Predicted":
        return cls._around(prediction, model=model, file_name=file_name)

    def export(self, path: Place) -> None:
        """Every row with its own cells and its answer. By the ending: .csv or .xlsx."""
        from lrweb.export.sheets import predictions_sheet
        from lrweb.export.workbook import workbook

        if (suffix := Path(path).suffix.lower()) not in (".csv", ".xlsx"):
            raise Refusal(say("The name must end in {x:list_or}.", x=[".csv", ".xlsx"]))
        work = predictions_csv(self) if suffix == ".csv" else workbook([predictions_sheet(self)])
        write_beside(self.file_name, {Path(path): finish(work)})

    def _answers(self, labels: list[Any], part: slice = slice(None)) -> Columns:
        shares = self.probabilities[part][:, self.family.shown].T
        called = [*labels, None]
        reasons = reason_columns(self.reasons, part) if self.reasons else []
        predicted = [called[code] for code in self.called[part].tolist()]
        names = header(self)[len(self.table.names) :]
        return dict(zip(names, [*shares, predicted, self.notes[part], *reasons], strict=True))

    def _labels(self) -> list[Any]:
        """In the outcome's own type, so that they can be compared with it."""
        if {each.lower() for each in self.classes} == _TRUTHS.keys():
            return [_TRUTHS[each.lower()] for each in self.classes]
        column = self.model.pipeline.outcome.column
        reading = self.model.readings.get(column)
        for step, tree in self.model.preparation.steps:
            if step.name == column and step.role != "levels":
                # The source's reading would take the band "under 50" for the number 50.
                reading = ColumnReading() if tree.kind == "number" else None
        numbers = np.array([*map(reading.number, self.classes)] if reading else [])
        if not (reading and reading.numeric and np.isfinite(numbers).all()):
            return list(self.classes)
        return [int(each) if each.is_integer() else each for each in numbers.tolist()]

    def _tables(self) -> dict[str, Callable[[], Columns]]:
        return {"predictions": lambda: self._answers(self._labels())}

    def _frame(self, make: Callable[[], Columns]) -> Any:
        frame = self.table.frame
        return as_frame(make(), library_of(self.table), frame.index if frame else None)

    def _title(self) -> str:
        return say(_TITLE, column=self.model.pipeline.outcome.column, n=self.table.n_rows)

    def _sentence(self) -> str:
        times = Counter(self.called.tolist())
        calls = (
            say("{label:q} in {n:count}", label=label, n=times[code])
            for code, label in enumerate(self.classes)
        )
        return say("{title}: {calls:list}.", title=self._title(), calls=list(calls))

    def _first_rows(self) -> TextTable:
        def written(cell: Any) -> str:
            return fixed(cell) if isinstance(cell, float) and cell == cell else cell or MISSING

        answers = self._answers(list(self.classes), slice(_FIRST_ROWS))
        words = [name for name, cells in answers.items() if isinstance(cells, list) and any(cells)]
        shares = [name for name, cells in answers.items() if not isinstance(cells, list)]
        columns = (np.where(np.isnan(answers[x]), None, answers[x]).tolist() for x in shares)  # type: ignore[call-overload]
        rows = zip(*map(answers.__getitem__, words), *columns, strict=True)
        cells = [list(map(written, row)) for row in rows]
        return TextTable(say("The first rows"), [*words, *shares], cells, labels=len(words))

    def _text(self) -> str:
        return text_block([self._sentence()], self.notices, [self._first_rows()]) + "\n"

    def _html(self, figures: Content) -> Content:
        first = tables_html([self._first_rows()])
        return [tag("p", self._sentence()), notices_html(self.notices), first]

    def _fragment(self, rows: bool) -> str:
        return model_link(self.model)
