"""From choosing a file to seeing its coefficients, timed inside the page."""

import os
import re
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
import statsmodels.api as sm

from tests.benchmarks.frame import Row, duration, timed, within
from tests.benchmarks.groups._tables import made_table
from tests.benchmarks.groups.start import bare_site, bare_start
from tests.e2e.harness import DESKTOP
from tests.reference_cases import case_link, load_case

_PEER = "native pandas with statsmodels"
# By name: rows, numbers, the categories' levels, and the target.
_TABLES = {
    "50,000 rows with categories, 61 terms": (50_000, 6, (3, 5, 8, 12, 12, 20), 0.5),
    "200,000 rows with categories, 52 terms": (200_000, 8, (3, 5, 8, 12, 20), 0.5),
    "dense 100,000 × 30": (100_000, 30, (), 2),
}
_WINDOWS = {"a laptop's window": DESKTOP, "a window that holds it all": DESKTOP | {"height": 3200}}
# A visitor is finding the file meanwhile, and the page is getting ready for it.
_SEARCH_MS = 3000

_UNTIL_READY = """() => {
  const root = document.documentElement;
  window.shownAfter = new Promise((resolve) => addEventListener("input", ({ timeStamp }) => {
    const look = () => root.dataset.state === "ready"
      && setTimeout(() => resolve((performance.now() - timeStamp) / 1000));
    new MutationObserver(look).observe(root, { attributeFilter: ["data-state"] });
  }, { capture: true, once: true }));
}"""

# The longest turn that Python takes unasked, which is the longest that an action can wait for one.
_LONGEST_CHORE = """(() => {
  const post = Worker.prototype.postMessage;
  window.longestChore = 0;
  Worker.prototype.postMessage = function (message) {
    const start = performance.now();
    const note = () => (longestChore = Math.max(longestChore, performance.now() - start));
    if (message.request?.includes('"chore"'))
      this.addEventListener("message", note, { once: true });
    post.call(this, message);
  };
})()"""

_WATCH = """() => {
  const within = (root) => [...root.querySelectorAll("*")].flatMap(
    (each) => [each, ...(each.shadowRoot ? within(each.shadowRoot) : [])]);
  const { shadowRoot } = within(document).find((each) => each.matches(".results"));
  const holdsTable = (root) => within(root).some((x) => x.matches("td") && x.checkVisibility());
  window.shownAfter = new Promise((resolve) => addEventListener("input", ({ timeStamp }) => {
    const look = () => (holdsTable(shadowRoot)
      ? setTimeout(() => resolve((performance.now() - timeStamp) / 1000))
      : requestAnimationFrame(look));
    look();
  }, { capture: true, once: true }));
}"""


def measure(bench):
    if folder := os.environ.get("LRWEB_REFERENCE_DATA"):
        yield from census(bench, load_case(Path(folder), "mle_adult"))
    yield from made_tables(bench)
    yield from small_table(bench)
    yield from million_rows(bench)


def census(bench, case):
    peer_seconds, peer = timed(lambda: census_natively(case))
    with bench.visitor() as visitor:
        seconds = until_shown(visitor.open(case_link(case)), case["path"])
        results = visitor.ready().download("Download results").json()
    assert abs(results["log_likelihood"] - peer.llf) < 1e-6
    what = "File chosen to coefficients shown: Adult, 32,561 rows"
    yield within(what, seconds, _PEER, peer_seconds, at_most=2)
    with bench.visitor() as visitor:
        firth = until_shown(visitor.open(f"view=classify&target={case['target']}"), case["path"])
        visitor.press("Cancel")
        assert visitor.page.get_by_text("Firth").count()
    what = "The same with every column, which needs Firth"
    yield within(what, firth, _PEER, peer_seconds, at_most=3)


def made_tables(bench):
    path = bench.folder / "made.csv"
    for name, (rows, numbers, levels, most) in list(_TABLES.items())[: 1 if bench.smoke else None]:
        frame = made_table(5000 if bench.smoke else rows, numbers, levels, seed=3)
        frame.to_csv(path, index=False, float_format="%.5g")
        peer_seconds, peer = timed(partial(made_natively, path))
        with bench.visitor() as visitor:
            seconds = until_shown(visitor.open("view=classify"), path)
            results = visitor.ready().download("Download results").json()
        assert abs(results["log_likelihood"] - peer.llf) < 1e-6
        what = f"File chosen to coefficients shown: {name}"
        yield within(what, seconds, _PEER, peer_seconds, at_most=most)


def small_table(bench):
    with bare_site(bench) as bare_host:
        bare = bare_start(bench, bare_host)
    path = bench.folder / "small.csv"
    made_table(950, numbers=6, levels=(2, 3, 5), seed=3).to_csv(path, index=False)
    for name, window in _WINDOWS.items():
        with bench.visitor(viewport=window) as visitor:
            visitor.page.add_init_script(_LONGEST_CHORE)
            seconds = until_shown(visitor.open("view=classify"), path, _UNTIL_READY)
            assert visitor.page.get_by_text("Brier score").is_visible()
            longest = visitor.page.evaluate("longestChore")
        what = f"File chosen to everything shown: 950 rows, in {name}"
        yield within(what, seconds, "bare Pyodide", bare, at_most=0.3)
    yield Row("The longest that getting ready for a file can delay an action", longest, " ms")


def million_rows(bench):
    rows = 20_000 if bench.smoke else 1_000_000
    frame = made_table(rows, numbers=14, levels=(2, 3, 5, 8, 12, 30))
    seconds = []
    for count in (rows // 10, rows):
        path = bench.folder / "tall.csv"
        frame.head(count).to_csv(path, index=False, float_format="%.5g")
        with bench.visitor() as visitor:
            seconds.append(until_shown(visitor.open("view=classify"), path))
            assert visitor.ready().download("Download results").json()["rows_used"] == count
            peak = peak_memory(bench.browser)
    what = f"File chosen to coefficients shown: {rows:,} rows × 20 mixed columns"
    yield within(what, seconds[1], "a tenth of it", seconds[0], at_most=12)
    detail = f"the whole tab, cross-validation included; shown after {duration(seconds[1])}"
    yield Row("Peak memory for that", peak / 1e9, " GB", at_most=0.9, detail=detail)


def until_shown(visitor, path, watch=_WATCH):
    """Seconds from the file input's event to the frame that paints the table of estimates."""
    visitor.page.wait_for_timeout(_SEARCH_MS)
    visitor.page.evaluate(watch)
    visitor.page.get_by_label("Data file", exact=True).set_input_files(path)
    return visitor.page.evaluate("window.shownAfter")


def census_natively(case):
    frame = pd.read_csv(case["path"], header=None, skipinitialspace=True, na_values="?")
    frame.columns = [f"x{at + 1}" for at in frame.columns]
    frame = frame[[*case["features"], case["target"]]].dropna()
    return fitted(frame[case["features"]], frame[case["target"]] == case["positive"])


def made_natively(path):
    frame = pd.read_csv(path)
    return fitted(frame.drop(columns="y"), frame.y)


def fitted(features, outcome):
    matrix = pd.get_dummies(features, drop_first=True, dtype=float)
    with warnings.catch_warnings(action="ignore"):
        result = sm.Logit(outcome, sm.add_constant(matrix)).fit(disp=0)
    result.conf_int()
    return result


def peak_memory(browser):
    """The most that any tab's process has held, in bytes. Linux keeps the figure."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    statuses = (Path(f"/proc/{x['id']}/status") for x in processes if x["type"] == "renderer")
    return 1024 * max(int(re.search(r"VmHWM:\s*(\d+)", x.read_text())[1]) for x in statuses)
