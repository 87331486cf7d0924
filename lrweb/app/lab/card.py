"""A chart on the page: its title and tools, the plot, and what it shows in words."""

from collections.abc import Callable
from typing import Any

import panel as pn
from bokeh.events import Pan, PanEnd, PanStart, Tap
from markupsafe import Markup

from lrweb.app.kit.elements import button
from lrweb.app.kit.panes import Html, box, plot_pane
from lrweb.app.lab import icons
from lrweb.app.lab.session import Frame, Session
from lrweb.app.lab.tools import tools_for
from lrweb.markup import Content, tag
from lrweb.plots.chart import Changes, Chart, Pointer


class Card(pn.viewable.Viewer):
    def __init__(self, session: Session, name: str, chart: Chart[Any], tools: bool) -> None:
        super().__init__()
        self.chart, self.plot = chart, chart.plot()
        self.heading: Callable[[], Content] = self._title
        self._session, self._name = session, name
        self._result: Any = None
        self._summary = ""
        self._drag: Callable[[Pointer], Changes] | None = None
        self._tools = tools_for(session, name, self._write_head) if tools else None
        self._save = session.action(f"save.{name}", lambda _: self._save_picture())
        # Never empty, so that they have their room before the first result.
        self._head = Html(tag("header", self.heading()), classes="chart-head")
        self._foot = Html(tag("p"), classes="chart-foot")
        figure = self.plot.figure
        figure.name = f"{name} plot"
        figure.css_classes = (
            ["draggable" if chart.grab else "clickable"] if chart.tap or chart.grab else []
        )
        self.layout = box(self._head, plot_pane(figure), self._foot, classes="card chart")
        if chart.tap:
            figure.on_event(Tap, self._tap)
        if chart.grab:
            figure.on_event(PanStart, self._grab)
            figure.on_event(Pan, self._move)
            figure.on_event(PanEnd, self._move)
        session.listen(self._draw)

    def __panel__(self) -> pn.Column:
        return self.layout

    def _title(self) -> Content:
        retitle = self._result is not None and self.chart.retitle
        return tag("h2", retitle(self._result) if retitle else self.chart.title)

    def _draw(self) -> None:
        frame = self._session.frame
        classes = ["card", "chart", *["blank"] * bool(self._session.problem)]
        if classes != self.layout.css_classes:
            self.layout.css_classes = classes
        if frame is None or self._name not in frame.results:
            return
        result, first = frame.results[self._name], self._result is None
        changed, self._result = result is not self._result, result
        if changed:
            self.plot.update(result)
        if frame.final or first:
            self._summary = self.plot.summary  # a screen reader wants results, not drafts
            self._write_head()
        if changed or frame.final:
            caption = self.chart.caption(result) if self.chart.caption else None
            summary = tag("p", self._summary, class_="unseen" if caption else None)
            self._foot.write(tag("p", caption) if caption else None, summary)

    def _write_head(self) -> None:
        frame: Frame | None = self._session.frame
        label = f"Save {self.chart.title} as a picture"
        save: Markup = button(icons.SAVE, self._save, kind="icon", aria_label=label, title=label)
        tools = self._tools(frame) if frame and self._tools else None
        self._head.write(tag("header", self.heading(), tag("div", tools, save, class_="tools")))

    def _save_picture(self) -> None:
        self._session.page.save_picture(self.plot.figure.name, f"lrweb-{self._name}.png")

    def _pointer(self, event: Any) -> Pointer | None:
        if self._session.frame is None or self._result is None or None in (event.x, event.y):
            return None
        return Pointer(event.x, event.y, self._session.tool)

    def _tap(self, event: Any) -> None:
        if self.chart.tap and (pointer := self._pointer(event)):
            changes = self.chart.tap(self._session.experiment(), self._result, pointer)
            self._session.settings.param.update(**changes)

    def _grab(self, event: Any) -> None:
        self._drag = None
        if self.chart.grab and (pointer := self._pointer(event)):
            self._drag = self.chart.grab(self._session.experiment(), self._result, pointer)

    def _move(self, event: Any) -> None:
        if self._drag and (pointer := self._pointer(event)):
            self._session.settings.param.update(**self._drag(pointer))
