"""A chart on the page: its title and tools, the plot, and what it shows in words."""

from collections.abc import Callable
from typing import Any

from lrweb.app.kit.elements import button
from lrweb.app.kit.figures import SAVE_ICON, enlarge_buttons, save_plot
from lrweb.app.kit.panes import Html, Part, box, plot_pane
from lrweb.app.lab.gestures import Gestures
from lrweb.app.lab.session import Session
from lrweb.app.lab.tools import tools_for
from lrweb.markup import Content, tag
from lrweb.plots.charts.registry import chart_named, chart_title
from lrweb.wording import say


class Card(Part):
    def __init__(self, session: Session, name: str, tools: bool) -> None:
        chart = chart_named(name)
        self.chart, self.plot = chart, chart.plot()
        self.heading: Callable[[], Content] = lambda: tag("h2", chart_title(name))
        self._session, self._name = session, name
        self._result: Any = None
        self._summary = ""
        self._tools = tools_for(session, name, self._write_head) if tools else None
        # Never empty, so that they have their room before the first result.
        self._head = Html(tag("header", self.heading()), classes="chart-head steady")
        self._foot = Html(tag("p"), classes="chart-foot steady")
        figure = self.plot.figure
        figure.name = f"{name} plot"
        picture = session.page, self.plot, f"lrweb-{name}.png"
        self._save = session.action(f"save.{name}", lambda _: save_plot(*picture))
        figure.css_classes = ["clickable"] * bool(chart.tap) + ["draggable"] * bool(chart.grab)
        self.layout = box(self._head, plot_pane(figure), self._foot, classes="card chart")
        if chart.tap or chart.grab:
            Gestures(session, name, chart, self.plot)
        session.listen(self._draw)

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
        result, first = frame.results[self._name], self._result is None
        changed, self._result = result is not self._result, result
        if changed:
            self.chart.show(self.plot, result)
        if frame.final or first:
            self._summary = self.plot.summary  # a screen reader wants results, not drafts
            self._write_head()
        if changed or frame.final:
            caption = self.chart.caption(result) if self.chart.caption else None
            # It takes the focus, by which a tap unfolds a caption that is cut short.
            shown = tag("p", caption or self._summary, class_="caption", tabindex="-1")
            self._foot.write(shown, tag("p", self._summary, class_="unseen") if caption else None)

    def _write_head(self) -> None:
        frame, title = self._session.frame, chart_title(self._name)
        label = say("Save {title} as a picture", title=title)
        save = button(SAVE_ICON, self._save, kind="icon", aria_label=label, title=label)
        tools = self._tools(frame) if frame and self._tools else None
        about = tag("div", self.heading(), tag("div", tools, class_="tools"), class_="named")
        self._head.write(tag("header", about, save, enlarge_buttons(title)))
