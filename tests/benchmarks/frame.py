"""What every group of benchmarks shares. A group is a file in groups/ with `measure(bench)`."""

import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from lrweb.bundle.site import build_site
from tests.e2e.browsers import launch_chromium
from tests.e2e.harness import BrowserPython, Host, Visitor


@dataclass(frozen=True)
class Row:
    """One line of the table. `unit` follows the number, as in "× faster" or " MB"."""

    what: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def met(self):
        too_low = self.at_least is not None and self.value < self.at_least
        return not too_low and not (self.at_most is not None and self.value > self.at_most)


def faster(what, seconds, peer, peer_seconds, at_least=None):
    """How many times faster lrweb is than a peer."""
    detail = f"{duration(seconds)}; {peer} {duration(peer_seconds)}"
    return Row(what, peer_seconds / seconds, f"× as fast as {peer}", at_least, None, detail)


def within(what, seconds, peer, peer_seconds, at_most=None):
    """How many times a peer's time lrweb takes."""
    detail = f"{duration(seconds)}; {peer} {duration(peer_seconds)}"
    return Row(what, seconds / peer_seconds, f"× the time of {peer}", None, at_most, detail)


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def timed(function, repeats=20):
    """The least seconds of several calls, and the last result. Slow calls are not repeated."""
    times = []
    while len(times) < repeats and sum(times) < 1:
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


class Bench(ExitStack):
    """The site, a browser and its Python, each made when first asked for.

    With `smoke`, a group should use tiny inputs: the run only shows that it still works.
    """

    def __init__(self, smoke=False, draft=False):
        super().__init__()
        self.smoke = smoke
        self.draft = draft

    @cached_property
    def folder(self):
        """For files that a group writes."""
        return Path(self.enter_context(TemporaryDirectory()))

    @cached_property
    def host(self):
        build_site(self.folder / "site", self.draft)
        return self.enter_context(Host(self.folder / "site"))

    @cached_property
    def browser(self):
        return self.enter_context(launch_chromium(self.enter_context(sync_playwright())))

    @cached_property
    def python(self):
        return BrowserPython(Visitor.arrive(self.browser, self.host))

    @contextmanager
    def visitor(self, **options):
        visitor = Visitor.arrive(self.browser, self.host, **options)
        try:
            yield visitor
        finally:
            visitor.leave()
        visitor.assert_no_faults()
