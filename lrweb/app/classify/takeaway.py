"""Take it away: the results, the model and the code, as files and links."""

from pathlib import PurePath

import panel as pn

from lrweb.analysis.complete import as_decided, results_json
from lrweb.analysis.result import Result
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import model_json, model_link
from lrweb.analysis.validation import Validation
from lrweb.app.classify.state import State
from lrweb.app.kit.elements import button, buttons, file_button, hint
from lrweb.app.kit.folds import Fold
from lrweb.app.kit.panes import Html, box
from lrweb.app.page import Action, ChosenFile
from lrweb.data.features import Category
from lrweb.data.packing import pack
from lrweb.markup import Content, tag
from lrweb.notices import Refusal
from lrweb.wording import count, names, quoted

_RESULTS, _REPORT, _SCRIPT = "classify.results", "classify.report", "classify.script"
_SAVE, _COPY_MODEL, _COPY_TABLE = "classify.save", "classify.copy-model", "classify.copy-table"
_MOST_TABLE_BYTES = 100_000


class TakeAwayPanel(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, page = state, state.page
        self._sharing = Html()
        self._share = Fold(page, "classify.share", "Share model", lambda: self._sharing)
        self._share.summary = "As a link that predicts, without your rows"
        self._share.param.watch(self._draw_sharing, "opened")
        state.param.watch(self._draw_sharing, "model")
        state.param.watch(lambda _: state.runner.cancel(_REPORT), "model")
        page.on_action(_RESULTS, self._download_results)
        page.on_action(_REPORT, self._download_report)
        page.on_action(_SCRIPT, self._download_script)
        page.on_action(_SAVE, self._save)
        page.on_action(_COPY_MODEL, self._copy_model)
        page.on_action(_COPY_TABLE, self._copy_table)

    def __panel__(self) -> pn.Column:
        return box(Html(_downloads()), self._share)

    def _finished(self) -> tuple[Result, Validation]:
        state = self._state
        if state.refined is None or state.validation is None:
            raise Refusal(
                "The results are not complete yet. Wait for the scores and the intervals or, if "
                "they were cancelled, start them again."
            )
        return as_decided(state.refined, state.settings), state.validation

    def _download(self, ending: str, text: str, media_type: str) -> None:
        state = self._state
        stem = PurePath(state.file.name).stem if state.file else "lrweb"
        state.page.download(f"{stem}-{ending}", text.encode(), media_type)
        state.page.unsaved = False

    def _download_results(self, _: Action) -> None:
        self._download("results.json", results_json(*self._finished()), "application/json")

    def _download_report(self, _: Action) -> None:
        from lrweb.export.report import report_html

        result, validation = self._finished()
        state = self._state
        writing = report_html(result, validation, state.settings.threshold, state.file.name)
        state.runner.start(
            _REPORT, writing, lambda report: self._download("report.html", report, "text/html")
        )

    def _download_script(self, action: Action) -> None:
        from lrweb.export.python import python_script
        from lrweb.export.r import r_script
        from lrweb.export.sql import scoring_query

        state = self._state
        if state.result is None:
            return
        if action.key in ("py", "R"):
            write = python_script if action.key == "py" else r_script
            script = write(as_decided(state.result, state.settings), self._data_on_disk())
            self._download(f"analysis.{action.key}", script, "text/plain")
        else:
            self._download("scoring.sql", scoring_query(state.model, action.key), "text/plain")

    def _data_on_disk(self) -> str:
        """The file that a script reads. An example or a link's table is downloaded with it."""
        state, name = self._state, str(self._state.file.name)
        if not PurePath(name).suffix:
            name += ".xlsx" if state.table.layout.sheets else ".csv"
            state.page.download(name, state.file.content, "application/octet-stream")
        return name

    def _save(self, _: Action) -> None:
        if self._state.model is not None:
            self._download("model.json", model_json(self._state.model), "application/json")

    def _copy_model(self, _: Action) -> None:
        if self._state.model is not None:
            self._copy(model_link(self._state.model), "Link copied. It carries the model.")

    def _copy_table(self, _: Action) -> None:
        state = self._state
        if state.result is not None:
            settings = as_decided(state.result, state.settings).study.stated_settings()
            link = settings.replace(data=None, table=pack(state.file.content)).to_link()
            self._copy(link, "Link copied. It carries your whole file.")

    def _copy(self, fragment: str, confirmation: str) -> None:
        page = self._state.page
        page.copy(f"{page.address}#{fragment}", None, confirmation)

    def _draw_sharing(self, *_: object) -> None:
        state = self._state
        if self._share.opened and state.model is not None and state.file is not None:
            self._sharing.write(
                tag("div", _model_offer(state.model), _table_offer(state.file), class_="pair")
            )


def _downloads() -> Content:
    return tag(
        "div",
        _offer(
            "Results",
            hint("A report to print, or the numbers as JSON."),
            buttons(button("Download report", _REPORT), button("Download results", _RESULTS)),
        ),
        _offer(
            "Model",
            hint("A small file to predict with later."),
            buttons(
                button("Save model", _SAVE),
                file_button("Load model", "Load model", "model", "quiet"),
            ),
        ),
        _offer(
            "Code",
            hint("The analysis as a script; scoring as a query."),
            buttons(
                button("Python", _SCRIPT, "py"),
                button("R", _SCRIPT, "R"),
                button("SQL", _SCRIPT, "standard"),
                button("Spark SQL", _SCRIPT, "backticks", title="Also for BigQuery and MySQL"),
            ),
        ),
        class_="takeaway",
    )


def _model_offer(model: SavedModel) -> Content:
    outcome, inputs = model.pipeline.outcome, model.pipeline.features.inputs
    categories = (each for each in inputs if isinstance(each, Category))
    levels = dict.fromkeys(level for each in categories for level in each.levels)
    carried = (
        f"the outcome {quoted(outcome.column)}, with its classes {names(outcome.classes)}",
        f"the names of {count(len(inputs), 'column')}: {names(each.name for each in inputs)}",
        f"every level of the categories: {names(levels)}" if levels else "",
        "each column's fill value (its median or commonest level), and each number's range",
        "the coefficients, their uncertainty and the threshold",
    )
    return _offer(
        "A link to the model",
        tag("p", "Whoever opens it can try a case or score a file. It carries no rows, only:"),
        tag("ul", (tag("li", each) for each in carried if each), class_="hint"),
        buttons(button("Copy model link", _COPY_MODEL, kind="primary")),
    )


def _table_offer(file: ChosenFile) -> Content:
    if len(file.content) > _MOST_TABLE_BYTES:
        limit = f"A file over {_MOST_TABLE_BYTES // 1000} kB does not fit in a link."
        return _offer("A link with the data", hint(limit, " Send the file, and use Copy link."))
    return _offer(
        "A link with the data",
        tag("p", "Whoever opens it sees this whole analysis, and can change it."),
        hint(f"It carries all of {file.name}, every row and column, for anyone with the link."),
        buttons(button("Copy link with my data", _COPY_TABLE)),
    )


def _offer(title: str, *content: Content) -> Content:
    return tag("div", tag("h3", title), content, class_="flow")
