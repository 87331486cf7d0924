"""From navigation to the first plot and to ready, against bare Pyodide; and the bytes it takes."""

import shutil
from statistics import median

from lrweb.bundle import downloads
from tests.benchmarks.frame import Row, within
from tests.e2e.harness import Host, Line

LINKS = {
    "Lab": "",
    "Lab, another experiment": "view=lab&data=circles&degree=2",
    "Learn": "view=learn",
    "Classify": "view=classify",
}

BARE_PAGE = """<!doctype html><link rel="icon" href="data:,"><script>
new Worker("bare.js", { type: "module" }).onmessage = () => {
  performance.mark("lrweb:ready");
  document.documentElement.dataset.state = "ready";
};
</script>"""
BARE_WORKER = 'import { loadPyodide } from "./pyodide.mjs"; await loadPyodide(); postMessage(0);'
_STILL_ARRIVED = """(performance.timeOrigin
  + performance.getEntries().find(({ name }) => name.includes("/still-")).responseEnd) / 1000"""


def measure(bench):
    repeats = 1 if bench.smoke else 3
    with bare_site(bench) as bare_host:
        bare = median(bare_start(bench, bare_host) for _ in range(repeats))
        yield from first_visits(bench, bare, repeats)
        yield from return_visits(bench, bare, repeats)
        yield from slow_line(bench, bare_host)


def first_visits(bench, bare, repeats):
    for name, link in LINKS.items():
        visits = [first_visit(bench, link) for _ in range(repeats)]
        ready, size, *plot = map(median, zip(*visits, strict=True))
        if plot:
            yield within("first plot on screen", plot[0], "bare Pyodide", bare, at_most=0.1)
        yield within(f"ready, first visit: {name}", ready, "bare Pyodide", bare, at_most=1.25)
        yield Row(f"bytes before ready: {name}", size / 1e6, " MB", at_most=11.8)


def return_visits(bench, bare, repeats):
    with bench.visitor(service_workers="allow") as visitor:
        visitor.open().wait_until_stored()
        for name, link in LINKS.items():
            ready = median(return_visit(visitor, link) for _ in range(repeats))
            yield within(f"ready, return visit: {name}", ready, "bare Pyodide", bare, at_most=0.6)


def slow_line(bench, bare_host):
    """One visit each, since the line sets the pace."""
    megabits = 1000 if bench.smoke else 10
    bare_host.line = bench.host.line = Line(megabits, round_trip=0.04)
    try:
        bare = bare_start(bench, bare_host)
        ready, _, *plot = first_visit(bench, "")
    finally:
        bench.host.line = None
    if plot:
        yield within("first plot, at 10 Mbit/s", plot[0], "bare Pyodide", bare, at_most=0.1)
        yield Row(
            "bytes until the first plot has arrived, at 10 Mbit/s",
            plot[1] / 1e3,
            " kB",
            at_most=100,
        )
    yield within("ready, first visit, at 10 Mbit/s", ready, "bare Pyodide", bare, at_most=1.25)


def bare_site(bench):
    folder = shutil.copytree(downloads.pyodide(), bench.folder / "bare", dirs_exist_ok=True)
    (folder / "index.html").write_text(BARE_PAGE)
    (folder / "bare.js").write_text(BARE_WORKER)
    return Host(folder)


def bare_start(bench, host):
    """Stock `loadPyodide()` in a worker, with nothing imported."""
    with bench.visitor() as visitor:
        visitor.host = host
        return visitor.open().mark("ready")


def first_visit(bench, link):
    """Seconds and bytes until ready, then until the first plot if it comes ahead of Python."""
    with bench.visitor() as visitor:
        bench.host.sent.clear()
        visitor.open(link)
        ready = [visitor.mark("ready"), visitor.bytes_before("ready")]
        if link or bench.draft:
            return ready
        # Other downloads begin as soon as the still has arrived, while it is being painted.
        arrived = visitor.page.evaluate(_STILL_ARRIVED)
        return [*ready, visitor.mark("still"), sum(n for at, n in bench.host.sent if at < arrived)]


def return_visit(visitor, link):
    visitor.page.goto("about:blank")
    return visitor.open(link).mark("ready")
