"""Scores a second file or, without one, the rows that were fitted."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from lrweb.analysis.contributions import typical_case
from lrweb.analysis.prediction import Prediction, predict
from lrweb.analysis.saved.model import SavedModel
from lrweb.app.classify.data.second_file import SecondFile
from lrweb.app.classify.history.state import State
from lrweb.app.classify.predict.known_outcomes import KnownOutcomes
from lrweb.app.kit.elements import (
    bullets,
    button,
    buttons,
    checkbox,
    file_button,
    flow,
    hint,
    interrupted,
    notice_list,
    scrolling,
)
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.page import Action
from lrweb.core.work import Work
from lrweb.export.reasons import reason_columns
from lrweb.markup import Content, tag
from lrweb.notices import Message, Refusal
from lrweb.report.text_table import TextTable
from lrweb.translation import Plural
from lrweb.wording import MISSING, fixed, say

_SCORE, _DOWNLOAD, _FORGET = "classify.predict", "classify.predictions", "classify.forget-file"
_REASONS = "classify.reasons"
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _MOST_REMARKS = 5, 4, 5


class FileScorer(Part):
    def __init__(self, state: State) -> None:
        self._state = state
        self._source = SecondFile(state, "predict", say("How the new rows were read"))
        self._prediction: Prediction | None = None
        self._problem: Refusal | None = None
        self._with_reasons = False
        self._pane = Html()
        self._known = KnownOutcomes(state, self._source)
        self.layout = box(self._pane, self._source, self._known)
        state.page.on_action(_FORGET, lambda _: self._source.choose(None))
        state.page.on_action(_SCORE, lambda _: self._score())
        state.page.on_action(_DOWNLOAD, self._download)
        state.page.on_action(_REASONS, self._ask_for_reasons)
        state.page.keep(_REASONS, self, "_with_reasons", then=self._score)
        state.param.watch(self._follow_model, "model")
        state.follow(self._score, "predict_file")

    def _follow_model(self, event: Any) -> None:
        old, new = event.old, event.new
        if self._prediction and old and new and old.pipeline is new.pipeline:
            self._prediction = replace(self._prediction, threshold=new.threshold)
            self._draw()
        else:
            self._score()

    def _ask_for_reasons(self, action: Action) -> None:
        self._with_reasons = action.value == "true"
        self._score()

    def _has_reasons(self) -> bool:
        model = self._state.model
        return model is not None and (not model.pipeline.is_typed or bool(typical_case(model)))

    def _score(self) -> None:
        state = self._state
        for job in (_SCORE, _DOWNLOAD):
            state.runner.cancel(job)
        self._prediction, self._problem = None, None
        self._known.score(None)
        if self._source.file and state.model:
            scoring = self._scoring(state.model)
            state.runner.start(
                _SCORE, scoring, self._done, self._stopped, explains=True, derived=True
            )
        self._draw()

    def _scoring(self, model: SavedModel) -> Work[Prediction]:
        table = yield from self._source.reading(model)
        return (yield from predict(model, table, self._with_reasons and self._has_reasons()))

    def _done(self, prediction: Prediction) -> None:
        self._prediction = prediction
        self._known.score(prediction.table)
        self._draw()

    def _stopped(self, refusal: Refusal | None) -> None:
        self._problem = refusal
        self._draw()

    def _download(self, action: Action) -> None:
        if self._state.model and (self._prediction if self._source.file else self._state.result):
            self._state.runner.start(_DOWNLOAD, self._downloading(action.key))

    def _downloading(self, form: str) -> Work[None]:
        from lrweb.export.predictions import predictions_csv

        state, model, prediction = self._state, self._state.model, self._prediction
        if prediction is None:
            table = yield from model.reread(state.result.study.source)
            prediction = yield from predict(model, table, self._with_reasons)
        name = f"{PurePath((self._source.file or state.file).name).stem}-predictions"
        if form == "xlsx":
            from lrweb.export.sheets import predictions_sheet
            from lrweb.export.workbook import MEDIA_TYPE, workbook

            content = yield from workbook([predictions_sheet(prediction)])
            state.page.download(f"{name}.xlsx", content, MEDIA_TYPE)
        else:
            content = yield from predictions_csv(prediction, form == "semicolons")
            state.page.download(f"{name}.csv", content, "text/csv")

    def _draw(self) -> None:
        file, ready = self._source.file, self._prediction is not None
        own_rows = file is None and self._state.settings.model is None
        choose, download = say("Choose a file to predict"), say("Download predictions")
        about = say("Predictions for Excel, as .xlsx")
        excel = button(".xlsx", _DOWNLOAD, "xlsx", "quiet small", aria_label=about, title=about)
        choices = buttons(
            file_button(choose, say("File to predict"), "predict", "" if file else "primary"),
            self._reasons() if (own_rows or file) and self._has_reasons() else None,
            button(download, _DOWNLOAD, kind="primary" * ready, disabled=not (own_rows or ready)),
            excel if own_rows or ready else None,
            self._semicolons(own_rows),
            button(say("Remove {name}", name=file.name), _FORGET, kind="quiet") if file else None,
        )
        self._pane.write(flow(choices, self._status(own_rows), data_file="predict"))

    def _reasons(self) -> Content:
        about = say("With reasons: the three inputs that move each row's odds most")
        return checkbox(
            say("With reasons"), self._with_reasons, _REASONS, aria_label=about, title=about
        )

    def _semicolons(self, own_rows: bool) -> Content:
        """For a file from an Excel that would open comma-separated text in a single column."""
        table = self._state.table if own_rows else self._prediction and self._prediction.table
        if table and (table.layout.separator == "semicolon" or table.layout.decimal == "comma"):
            return button(say("With semicolons, for Excel"), _DOWNLOAD, "semicolons", "quiet")
        return None

    def _status(self, own_rows: bool) -> Content:
        if self._problem:
            return self._source.explain(self._problem)
        if self._prediction:
            return _preview(self._prediction, self._source.answer)
        if self._source.file and self._state.model and not self._state.runner.running(_SCORE):
            return interrupted(say("Cancelled."), say("Predict now"), _SCORE)
        if self._source.file:
            return hint(say("Predicting…"))
        if own_rows:
            return hint(say("Predict your own rows, or those of a file."))
        return hint(say("A new file needs the same column names, in any order."))


def _preview(prediction: Prediction, remedy: str) -> Content:
    table, classes = prediction.table, prediction.classes
    called = np.bincount(prediction.called[prediction.answered], minlength=len(classes))
    listed = prediction.family.listed(called.astype(float))
    tally = [say("{n:count} as {name:q}", n=called[at], name=classes[at]) for at in listed]
    if unanswered := int((~prediction.answered).sum()):
        tally.append(say("{n:count} without an answer", n=unanswered))
    remarks = sorted(prediction.remarks, key=lambda remark: -remark.rows.sum())[:_MOST_REMARKS]
    guesses = [str(Message("remark.rows", n=each.rows.sum(), remark=each.text)) for each in remarks]
    said = tag("p", say("The download has a note on each row that needed a guess."))
    rows = Plural("{n:count} row predicted: {each:list}.", "{n:count} rows predicted: {each:list}.")
    return [
        tag("p", say(rows, n=table.n_rows, each=tally)),
        scrolling(say("The first predictions"), _first_rows(prediction).html(caption=False)),
        tag("div", said, bullets(guesses), class_="hint") if guesses else None,
        notice_list(prediction.notices, remedy, "note"),
    ]


def _first_rows(prediction: Prediction) -> TextTable:
    table, classes = prediction.table, prediction.classes
    names, head = table.names[:_PREVIEW_COLUMNS], slice(_PREVIEW_ROWS)
    first = prediction.probabilities[head]
    called, labels = prediction.called[head], (*classes, MISSING)
    shown, heading = first.max(axis=1), say("Its probability")
    if prediction.family.has_threshold:
        shown, heading = first[:, 1], say("Probability of {name:q}", name=classes[1])
    rows = [
        [*cells[: len(names)], labels[code], fixed(probability)]
        for cells, code, probability in zip(table.cells(head), called, shown, strict=True)
    ]
    header = [*names, say("Predicted"), heading]
    if prediction.reasons:
        header.append(say("Main reason"))
        main = reason_columns(prediction.reasons, head)[0]
        rows = [[*row, reason] for row, reason in zip(rows, main, strict=True)]
    return TextTable(say("The first predictions"), header, rows, labels=len(names) + 1)
