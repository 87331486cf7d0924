"""Classify's dealings with the page: links, files, and what the other views may know."""

from dataclasses import replace
from functools import partial

from lrweb.analysis.complete import AFTER_THE_FIT
from lrweb.analysis.saved.analysis_file import looks_like_an_analysis
from lrweb.analysis.saved.loading import load_model, looks_like_a_model
from lrweb.analysis.saved.writing import model_link
from lrweb.app.classify.data.offer import choose
from lrweb.app.classify.data.panel import CLOSE
from lrweb.app.classify.data.welcome import AFRESH
from lrweb.app.classify.history.moment import FROM_FILE, TO_BE_TYPED, Moment, bare
from lrweb.app.classify.history.state import State
from lrweb.app.classify.sections import Sections
from lrweb.app.kit.panes import Part
from lrweb.app.page import ChosenFile, Page
from lrweb.app.runner import Runner
from lrweb.data.examples.catalogue import example_named
from lrweb.data.io.packing import unpack
from lrweb.link import read_pairs
from lrweb.notices import Message, Refusal
from lrweb.settings.classify import Settings
from lrweb.translation import N_
from lrweb.wording import say

_RECIPE = N_(
    "It holds your settings and column names, but not your table: whoever opens it chooses a "
    "file. To send a small table too, see Share model."
)
_WHOLE = N_("It holds the whole table, as did the link that opened it.")


class ClassifyView(Part):
    def __init__(self, page: Page, runner: Runner) -> None:
        state = self.state = State(page, runner)
        self.layout = Sections(state).layout
        self._opened = False
        page.keep("classify.view", self, "_opened")
        page.keep("classify.saved", page, "unsaved")
        page.on_file("data", self._choose)
        page.on_file("restored", partial(self._choose, restarted=True))
        page.on_file("model", self._load_model)
        page.on_action(CLOSE, lambda _: state.open(Moment(bare(state.settings))))
        page.on_action(AFRESH, lambda _: state.change(bare(state.settings, "data", "table")))
        state.param.watch(self._publish, ["file", "table", "study", "result", "problem", "loaded"])
        state.follow(self._mark_unsaved, "file", "result", "pin", *AFTER_THE_FIT)

    @property
    def settings(self) -> Settings:
        return self.state.settings

    def open(self, fragment: str) -> list[str]:
        problems = _follow(self.state, fragment)
        if not self._opened:
            # The visitor never saw what came before the first link.
            self.state.history.replace([], [])
        self._opened = True
        return problems

    def address(self) -> str:
        """A model brings its own threshold, so the address states any other, even 0.5."""
        now = self.state.now
        settings, model, awaited = now.settings, now.loaded, now.awaited_threshold
        if not settings.model:
            return settings.to_link()
        moved = settings.threshold != model.threshold if model else awaited is not None
        link = settings.replace(threshold=Settings.threshold).to_link()
        return f"{link}&threshold={settings.threshold}" if moved else link

    def share(self) -> tuple[str, str]:
        state, settings = self.state, self.settings
        if settings.model and state.model:
            return model_link(state.model), say("It carries the model, but no rows.")
        if state.study is not None:
            stated = state.study.stated_settings()
            settings = settings.replace(target=stated.target, positive=stated.positive)
        remark = _WHOLE if settings.table else _RECIPE if self._shows_own_file() else ""
        return settings.to_link(), say(remark)

    def _choose(self, file: ChosenFile, restarted: bool = False) -> None:
        takes_rows = self.settings.model and self.state.model
        if looks_like_a_model(file.content):
            self.state.page.choose_file("model", file)
        elif takes_rows and not looks_like_an_analysis(file.content, file.name):
            self.state.page.choose_file("predict", file)
        else:
            choose(self.state, file, restarted)

    def _load_model(self, file: ChosenFile) -> None:
        """The two kinds of saved file are easily mistaken for each other."""
        if looks_like_an_analysis(file.content):
            choose(self.state, file)
        else:
            self.state.load_model(file)

    def _shows_own_file(self) -> bool:
        return self.state.file is not None and not (self.settings.data or self.settings.table)

    def _publish(self, *_: object) -> None:
        state, page, own = self.state, self.state.page, self._shows_own_file()
        closed = state.file is None and state.now.own_file is None
        if (state.planned or closed) and page.own_data is not state.study:
            page.own_data = state.study
        page.open_file = state.file if own else state.now.model_file

    def _mark_unsaved(self) -> None:
        self.state.page.unsaved = self._shows_own_file() and self.state.result is not None


def _follow(state: State, fragment: str) -> list[str]:
    """Go where the link leads. Returns a sentence for each part that was of no use."""
    settings, problems = Settings.read_link(fragment)
    if settings.model:
        moment = _with_model(state, settings)
        stated = "threshold" in dict(read_pairs(fragment))
        if moment.loaded and not stated:
            settings.threshold = moment.loaded.threshold
        elif stated and settings.model == FROM_FILE and not moment.loaded:
            moment = replace(moment, awaited_threshold=settings.threshold)
        state.open(moment)
        return problems
    try:
        file = _file_of(settings, state.now.own_file)
    except Refusal as refusal:
        file = None
        settings.param.update(data=None, table=None)
        problems.append(str(refusal))
    moment = Moment(settings, file, state.now.own_file)
    of_file = [each for each in state.moments() if file is not None and each.file == file]
    # Back leads to links that were made here, and those are no recipe for another file.
    made_here = next((each for each in of_file if each.same_fit(moment) and each.columns), None)
    if made_here:
        moment = replace(made_here, settings=settings, own_file=moment.own_file)
    if of_file:
        moment = moment.beside(of_file[0])
    state.open(moment, None if made_here or settings.data or settings.table else settings)
    return problems


def _file_of(settings: Settings, own_file: ChosenFile | None) -> ChosenFile | None:
    if settings.table:
        return ChosenFile(Message("linked_table"), unpack(settings.table))
    if settings.data is None:
        return own_file
    example = example_named(settings.data)
    settings.param.update(**example.usual_settings(settings))
    return ChosenFile(Message(f"example.title.{example.name}"), example.content())


def _with_model(state: State, settings: Settings) -> Moment:
    moment = Moment(settings, own_file=state.now.own_file)
    if settings.model == TO_BE_TYPED:
        return replace(moment, model_problem=Message("no_model.yet"))
    if settings.model == FROM_FILE:
        last = next((each for each in state.moments() if each.model_file), None)
        if last is None:
            return replace(moment, model_problem=Message("no_model.file"))
        return replace(moment, model_file=last.model_file, loaded=last.loaded).beside(last)
    try:
        return replace(moment, loaded=load_model(unpack(settings.model)))
    except Refusal as refusal:
        return replace(moment, model_problem=Message("no_model.link", refusal=refusal.args[0]))
