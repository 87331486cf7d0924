"""How many new pictures a second the Lab paints while a control moves, and how fast it switches."""

from functools import partial
from pathlib import Path

import numpy as np

from lrweb.analysis.lab.data.data_sets import BLANK, DATA_SETS, OWN
from tests.benchmarks.frame import Row
from tests.e2e.pointers import middle

SMOOTH, SMOOTH_ON_ANY_SET = 30, 20
PROMPT_MS = 60
SLIDERS = {
    "Rows": "",
    "Noise": "",
    "Positive share": "",
    "Test share": "",
    "Seed": "",
    "Polynomial degree": "",
    "Penalty strength λ": "",
    "L1 share": "lambda=0.05",
    "Threshold": "",
    "Learning rate": "",
    "Steps": "steps=15",
    "Step shown": "",
}
FOLDS = {"Positive share": "More on the data", "Threshold": "More on the model"}

_COUNT = (Path(__file__).parent / "_updates.js").read_text()

# To and fro over at most a dozen stops round where it stood, one stop a frame.
_SWEEP = """(label) => {
  let slider, direction = 1, low, high;
  return (models) => {
    if (!slider) {
      slider = models.find(({ title }) => title?.startsWith?.(`${label}\\n`));
      low = Math.max(slider.start, slider.value - 6 * slider.step);
      high = Math.min(slider.end, low + 12 * slider.step);
    }
    if (slider.value + slider.step > high + 1e-9) direction = -1;
    if (slider.value - slider.step < low - 1e-9) direction = 1;
    slider.value += direction * slider.step;
  };
}"""

# A mouse that holds the relief and swings to and fro, a move in every frame.
_TURN = """(() => {
  const plot = [...Bokeh.index.all_views()].find(({ model, el }) =>
    model.css_classes?.includes("turnable") && el.offsetWidth);
  const { left, top, width, height } = plot.el.getBoundingClientRect();
  return (_, frame) => dispatchEvent(new PointerEvent("pointermove", {
    pointerId: 1,
    clientX: left + width / 2 + 8 * Math.abs(frame % 60 - 30),
    clientY: top + height / 2,
  }));
})()"""

# Timed in the page, since after a quarter of a second Playwright looks only twice a second.
_STOPWATCH = """() => {
  const start = performance.now();
  let end;
  const observer = new MutationObserver(() => (end = performance.now()));
  observer.observe(document.documentElement, { attributeFilter: ["data-state"] });
  window.stopwatch = () => {
    observer.disconnect();
    if (end === undefined) throw new Error("the page did nothing");
    return (end - start) / 1000;
  };
}"""


def dragging(visitor, label, seconds):
    script = f"([label, seconds]) => ({_COUNT})(seconds, ({_SWEEP})(label))"
    seen = visitor.page.evaluate(script, [label, seconds])
    visitor.ready()
    return seen


def turning(visitor, seconds):
    visitor.page.mouse.move(*middle(visitor.page.get_by_role("application")))
    visitor.page.mouse.down()
    rate = visitor.page.evaluate(f"seconds => ({_COUNT})(seconds, {_TURN})", seconds)["rate"]
    visitor.page.mouse.up()
    visitor.ready()
    return rate


def playing(visitor, seconds):
    visitor.press("Play")
    rate = visitor.page.evaluate(f"seconds => ({_COUNT})(seconds, () => {{}})", seconds)["rate"]
    visitor.press("Reset")
    return rate


def late(waits):
    return float(np.percentile(waits, 95))


def seconds_to(visitor, action):
    visitor.page.evaluate(_STOPWATCH)
    action()
    return visitor.page.evaluate("window.stopwatch()")


def measure(bench):
    seconds = 0.2 if bench.smoke else 0.8
    with bench.visitor() as visitor:
        visitor.open()
        for title in FOLDS.values():
            visitor.press(title)
        waits = {}
        for label, link in list(SLIDERS.items())[: 1 if bench.smoke else None]:
            seen = dragging(visitor.open(f"view=lab&{link}"), label, seconds)
            waits[label] = seen["waits"]
            detail = f"{seen['plots']} plots; 95% of moves shown in {late(seen['waits']):.0f} ms"
            yield Row(f"Dragging {label}", seen["rate"], " updates/s", SMOOTH, detail=detail)
        moves = np.concatenate(list(waits.values()))
        slowest = max(waits, key=lambda label: late(waits[label]))
        detail = f"{len(moves)} moves; median {np.median(moves):.0f} ms; slowest is {slowest}"
        what = "From a moved control until every plot shows it, 95th percentile"
        yield Row(what, late(moves), " ms", at_most=PROMPT_MS, detail=detail)
        yield Row("Playing", playing(visitor.open("view=lab"), seconds), " updates/s", SMOOTH)
        for name in ("surface", "sigmoid"):
            rate = turning(visitor.open(f"view=lab&{name}=3d"), seconds)
            yield Row(f"Turning the {name}", rate, " updates/s", SMOOTH)
        rate = playing(visitor.open("view=lab&surface=3d&sigmoid=3d"), seconds)
        yield Row("Playing, with both in relief", rate, " updates/s", SMOOTH_ON_ANY_SET)

        names = [name for name in DATA_SETS if name not in (BLANK, OWN)][
            : 1 if bench.smoke else None
        ]
        opening, drags, plays = {}, {}, {}
        for name in names:
            opening[name] = seconds_to(visitor, partial(visitor.open, f"view=lab&data={name}"))
            plays[name] = playing(visitor, seconds * 0.4)
            visitor.open(f"view=lab&data={name}")
            drags[name] = dragging(visitor, "Learning rate", seconds * 0.4)["rate"]
        for what, rates in (("Dragging the rate", drags), ("Playing", plays)):
            worst = min(rates, key=rates.get)
            detail = f"{worst}; median {sorted(rates.values())[len(rates) // 2]:.0f}"
            title = f"{what}, slowest data set"
            yield Row(title, rates[worst], " updates/s", at_least=SMOOTH_ON_ANY_SET, detail=detail)
        worst = max(opening, key=opening.get)
        yield Row("Another data set, slowest", opening[worst], " s", detail=worst)

        visitor.open("view=lab")
        for tab in ("Penalty path", "Loss"):
            waited = seconds_to(visitor, partial(visitor.press, tab))
            yield Row(f"Showing the {tab} tab", waited, " s")
