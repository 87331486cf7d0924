"""Classify, top to bottom. Each section is built when it first has something to show."""

from collections.abc import Callable
from typing import Any

import panel as pn

from lrweb.analysis.saved.loading import looks_like_a_model
from lrweb.app.classify.data import CLOSE, DataSection
from lrweb.app.classify.details import details_of
from lrweb.app.classify.model import ModelSection
from lrweb.app.classify.pictures import Pictures
from lrweb.app.classify.predict.panel import PredictPanel
from lrweb.app.classify.results import ResultsSection
from lrweb.app.classify.state import State
from lrweb.app.classify.takeaway import TakeAwayPanel
from lrweb.app.classify.validation.panel import ValidationPanel
from lrweb.app.classify.welcome import AFRESH, welcome
from lrweb.app.kit.panes import Html, box, card
from lrweb.app.page import ChosenFile, Page
from lrweb.app.runner import Runner
from lrweb.core.work import Progress, Work
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.packing import unpack
from lrweb.markup import tag
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.wording import names, quoted

_RECIPE = (
    "It holds your settings and column names, but not your table: whoever opens it chooses a "
    "file. To send a small table too, see Share model."
)


class Section:
    """A titled card that is built when it is first shown."""

    def __init__(self, title: str, build: Callable[[], Any]) -> None:
        self._title, self._build = title, build
        self.layout = box(classes="section")
        self.layout.visible = False

    def build(self) -> None:
        if not len(self.layout):
            self.layout.objects = [
                Html(tag("h2", self._title), classes="section-title"),
                card(self._build()),
            ]

    def show(self, visible: bool, stale: bool) -> None:
        if visible:
            self.build()
        self.layout.param.update(visible=visible, css_classes=["section", *["waiting"] * stale])


class ClassifyView(pn.viewable.Viewer):
    def __init__(self, page: Page, runner: Runner) -> None:
        super().__init__()
        self.state = state = State(page, runner)
        self._own_file: ChosenFile | None = None
        self._welcome = Html(classes="welcome")
        self._heading = Html(classes="unseen")
        self._results = box(classes="stack results")
        self._data = Section("Data", lambda: DataSection(state))
        self._model = Section("Model", lambda: ModelSection(state))
        self._outcome = Section("Results", self._first_results)
        self._validation = Section("How well it predicts", lambda: ValidationPanel(state))
        self._predict = Section("Predict", lambda: PredictPanel(state))
        self._take_away = Section("Take it away", lambda: TakeAwayPanel(state))
        self._fitted = False  # whether this file has had a result, which stays in place, dimmed
        self._complete = False  # whether all that follows the first table has been built
        page.on_file("data", self._choose)
        page.on_file("model", self._load_model)
        page.on_action(CLOSE, self._close)
        page.on_action(AFRESH, lambda _: state.start_afresh())
        state.param.watch(self._arrange, ["file", "table", "study", "result", "problem"])
        state.param.watch(self._publish, "result")

    @property
    def settings(self) -> Settings:
        return self.state.settings

    def __panel__(self) -> pn.Column:
        sections = (
            self._data,
            self._model,
            self._outcome,
            self._validation,
            self._predict,
            self._take_away,
        )
        return box(
            self._welcome, self._heading, *(each.layout for each in sections), classes="classify"
        )

    def open(self, fragment: str) -> list[str]:
        settings, problems = Settings.read_link(fragment)
        try:
            file = self._file_of(settings)
        except Refusal as refusal:
            file = None
            settings.param.update(data=None, table=None)
            problems.append(str(refusal))
        self.state.open(file, settings)
        self._arrange()
        return problems

    def share(self) -> tuple[str, str]:
        study, settings = self.state.study, self.settings
        if study is not None:
            stated = study.stated_settings()
            settings = settings.replace(target=stated.target, positive=stated.positive)
        if settings.table:
            return settings.to_link(), "It holds the whole table, as did the link that opened it."
        return settings.to_link(), _RECIPE if self._shows_own_file() else ""

    def _file_of(self, settings: Settings) -> ChosenFile | None:
        """A link that names no data applies to the visitor's own file, so that Back finds it."""
        if settings.model:
            return None
        if settings.table:
            return ChosenFile("Table from the link", unpack(settings.table))
        if settings.data is None:
            return self._own_file
        if settings.data not in EXAMPLES:
            raise Refusal(
                f"There is no example {quoted(settings.data)}. Try {names(EXAMPLES, 'or', 12)}."
            )
        example = EXAMPLES[settings.data]
        settings.target = settings.target or example.target
        return ChosenFile(example.title, example.content())

    def _choose(self, file: ChosenFile) -> None:
        if looks_like_a_model(file.content):
            self.state.page.choose_file("model", file)
        elif self.settings.model and self.state.model:
            self.state.page.choose_file("predict", file)
        else:
            self.state.choose(file)

    def _close(self, _: object) -> None:
        self._own_file = self.state.page.own_data = None
        self.state.open(None, Settings(hide=self.settings.hide))

    def _load_model(self, file: ChosenFile) -> None:
        """Predict takes model files over as soon as it is built."""
        self._predict.build()
        self.state.page.choose_file("model", file)

    def _shows_own_file(self) -> bool:
        return self.state.file is not None and not (self.settings.data or self.settings.table)

    def _publish(self, *_: object) -> None:
        state = self.state
        if state.result is not None:
            state.page.own_data = state.result.study
        state.page.unsaved = state.result is not None and self._shows_own_file()

    def _arrange(self, *events: Any) -> None:
        state, shared = self.state, self.settings.model is not None
        has_table, stale = state.table is not None, state.result is None
        same_file = not any(event.name == "file" for event in events)
        self._fitted = not stale or (self._fitted and same_file and state.problem is None)
        if has_table and self._shows_own_file():
            self._own_file = state.file
        state.page.open_file = state.file if self._shows_own_file() else None
        unread = state.file is None or (not has_table and state.problem is not None)
        self._welcome.write(welcome(self.settings) if unread and not shared else None)
        self._heading.write(tag("h1", "Classify") if has_table or shared else None)
        self._data.show(has_table, stale=False)
        self._model.show(has_table and (state.planned or self._fitted), stale=False)
        self._outcome.show(self._fitted, stale)
        rest = self._fitted and self._complete
        self._validation.show(rest, stale)
        self._predict.show(rest or shared, stale and not shared)
        self._take_away.show(rest, stale)

    def _first_results(self) -> pn.Column:
        """The sentences and the table go to the page first; plots and the rest are a later job."""
        self._results.append(ResultsSection(self.state))
        self.state.runner.start("classify.draw", self._pause(), self._finish, self._finish)
        return self._results

    def _pause(self) -> Work[None]:
        yield Progress("Drawing")

    def _finish(self, _: object) -> None:
        self._results.extend([Pictures(self.state), details_of(self.state)])
        self._complete = True
        self._arrange()
