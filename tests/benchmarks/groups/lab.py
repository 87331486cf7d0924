"""How many new pictures a second the Lab paints while a control moves, and how fast it switches."""

from functools import partial

from lrweb.analysis.lab.data.data_sets import BLANK, DATA_SETS, OWN
from tests.benchmarks.frame import Row
from tests.e2e.pointers import middle

SMOOTH, SMOOTH_ON_ANY_SET = 30, 20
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

# A frame counts, once, if a plot paints in it and data has arrived since any plot last painted.
# The clock starts at the first. `move` is called in every frame, as a hand that never rests would.
_COUNT = """async (seconds, move) => {
  const plots = [...Bokeh.index.all_views()].filter((view) => view.repainted && view.is_displayed);
  const models = [...plots[0].model.document.all_models];
  const sources = models.filter(({ type }) => type === "ColumnDataSource");
  let [arrived, painted, updates, frame] = [false, false, 0, 0];
  const onData = () => (arrived = true);
  const onPaint = () => ([painted, arrived] = [painted || arrived, false]);
  for (const source of sources) source.properties.data.change.connect(onData);
  for (const plot of plots) plot.repainted.connect(onPaint);
  let start = performance.now();
  while (performance.now() - start < (updates ? 1000 * seconds : 10000)) {
    move(models, frame++);
    await new Promise(requestAnimationFrame);
    if (painted && !updates) start = performance.now();
    if (painted) [painted, updates] = [false, updates + 1];
  }
  for (const source of sources) source.properties.data.change.disconnect(onData);
  for (const plot of plots) plot.repainted.disconnect(onPaint);
  if (!updates) throw new Error("nothing was painted");
  return (1000 * (updates - 1)) / (performance.now() - start);
}"""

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
    rate = visitor.page.evaluate(script, [label, seconds])
    visitor.ready()
    return rate


def turning(visitor, seconds):
    visitor.page.mouse.move(*middle(visitor.page.get_by_role("application")))
    visitor.page.mouse.down()
    rate = visitor.page.evaluate(f"seconds => ({_COUNT})(seconds, {_TURN})", seconds)
    visitor.page.mouse.up()
    visitor.ready()
    return rate


def playing(visitor, seconds):
    visitor.press("Play")
    rate = visitor.page.evaluate(f"seconds => ({_COUNT})(seconds, () => {{}})", seconds)
    visitor.press("Reset")
    return rate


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
        for label, link in list(SLIDERS.items())[: 1 if bench.smoke else None]:
            rate = dragging(visitor.open(f"view=lab&{link}"), label, seconds)
            yield Row(f"Dragging {label}", rate, " updates/s", at_least=SMOOTH)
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
            drags[name] = dragging(visitor, "Learning rate", seconds * 0.4)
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
