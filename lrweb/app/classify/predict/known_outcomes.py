"""The scores of a file to predict that also has the outcome."""

from pathlib import PurePath

import panel as pn

from lrweb.analysis.complete import scores_json
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.validation.external import model_for_testing
from lrweb.analysis.validation.new_rows import has_outcomes, validate_model
from lrweb.analysis.validation.validate import Validation
from lrweb.app.classify.data.second_file import SecondFile
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.curves import CurveTabs
from lrweb.app.classify.results.recalibrating import RecalibrationOffer
from lrweb.app.kit.elements import button, buttons, figures, flow, hint, interrupted, notice_list
from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.kit.tables import Tables
from lrweb.app.page import Action
from lrweb.core.work import Work
from lrweb.data.table import Table
from lrweb.markup import tag
from lrweb.notices import Refusal, Unanswered
from lrweb.report.metrics import leading_scores, score_tables, source_notes
from lrweb.report.validation import headline
from lrweb.wording import paragraph, say

_KEY = "classify.known"
_DOWNLOAD = f"{_KEY}.download"


class KnownOutcomes(Part):
    """Hidden until `score` is given a table with outcomes."""

    def __init__(self, state: State, source: SecondFile) -> None:
        self._state, self._source = state, source
        self._table: Table | None = None
        self._validation: Validation | None = None
        self._words, self._offer = Html(), RecalibrationOffer(state, _KEY)
        self._tables = Tables(state.page, _KEY)
        self._curves: CurveTabs | None = None
        self._fold = Disclosure(state.page, _KEY, say("Curves and all scores"), self._details)
        self._fold.summary = say("Calibration, decisions, drift, and a report")
        self.layout = box(self._words, self._offer, self._fold)
        state.page.on_action(_KEY, lambda _: self.score(self._table))
        state.page.on_action(_DOWNLOAD, self._download)
        self._fold.param.watch(lambda _: self._draw(), "opened")
        state.follow(self._draw, "threshold")
        self.score(None)

    def score(self, table: Table | None) -> None:
        """`table` is one that the state's model has read."""
        state, model = self._state, self._state.model
        state.runner.cancel(_KEY)
        self._table, self._validation = table, None
        self._offer.show(None)
        self.layout.visible = self._fold.layout.visible = False
        if table is not None and has_outcomes(model, table):
            self.layout.visible = True
            self._words.write(hint(say("Comparing the predictions with the file's outcomes…")))
            work = self._scoring(model, table)
            state.runner.start(_KEY, work, self._done, self._stopped, explains=True, derived=True)

    def _scoring(self, model: SavedModel, table: Table) -> Work[Validation]:
        if (result := self._state.result) is None:
            return (yield from validate_model(model, table))
        model = model_for_testing(result)
        return (yield from validate_model(model, (yield from model.reread(table)), result.study))

    def _done(self, validation: Validation) -> None:
        self._validation, self._fold.layout.visible = validation, True
        self._offer.show(validation, self._state.predict_file)
        self._draw()

    def _stopped(self, refusal: Refusal | None) -> None:
        opening = say("The predictions were not compared with the file's outcomes.")
        if isinstance(refusal, Unanswered):
            self._words.write(flow(tag("p", opening), self._source.explain(refusal)))
        elif refusal:
            self._words.write(hint(paragraph(opening, refusal)))
        else:
            self._words.write(interrupted(opening, say("Compare them now"), _KEY))

    def _details(self) -> pn.Column:
        self._curves = CurveTabs(self._state.page, f"{_KEY}.curves")
        report = button(say("Download validation report"), _DOWNLOAD, "html", "small")
        scores = button(say("Download scores"), _DOWNLOAD, "json", "small")
        return box(Html(buttons(report, scores)), box(self._curves, self._tables, classes="pair"))

    def _draw(self) -> None:
        if (validation := self._validation) is None or (model := self._state.model) is None:
            return
        outcome, threshold = model.pipeline.outcome, self._state.settings.threshold
        scores = figures(leading_scores(validation, threshold), "scores")
        # The predictions above have told of the guesses.
        notices = [each for each in validation.notices if each.code != "test_rows_guessed"]
        words = (
            tag("h3", say("Against the outcomes in this file")),
            tag("p", headline(validation, threshold)),
            flow(scores, hint(paragraph(*source_notes(validation)))),
            notice_list(notices, self._source.answer),
        )
        self._words.write(flow(words))
        if self._curves and self._fold.opened:
            self._curves.show(validation, outcome.order, threshold)
            self._tables.write(score_tables(outcome, validation, threshold))

    def _download(self, action: Action) -> None:
        from lrweb.report.document import REPORT, validation_files

        state, validation, file = self._state, self._validation, self._source.file
        if validation is None or file is None:
            return
        if action.key == "html":
            text, media = validation_files(state.model, validation, file.name)[REPORT], "text/html"
        else:
            text, media = scores_json(validation, state.model.threshold), "application/json"
        name = f"{PurePath(file.name).stem}-validation.{action.key}"
        state.page.download(name, text.encode(), media)
