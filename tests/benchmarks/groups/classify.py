"""From choosing a file to seeing its coefficients, timed inside the page."""

import os
import re
import warnings
from pathlib import Path

import pandas as pd
import statsmodels.api as sm

from tests.benchmarks.frame import Row, duration, timed, within
from tests.benchmarks.groups._tables import made_table
from tests.reference_cases import case_link, load_case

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
    yield from million_rows(bench)


def census(bench, case):
    peer_seconds, peer = timed(lambda: pandas_and_statsmodels(case))
    with bench.visitor() as visitor:
        seconds = until_shown(visitor.open(case_link(case)), case["path"])
        results = visitor.ready().download("Download results").json()
    assert abs(results["log_likelihood"] - peer.llf) < 1e-6
    what = "File chosen to coefficients shown: Adult, 32,561 rows"
    yield within(what, seconds, "native pandas with statsmodels", peer_seconds, at_most=1)
    with bench.visitor() as visitor:
        firth = until_shown(visitor.open(f"view=classify&target={case['target']}"), case["path"])
        visitor.press("Cancel")
        assert visitor.page.get_by_text("Firth").count()
    what = "The same with every column, which needs Firth"
    yield within(what, firth, "native pandas with statsmodels", peer_seconds, at_most=3)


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
    yield Row("Peak memory for that", peak / 1e9, " GB", at_most=1.5, detail=detail)


def until_shown(visitor, path):
    """Seconds from the file input's event to the frame that paints the table of estimates."""
    # Once ready, the page fetches what it may need later. A visitor is finding the file meanwhile.
    visitor.page.wait_for_timeout(1500)
    visitor.page.evaluate(_WATCH)
    visitor.page.get_by_label("Data file", exact=True).set_input_files(path)
    return visitor.page.evaluate("window.shownAfter")


def pandas_and_statsmodels(case):
    frame = pd.read_csv(case["path"], header=None, skipinitialspace=True, na_values="?")
    frame.columns = [f"x{at + 1}" for at in frame.columns]
    frame = frame[[*case["features"], case["target"]]].dropna()
    matrix = pd.get_dummies(frame[case["features"]], drop_first=True, dtype=float)
    with warnings.catch_warnings(action="ignore"):
        result = sm.Logit(frame[case["target"]] == case["positive"], sm.add_constant(matrix)).fit(
            disp=0
        )
    result.conf_int()
    return result


def peak_memory(browser):
    """The most that any tab's process has held, in bytes. Linux keeps the figure."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    statuses = (Path(f"/proc/{x['id']}/status") for x in processes if x["type"] == "renderer")
    return 1024 * max(int(re.search(r"VmHWM:\s*(\d+)", x.read_text())[1]) for x in statuses)
