"""Ways to keep and send work: downloads, and links that carry a model or a small table."""

from itertools import chain
from pathlib import PurePath

from lrweb.analysis.complete import as_decided
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import model_json, model_link
from lrweb.app.classify.history.state import State
from lrweb.app.kit.elements import bullets, button, buttons, flow, hint
from lrweb.app.kit.folds import Disclosure
from lrweb.app.kit.panes import Html
from lrweb.app.page import Action, ChosenFile
from lrweb.data.features.terms import Category
from lrweb.data.io.packing import pack
from lrweb.markup import Content, tag
from lrweb.translation import N_, Plural
from lrweb.wording import say

SAVE, _COPY_MODEL, _COPY_TABLE = "classify.save", "classify.copy-model", "classify.copy-table"
_MEDIA_TYPES = {".json": "application/json", ".html": "text/html"}
_MOST_TABLE_BYTES = 100_000


def download(state: State, ending: str, text: str) -> None:
    stem = PurePath(state.file.name).stem if state.file else "lrweb"
    media_type = _MEDIA_TYPES.get(PurePath(ending).suffix, "text/plain")
    state.page.download(f"{stem}-{ending}", text.encode(), media_type)
    state.page.unsaved = False


def save_model(state: State) -> None:
    if state.model is not None:
        download(state, "model.json", model_json(state.model))


class ShareFold(Disclosure):
    def __init__(self, state: State, key: str) -> None:
        super().__init__(state.page, key, say("Share model"), lambda: self._offers)
        self.summary = say("As a link that predicts, without your rows")
        self._state, self._offers = state, Html()
        self.param.watch(self._draw_offers, "opened")
        state.page.on_action(_COPY_MODEL, self._copy_model)
        state.page.on_action(_COPY_TABLE, self._copy_table)
        state.follow(self._draw_offers, "model")

    def _copy_model(self, _: Action) -> None:
        if self._state.model is not None:
            self._state.page.copy_link(model_link(self._state.model), say("It carries the model."))

    def _copy_table(self, _: Action) -> None:
        state = self._state
        if state.result is not None:
            settings = as_decided(state.result, state.settings).study.stated_settings()
            link = settings.replace(data=None, table=pack(state.file.content)).to_link()
            state.page.copy_link(link, say("It carries your whole file."))

    def _draw_offers(self, *_: object) -> None:
        state = self._state
        if self.opened and state.model is not None:
            table = _table_offer(state.file) if state.file else None
            self._offers.write(tag("div", _model_offer(state.model), table, class_="pair"))


def _model_offer(model: SavedModel) -> Content:
    outcome, inputs = model.pipeline.outcome, model.pipeline.features.inputs
    categories = (each for each in inputs if isinstance(each, Category))
    labels = [(*each.levels, *each.pooled) for each in categories]
    levels = dict.fromkeys(chain(*labels, *(each.levels for each in model.summaries.values())))
    steps = model.preparation.steps
    names = dict.fromkeys([*model.sources, *(each.name for each in inputs)])
    names |= dict.fromkeys(name for _, tree in steps for name in tree.columns)
    names |= dict.fromkeys(model.design.names)
    columns = Plural(
        "the names of {n:count} column: {names:names}",
        "the names of {n:count} columns: {names:names}",
    )
    classes = N_("the outcome {column:q}, with its classes {classes:names}")
    carried = (
        say(classes, column=outcome.column, classes=outcome.order or outcome.classes),
        say(columns, n=len(names), names=names),
        say("the steps that prepare the rows, with every value written in them") if steps else "",
        say("every level of the categories: {levels:names}", levels=levels) if levels else "",
        say("each column's fill value (its median or commonest level), and each number's range"),
        say("how each column is read: its unit, its spellings and its codes for a blank"),
        say("the coefficients, their uncertainty and the threshold"),
    )
    return offer(
        say("A link to the model"),
        tag("p", say("Whoever opens it can try a case or score a file. It carries no rows, only:")),
        bullets(filter(None, carried), class_="hint"),
        buttons(button(say("Copy model link"), _COPY_MODEL, kind="primary")),
    )


def _table_offer(file: ChosenFile) -> Content:
    title = say("A link with the data")
    if len(file.content) > _MOST_TABLE_BYTES:
        limit = N_("A file over {n} kB does not fit in a link. Send the file, and use Copy link.")
        return offer(title, hint(say(limit, n=_MOST_TABLE_BYTES // 1000)))
    warning = N_("It carries all of {name}, every row and column, for anyone with the link.")
    return offer(
        title,
        tag("p", say("Whoever opens it sees this whole analysis, and can change it.")),
        hint(say(warning, name=file.name)),
        buttons(button(say("Copy link with my data"), _COPY_TABLE)),
    )


def offer(title: str, *content: Content) -> Content:
    return flow(tag("h3", title), content)
