"""From navigation to the first plot and to ready, against bare Pyodide; and the bytes it takes."""

import shutil
from statistics import median

from lrweb.bundle import downloads
from tests.benchmarks.frame import Row, within
from tests.e2e.harness import Host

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


def measure(bench):
    repeats = 1 if bench.smoke else 3
    bare = median(bare_start(bench) for _ in range(repeats))
    for name, link in LINKS.items():
        visits = [first_visit(bench, link) for _ in range(repeats)]
        preview, ready, megabytes = map(median, zip(*visits, strict=True))
        if not link:
            yield within("first plot on screen", preview, "bare Pyodide", bare, at_most=0.3)
            yield Row("bytes before ready, first visit", megabytes, " MB", at_most=14)
        yield within(f"ready, first visit: {name}", ready, "bare Pyodide", bare, at_most=1.4)
    with bench.visitor(service_workers="allow") as visitor:
        visitor.open().wait_until_stored()
        for name, link in LINKS.items():
            ready = median(return_visit(visitor, link) for _ in range(repeats))
            yield within(f"ready, return visit: {name}", ready, "bare Pyodide", bare, at_most=0.7)


def bare_start(bench):
    """Stock `loadPyodide()` in a worker, with nothing imported."""
    folder = shutil.copytree(downloads.pyodide(), bench.folder / "bare", dirs_exist_ok=True)
    (folder / "index.html").write_text(BARE_PAGE)
    (folder / "bare.js").write_text(BARE_WORKER)
    with Host(folder) as host, bench.visitor() as visitor:
        visitor.host = host
        return visitor.open().mark("ready")


def first_visit(bench, link):
    with bench.visitor() as visitor:
        bench.host.sent.clear()
        visitor.open(link)
        return visitor.mark("preview"), visitor.mark("ready"), visitor.bytes_before_ready() / 1e6


def return_visit(visitor, link):
    visitor.page.goto("about:blank")
    return visitor.open(link).mark("ready")
