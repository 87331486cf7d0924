"""A chart on the page: its title and tools, the plot, and what it shows in words."""

from collections.abc import Callable
from typing import Any

from lrweb.app.kit.figures import plot_menu, save_plot
from lrweb.app.kit.panes import Html, Part, box, plot_pane
from lrweb.app.lab.gestures import Gestures
from lrweb.app.lab.session import Session
from lrweb.app.lab.tools import options_for, point_tools
from lrweb.markup import Content, tag
from lrweb.plots.base import Plot
from lrweb.plots.charts.chart import Chart
from lrweb.plots.charts.registry import chart_named, chart_title
from lrweb.settings.lab_tasks import locked
from lrweb.wording import paragraph


class Card(Part):
    def __init__(self, session: Session, name: str, tools: bool) -> None:
        self.chart = chart_named(name)
        self.heading: Callable[[], Content] = lambda: tag("h2", self._title or chart_title(name))
        self._session, self._name = session, name
        self._result: Any = None
        self._summary = self._title = ""
        edits = tools and name == "boundary"
        self._tools = point_tools(session, self._write_head) if edits else None
        self._options = options_for(session, name) if tools else None
        # Never empty, so that they have their room before the first result.
        self._head = Html(tag("header", self.heading()), classes="chart-head steady")
        self._foot = Html(tag("p"), classes="chart-foot steady")
        self._save = session.action(
            f"save.{name}",
            lambda form: save_plot(session.page, self.plot, f"lrweb-{name}.{form.key}"),
        )
        self._forms: dict[Chart[Any], tuple[Plot, Any]] = {}
        self._form = self.chart
        self.plot, pane = self._built(self.chart)
        self.layout = box(self._head, pane, self._foot, classes="card chart")
        session.listen(self._draw)

    def _built(self, form: Chart[Any]) -> tuple[Plot, Any]:
        """The plot and the pane of the chart itself, or of its relief."""
        if form not in self._forms:
            plot, name = form.plot(), self._name if form is self.chart else f"{self._name} relief"
            plot.figure.name = f"{name} plot"
            looks = {"clickable": form.tap, "draggable": form.grab, "turnable": form.turns}
            plot.figure.css_classes = [look for look in looks if looks[look]]
            if form.tap or form.grab:
                Gestures(self._session, self._name, name, form, plot)
            self._forms[form] = plot, plot_pane(plot.figure)
        return self._forms[form]

    def mark(self, state: str, on: bool) -> None:
        """Give the card a CSS class, or take it away."""
        if on != (state in self.layout.css_classes):
            others = [each for each in self.layout.css_classes if each != state]
            self.layout.css_classes = others + [state] * on

    def _draw(self) -> None:
        frame = self._session.frame
        self.mark("blank", bool(self._session.problem))
        if self._session.problem:
            self._result = None
            self._foot.write(tag("p"))
        if frame is None or self._name not in frame.results:
            return
        if (form := self.chart.form(frame.experiment)) is not self._form:
            self._form, self._result = form, None
            self.plot, self.layout[1] = self._built(form)
        result, first = frame.results[self._name], self._result is None
        changed, self._result = result is not self._result, result
        if changed:
            form.show(self.plot, result)
        if frame.final or first:
            self._summary = self.plot.summary  # a screen reader wants results, not drafts
            self._title = form.title(result)
            self._write_head()
        if changed or frame.final:
            free = form.sets not in locked(self._session.settings)
            said = form.caption(result) if form.caption else None
            caption = paragraph(said, free and form.invitation(result))
            # It takes the focus, by which a tap unfolds a caption that is cut short.
            shown = tag("p", caption or self._summary, class_="caption", tabindex="-1")
            self._foot.write(shown, tag("p", self._summary, class_="unseen") if caption else None)

    def _write_head(self) -> None:
        frame, title = self._session.frame, chart_title(self._name)
        tools = self._tools(frame) if frame and self._tools else None
        options = self._options(frame) if frame and self._options else None
        about = tag("div", self.heading(), tag("div", tools, class_="tools"), class_="named")
        self._head.write(tag("header", about, plot_menu(title, self._save, options)))
