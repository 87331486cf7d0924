"""How the model is checked: the folds, a column to keep together, or a test file."""

from collections.abc import Callable

import panel as pn

from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.validation import Validation, validate
from lrweb.app.classify.state import State
from lrweb.app.kit.controls import Entry, Menu
from lrweb.app.kit.elements import button, buttons, file_button, hint
from lrweb.app.kit.folds import Fold
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import ChosenFile
from lrweb.core.work import Work
from lrweb.markup import tag
from lrweb.notices import Refusal

_FORGET = "classify.forget-test"


class Method(pn.viewable.Viewer):
    """`restart` is called when the test file changes; the settings see to the rest themselves."""

    def __init__(self, state: State, restart: Callable[[], None]) -> None:
        super().__init__()
        self._state, self._restart = state, restart
        self._test_file: ChosenFile | None = None
        self._group: Menu | None = None
        self._chooser = Html()
        self._fold = Fold(state.page, "classify.method", "How it is checked", self._build)
        state.page.on_file("test", self._choose)
        state.page.on_action(_FORGET, lambda _: self._choose(None))
        state.param.watch(self._forget, "file")
        state.param.watch(self._draw, "table")
        self._draw()

    def __panel__(self) -> pn.Column:
        return self._fold.layout

    def validating(self) -> Work[Validation]:
        """With a test file that cannot be used, say why and go back to cross-validation."""
        result = self._state.result
        if self._test_file is not None:
            try:
                table = yield from SavedModel.of(result).read(self._test_file.content)
                return (yield from validate(result, table))
            except Refusal as refusal:
                self._state.page.alert(f"The test file was not used. {refusal}")
                self._forget()
        return (yield from validate(result))

    def _build(self) -> pn.Column:
        settings = self._state.settings
        self._group = Menu(settings, "group", options=self._columns())
        fields = box(
            Entry(settings, "folds"), self._group, Entry(settings, "seed"), classes="fields"
        )
        about = hint(
            "The rows are cut into folds. Each fold in turn is predicted by a model that learnt "
            "everything from the others: fill values, features, balancing and the penalty too."
        )
        return box(Html(about), fields, self._chooser)

    def _columns(self) -> dict[str, str | None]:
        names = self._state.table.names if self._state.table else ()
        return {"(no column)": None} | {name: name for name in names}

    def _choose(self, file: ChosenFile | None) -> None:
        self._test_file = file
        self._draw()
        self._restart()

    def _forget(self, *_: object) -> None:
        self._test_file = None
        self._draw()

    def _draw(self, *_: object) -> None:
        if self._group is not None:
            self._group.offer(self._columns())
        file = self._test_file
        self._fold.summary = f"On {file.name}" if file else "Folds, groups, or a test file"
        self._chooser.write(
            buttons(
                file_button("Choose a test file", "Test file", "test"),
                button("Cross-validate instead", _FORGET, kind="quiet")
                if file
                else tag("span", "It needs the same columns, the outcome too.", class_="hint"),
            )
        )
