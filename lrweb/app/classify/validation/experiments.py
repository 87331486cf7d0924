"""Folded questions that take many fits to answer, and so are worked out only while open."""

from typing import Any, ClassVar, Generic, TypeVar

import panel as pn

from lrweb.analysis.experiments import (
    LearningCurve,
    PenaltyPath,
    compare_balancing,
    learning_curve,
    penalty_path,
)
from lrweb.analysis.result import Result
from lrweb.analysis.validation import Validation
from lrweb.app.classify.state import State
from lrweb.app.kit.controls import control
from lrweb.app.kit.elements import button, buttons, callout, hint
from lrweb.app.kit.figures import Figure
from lrweb.app.kit.folds import Fold
from lrweb.app.kit.grids import Grids
from lrweb.app.kit.panes import Html, box
from lrweb.core.strength import PathScores
from lrweb.core.work import Work
from lrweb.export.scores import balancing_grid
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.plots.learning_curve import LearningCurvePlot
from lrweb.plots.path import PathCurves, PathPlot
from lrweb.settings.classify import Settings
from lrweb.wording import short

T = TypeVar("T")


class ExperimentFold(pn.viewable.Viewer, Generic[T]):
    key: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._answer: T | None = None
        self._status, self._content = Html(), box()
        body = box(self._status, self._content)
        self._fold = Fold(state.page, self.key, self.title, lambda: body, summary=self.about)
        self._fold.param.watch(self._start, "opened")
        state.param.watch(self._forget, "result")
        state.page.on_action(self.key, self._start)

    def __panel__(self) -> pn.Column:
        return self._fold.layout

    def work(self, result: Result) -> Work[T]:
        raise NotImplementedError

    def build(self) -> list[Any]:
        """Called once, before the first `present`."""
        raise NotImplementedError

    def present(self, answer: T) -> None:
        raise NotImplementedError

    def _forget(self, *_: object) -> None:
        self._answer = None
        self._start()

    def _start(self, *_: object) -> None:
        state = self._state
        state.runner.cancel(self.key)
        if self._answer is not None or not self._fold.opened:
            return
        self._content.css_classes = ["stack", *["waiting"] * (state.result is not None)]
        self._status.write(hint("Working it out…"))
        if state.result is not None:
            state.runner.start(self.key, self.work(state.result), self._done, self._stopped)

    def _done(self, answer: T) -> None:
        self._answer = answer
        if not self._content.objects:
            self._content.objects = self.build()
        self._content.param.update(visible=True, css_classes=["stack"])
        self._status.write()
        self.present(answer)

    def _stopped(self, refusal: Refusal | None) -> None:
        self._content.visible = False
        again = None if refusal else button("Start again", self.key, kind="small")
        self._status.write(callout(tag("p", str(refusal or "Cancelled.")), again))


class LearningFold(ExperimentFold[LearningCurve]):
    key, title, about = "classify.learning", "Would more rows help?", "The learning curve"

    def work(self, result: Result) -> Work[LearningCurve]:
        return learning_curve(result)

    def build(self) -> list[Any]:
        self._figure = Figure("", LearningCurvePlot())
        return [self._figure]

    def present(self, answer: LearningCurve) -> None:
        self._figure.plot.update(answer.sizes, answer.training, answer.held_out)
        self._figure.describe()
        self._status.write(tag("p", answer.verdict))


class BalancingFold(ExperimentFold[dict[str, Validation]]):
    key, title = "classify.balancing", "Would balancing the classes help?"
    about = "Every method, side by side"

    def work(self, result: Result) -> Work[dict[str, Validation]]:
        return compare_balancing(result)

    def build(self) -> list[Any]:
        self._grids = Grids(self._state.page, self.key)
        self._state.settings.param.watch(self._rescore, "threshold")
        return [self._grids, box(control(self._state.settings, "balance"), classes="fields")]

    def present(self, answer: dict[str, Validation]) -> None:
        self._grids.write([balancing_grid(answer, self._state.settings.threshold)])

    def _rescore(self, _: object) -> None:
        if self._answer is not None:
            self.present(self._answer)


class PathFold(ExperimentFold[PenaltyPath]):
    key, title = "classify.path", "Would a penalty help?"
    about = "Ridge, lasso and elastic-net paths"

    def work(self, result: Result) -> Work[PenaltyPath]:
        return penalty_path(result)

    def build(self) -> list[Any]:
        self._figure = Figure("", PathPlot("Coefficient per standard deviation"))
        self._choices = Html()
        return [self._figure, self._choices]

    def present(self, answer: PenaltyPath) -> None:
        scores, chosen = answer.scores, self._state.result.pipeline.strength
        self._figure.plot.update(
            PathCurves(
                scores.strengths,
                answer.coefficients,
                answer.names,
                chosen,
                scores.mean,
                scores.error,
            )
        )
        self._figure.describe()
        self._status.write(tag("p", answer.verdict))
        self._choices.write(
            tag("div", _penalty_choices(scores, self._state.settings), class_="flow")
        )


def _penalty_choices(scores: PathScores, settings: Settings) -> Content:
    def choice(label: str, link: str) -> Content:
        chosen = settings.changes_in(link).items() <= settings.values().items()
        return button(label, "classify.remedy", link, "small", aria_pressed=str(chosen).lower())

    kinds = {"Ridge": 0, "Elastic net": 0.5, "Lasso": 1}
    strengths = {
        "None": "0",
        f"Best, {short(scores.pick('cv'))}": "cv",
        f"Simplest that is as good, {short(scores.pick('cv1se'))}": "cv1se",
    }
    return [
        buttons(
            tag("span", "Kind", class_="row-label"),
            (choice(label, f"l1_ratio={share}") for label, share in kinds.items()),
        ),
        buttons(
            tag("span", "Strength", class_="row-label"),
            (choice(label, f"lambda={rule}") for label, rule in strengths.items()),
        ),
        hint(
            "A penalty shrinks the coefficients, and the lasso sets some to zero. This curve only "
            "picks the strength: the scores above come from rows that had no say in it."
        ),
    ]
