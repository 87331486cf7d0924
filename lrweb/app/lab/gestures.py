"""What taps and drags on a chart do. site/gestures.js tells them from scrolling."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from lrweb.app.lab.session import Session
from lrweb.app.page import Action
from lrweb.plots.base import Plot
from lrweb.plots.charts.chart import Changes, Chart, Pointer
from lrweb.plots.layer import Layer
from lrweb.settings.lab_tasks import locked
from lrweb.wording import say

_NUDGE = 0.2  # the drag that an arrow key stands for, in the plot's units


class Gestures:
    """The page is told where the handles are, since it must claim a finger before it moves."""

    def __init__(
        self, session: Session, name: str, form: str, chart: Chart[Any], plot: Plot
    ) -> None:
        """`name` is the chart's, and `form` tells its flat plot from its relief."""
        self._session, self._name, self._chart, self._plot = session, name, chart, plot
        self._handles = Layer("x", "y", name=f"{form} handles")
        self._drag: Callable[[Pointer], Changes] | None = None
        plot.figure.tags = [session.action(f"gesture.{form}", self._take), self._handles.source]
        if chart.turns:
            plot.figure.tags += [say("Plot in relief. The arrow keys turn it.")]
        session.page.param.watch(self._let_go, "stroke")
        session.listen(self._show_handles)

    @property
    def _result(self) -> Any:
        frame, whole = self._session.frame, self._session.charts.get(self._name)
        if frame and whole and whole.form(frame.experiment) is self._chart:
            return frame.results.get(self._name)
        return None

    def _show_handles(self) -> None:
        frame, declared = self._session.frame, self._chart.handles
        if declared is None or self._drag:
            return
        free = self._chart.sets not in locked(self._session.settings)
        if frame and free and self._result is not None:
            x, y = declared(frame.experiment, self._result)
            heights = np.full(np.shape(x), np.nan) if y is None else y
            self._handles.show(x=np.array(x, dtype=float), y=np.array(heights, dtype=float))
        else:
            self._handles.clear()

    def _take(self, action: Action) -> None:
        x, y, place = json.loads(action.value)
        chart, session, result = self._chart, self._session, self._result
        if None in (x, y):
            return
        pointer = Pointer(x, y, session.tool, place and self._handle_at(*place))
        if action.key == "move" and self._drag:
            session.settings.param.update(**self._drag(pointer))
        elif result is None:
            return
        elif action.key == "tap" and chart.tap:
            session.settings.param.update(**chart.tap(session.experiment(), result, pointer))
        elif action.key == "grab" and chart.grab and (chart.turns or pointer.handle is not None):
            self._drag = chart.grab(session.experiment(), result, pointer)
            self._plot.hold(self._drag is not None)
        elif action.key == "nudge" and chart.grab:
            drag = chart.grab(session.experiment(), result, Pointer(0, 0))
            session.settings.param.update(**drag(Pointer(_NUDGE * x, _NUDGE * y)) if drag else {})

    def _handle_at(self, x: float, y: float | None) -> int | None:
        """By place and not by number, since the page's list may be a moment out of date."""
        xs, ys = (np.asarray(self._handles.source.data[axis]) for axis in "xy")
        found = np.flatnonzero((xs == x) & (np.isnan(ys) if y is None else ys == y))
        return int(found[-1]) if found.size else None

    def _let_go(self, _: object) -> None:
        if self._drag:
            self._drag = None
            self._plot.hold(False)
            self._show_handles()
