"""Validates each new result, and shows the scores."""

from lrweb.analysis.inference.result import Result
from lrweb.analysis.validation.optimism import shrinking
from lrweb.analysis.validation.validate import Validation
from lrweb.app.classify.history.state import State
from lrweb.app.classify.results.curves import CurveTabs
from lrweb.app.classify.results.panel import REMEDY
from lrweb.app.classify.results.recalibrating import RecalibrationOffer
from lrweb.app.classify.validation.decisions import Decisions
from lrweb.app.classify.validation.method import FORGET_TEST, Method
from lrweb.app.classify.validation.what_if import what_if_folds
from lrweb.app.kit.elements import (
    button,
    buttons,
    figures,
    flow,
    hint,
    interrupted,
    refusal_callout,
)
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.kit.tables import Tables
from lrweb.core.metrics.optimism import Optimism
from lrweb.markup import Content, tag
from lrweb.notices import Refusal, Unanswered
from lrweb.report.designs.matched import concordance_note, concordance_score
from lrweb.report.metrics import further_tables, leading_scores, source_notes
from lrweb.report.prediction.optimism import corrected_scores, optimism_note
from lrweb.wording import paragraph, say

TEST_QUESTION = "test-question"
_JOB = "classify.validate"


class ValidationPanel(Part):
    def __init__(self, state: State) -> None:
        self._state = state
        self._method = Method(state)
        self._scores = Html()
        self._curves = CurveTabs(state.page, "classify.curves")
        self._offer = RecalibrationOffer(state, "classify.validation")
        self._details = box(Decisions(state), self._curves, classes="pair")
        folds = box(*what_if_folds(state), self._method, classes="folds")
        self._tables = Tables(state.page, "classify.beside-scores")
        parts = self._scores, self._offer, self._details, self._tables, folds
        self.layout = box(*parts, classes="stack validation")
        state.page.on_action(_JOB, lambda _: self._start())
        # The chooser lies a screen or more below the place where a question would stand.
        state.param.watch(lambda _: state.page.reveal(TEST_QUESTION), "test_file")
        self._details.visible = False
        state.follow(self._start, "result", "test_file")
        state.follow(self._draw, "validation", "threshold")

    def _start(self) -> None:
        state = self._state
        state.runner.cancel(_JOB)
        state.param.update(validation=None, unscored=None)
        self._offer.show(None)
        # Dimmed, not removed, so that the page does not jump while new scores are on their way.
        self._mark_waiting(state.result is not None)
        if state.result is not None:
            if not self._details.visible:
                self._scores.write(hint(say("Trying the model on rows that it has not seen…")))
            work = self._method.validating()
            state.runner.start(_JOB, work, self._done, self._stopped, explains=True, derived=True)

    def _done(self, validation: Validation) -> None:
        self._state.validation = validation
        self._offer.show(validation, None if validation.holdout else self._state.test_file)

    def _stopped(self, refusal: Refusal | None) -> None:
        self._state.unscored = refusal
        self._mark_waiting(False)
        self._details.visible = False
        self._tables.write([])
        if isinstance(refusal, Unanswered):
            instead = button(say("Do without the test file"), FORGET_TEST, kind="quiet small")
            opening = tag("p", say("The test file leaves something open."))
            asked = self._method.test.explain(refusal)
            self._scores.write(flow(opening, asked, buttons(instead), data_place=TEST_QUESTION))
        elif refusal:
            again = button(say("Check it now"), _JOB, kind="small")
            self._scores.write(refusal_callout(str(refusal), again))
        else:
            cancelled = say("The check was cancelled, so there are no scores for this model.")
            self._scores.write(interrupted(cancelled, say("Check it now"), _JOB))

    def _draw(self) -> None:
        result, validation = self._state.result, self._state.validation
        if result is None or validation is None:
            return
        threshold = self._state.settings.threshold
        self._mark_waiting(False)
        self._details.visible = bool(validation.folds)
        if validation.folds:
            self._curves.show(validation, result.study.outcome.order, threshold)
        self._tables.write([] if validation.corrected else further_tables(validation))
        if validation.corrected:
            self._scores.write(_corrected(result, validation.corrected, validation.method))
        elif validation.folds:
            self._scores.write(_summary(validation, threshold))
        elif validation.within_sets:
            scores = figures([concordance_score(validation.within_sets)], "scores")
            self._scores.write(flow(scores, hint(concordance_note(validation.within_sets))))
        else:
            self._scores.write(hint(validation.notices[-1].message))

    def _mark_waiting(self, waiting: bool) -> None:
        self._scores.css_classes = self._tables.layout.css_classes = ["waiting"] * waiting
        self._details.css_classes = ["pair", *["waiting"] * waiting]


def _corrected(result: Result, optimism: Optimism, method: str) -> Content:
    rest = say("What follows is from {method}.", method=method)
    offer = shrinking(result, optimism)
    return flow(
        figures(corrected_scores(optimism), "scores"),
        hint(paragraph(optimism_note(optimism), rest)),
        buttons(button(offer.label, REMEDY, offer.link, "small")) if offer else None,
    )


def _summary(validation: Validation, threshold: float) -> Content:
    scores = figures(leading_scores(validation, threshold), "scores")
    ranges = validation.family.has_threshold and say("Ranges are 95% intervals.")
    return flow(scores, hint(paragraph(*source_notes(validation), ranges)))
