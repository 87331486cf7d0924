import re

import pytest
from bokeh.events import Pan, PanStart, Tap
from bokeh.models import ColumnDataSource

from lrweb.app.kit.panes import Html
from lrweb.app.lab.view import LabView
from lrweb.app.page import Page
from lrweb.app.runner import Runner


class Lab:
    """The Lab's view, worked as the page would work it."""

    def __init__(self):
        self.sent = []
        self.page = Page(self.sent.append)
        self.runner = Runner(self.page)
        self.view = LabView(self.page, self.runner)
        self.settings, self.board = self.view.settings, self.view.board
        self.session = self.board.session

    def open(self, link=""):
        self.problems = self.view.open(link)
        self.runner.finish()
        return self

    def act(self, name, key="", value=""):
        self.page.act(f"lab.{name}", key, value)
        self.runner.finish()

    def set(self, **changes):
        self.settings.param.update(**changes)
        self.runner.finish()

    def tap(self, chart, x, y):
        self._event(chart, Tap, x, y)

    def drag(self, chart, start, *places):
        self._event(chart, PanStart, *start)
        for place in places:
            self._event(chart, Pan, *place)

    def _event(self, chart, kind, x, y):
        figure = self.board.chart(chart).plot.figure
        figure._trigger_event(kind(figure, x=float(x), y=float(y)))
        self.runner.finish()

    @property
    def now(self):
        return self.session.frame.now

    def sources(self):
        for name in self.session.charts:
            for renderer in self.board.chart(name).plot.figure.renderers:
                assert isinstance(renderer.data_source, ColumnDataSource)
                yield renderer.data_source

    def drawn(self, name):
        return next(source.data for source in self.sources() if source.name == name)

    @property
    def html(self):
        return " ".join(pane.object for pane in self.view.__panel__().select(Html))

    @property
    def text(self):
        return re.sub(r"<[^>]*>", "", self.html)


@pytest.fixture(scope="module")
def _lab():
    return Lab()


@pytest.fixture
def lab(_lab):
    _lab.page.own_data = None
    _lab.session.tool = "move"
    _lab.sent.clear()
    return _lab.open()
