"""What `lrweb.lab` gives."""

from collections.abc import Callable, Iterator
from typing import Any

from lrweb.analysis.lab.data.data_sets import OWN, description
from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.race import Racer, current
from lrweb.analysis.lab.standing import standing
from lrweb.analysis.study.study import Study
from lrweb.core.work import finish
from lrweb.markup import Content, tag
from lrweb.notebook.showing import Drawings, Presented, tables_html
from lrweb.notebook.tables import Columns, Record, from_records, library_of
from lrweb.notices import Refusal
from lrweb.plots.charts.registry import CHARTS, chart_named, chart_title
from lrweb.plots.labels import run_title
from lrweb.report.further.base import Illustration
from lrweb.report.terminal import text_block
from lrweb.report.text_table import TextTable
from lrweb.settings.lab import LabSettings
from lrweb.wording import count, number, paragraph, say

_ALWAYS = ("boundary", "surface", "sigmoid")


class LabRun(Presented):
    """The Lab's experiment, at its last step unless `step` says otherwise."""

    def __init__(self, settings: LabSettings, own: Study | None = None) -> None:
        self.settings, self._own = settings, own
        self._experiment = Experiment(settings, own)
        self._now = now = finish(current(self._experiment))
        self.weights = dict(zip(now.problem.coef_names, now.weights.tolist(), strict=True))
        self.loss, self.status = now.loss, str(standing(now, now.racer).label)

    def to_dict(self) -> dict[str, object]:
        now, threshold = self._now, self.settings.threshold
        scores = {
            name: rows
            and {
                "accuracy": rows.accuracy(threshold),
                "auc": rows.auc(),
                "log_loss": rows.log_loss(),
            }
            for name, rows in (("train", now.train), ("test", now.test))
        }
        own = {"weights": self.weights, "loss": self.loss, "status": self.status, "step": now.step}
        return {**own, **scores, "runs": list(self._runs())}

    def _title(self) -> str:
        return say("{run}: {status}", run=run_title(self._now.racer), status=self.status)

    def _words(self) -> list[str]:
        about = paragraph(*description(self._experiment))
        return [about, str(standing(self._now, self._now.racer).advice)]

    def _printed(self) -> list[TextTable]:
        runs = [
            [x["run"], x["status"], count(x["steps"]), number(x["loss"], 4)] for x in self._runs()
        ]
        header = [say("Optimiser"), say("Status"), say("Steps"), say("Loss")]
        weights = [[name, number(value, 4)] for name, value in self.weights.items()]
        return [
            TextTable(say("Runs"), header, runs, labels=2),
            TextTable(say("Weights"), [say("Term"), say("Weight")], weights),
        ]

    def _text(self) -> str:
        return text_block(self._words(), (), self._printed()) + "\n"

    def _html(self, figures: Content) -> Content:
        return [[tag("p", each) for each in self._words()], figures, tables_html(self._printed())]

    def _drawings(self) -> Drawings:
        tabs = LabSettings.param["tab"].objects
        return [self._drawing(name) for name in CHARTS if name in (*_ALWAYS, *tabs)]

    def _shown_drawings(self) -> Drawings:
        return map(self._drawing, ("boundary", self.settings.tab))

    def _drawing(self, name: str) -> Illustration[Any]:
        def draw(plot: Any) -> None:
            chart().show(plot, finish(chart().result(self._experiment)))

        def chart() -> Any:
            return chart_named(name).form(self._experiment)

        return Illustration(name, chart_title(name), lambda: chart().plot(), draw)

    def _library(self) -> str | None:
        return library_of(self._own.source) if self._own else None

    def _fragment(self, rows: bool) -> str:
        if self.settings.data == OWN and rows:
            raise Refusal(
                say("A link to the Lab carries no table. Open the fit's link, and then the Lab.")
            )
        return self.settings.to_link()

    def _tables(self) -> dict[str, Callable[[], Columns]]:
        return {
            "steps": lambda: from_records(
                x for each in self._now.racers for x in self._steps(each)
            ),
            "runs": lambda: from_records(self._runs()),
            "weights": lambda: {"term": [*self.weights], "weight": [*self.weights.values()]},
            "rows": self._rows,
        }

    def _runs(self) -> Iterator[Record]:
        now = self._now
        for racer in now.racers:
            yield {
                "run": run_title(racer),
                "optimizer": racer.optimizer,
                "rate": racer.run.rate and float(racer.run.rate),
                "status": str(standing(now, racer).label),
                "steps": min(int(now.step), racer.last),
                "loss": float(racer.at(racer.run.losses, now.step)),
            }

    def _steps(self, racer: Racer) -> Iterator[Record]:
        run, names, title = racer.run, self._now.problem.coef_names, run_title(racer)
        for step, coef in enumerate(run.coef.tolist()):
            yield {
                "run": title,
                "step": step,
                "passes": run.passes[step],
                "loss": run.losses[step],
                "test_loss": None if racer.test_losses is None else racer.test_losses[step],
                "weight": dict(zip(names, coef, strict=True)),
            }

    def _rows(self) -> Columns:
        rows, now = self._now.rows, self._now
        shares = {
            f"probability_{rows.classes[x]}": now.probabilities[:, x] for x in now.family.shown
        }
        labels = [rows.classes[code] for code in rows.labels.tolist()]
        own = dict(zip(rows.names, rows.features.T, strict=True))
        return {**own, "class": labels, "test": rows.test, **shares}
