"""Classify's dealings with the page: links, files, and what the other views may know."""

import panel as pn

from lrweb.analysis.saved.loading import looks_like_a_model
from lrweb.app.classify.data import CLOSE
from lrweb.app.classify.sections import Sections
from lrweb.app.classify.state import State
from lrweb.app.classify.welcome import AFRESH
from lrweb.app.page import ChosenFile, Page
from lrweb.app.runner import Runner
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.packing import unpack
from lrweb.notices import Refusal
from lrweb.settings.classify import Settings
from lrweb.wording import names, quoted

_RECIPE = (
    "It holds your settings and column names, but not your table: whoever opens it chooses a "
    "file. To send a small table too, see Share model."
)


class ClassifyView(pn.viewable.Viewer):
    def __init__(self, page: Page, runner: Runner) -> None:
        super().__init__()
        self.state = State(page, runner)
        self._sections = Sections(self.state)
        self._own_file: ChosenFile | None = None
        page.on_file("data", self._choose)
        page.on_file("model", self._load_model)
        page.on_action(CLOSE, self._close)
        page.on_action(AFRESH, self._start_afresh)
        self.state.param.watch(self._publish, ["file", "table", "study", "result", "problem"])

    @property
    def settings(self) -> Settings:
        return self.state.settings

    def __panel__(self) -> pn.Column:
        return self._sections.layout

    def open(self, fragment: str) -> list[str]:
        settings, problems = Settings.read_link(fragment)
        try:
            file = self._file_of(settings)
        except Refusal as refusal:
            file = None
            settings.param.update(data=None, table=None)
            problems.append(str(refusal))
        self.state.open(file, settings)
        self._sections.arrange()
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
        self.open(Settings(hide=self.settings.hide).to_link())

    def _load_model(self, file: ChosenFile) -> None:
        """Predict takes model files over as soon as it is built."""
        self._sections.predict.build(self.state)
        self.state.page.choose_file("model", file)

    def _shows_own_file(self) -> bool:
        return self.state.file is not None and not (self.settings.data or self.settings.table)

    def _start_afresh(self, _: object) -> None:
        self.state.start_afresh()
        self._sections.arrange()

    def _publish(self, *_: object) -> None:
        state, page, own = self.state, self.state.page, self._shows_own_file()
        if own and state.table is not None:
            self._own_file = state.file
        if state.planned and page.own_data is not state.study:
            page.own_data = state.study
        page.open_file = state.file if own else None
        page.unsaved = own and state.result is not None
