"""From a file to each newer feature's answer: in the page, by the command and in Python."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

import lrweb
from tests.benchmarks.frame import Row, duration, timed
from tests.benchmarks.groups._tables import made_table
from tests.benchmarks.groups.lab import seconds_to

USUAL_ROWS = 3000
_CASE = "Try one case"


@dataclass(frozen=True)
class Feature:
    """Each of the three ways also reads the file, fits it and cross-validates."""

    link: str = ""
    arrange: Callable = lambda frame: frame
    clicks: tuple[str, ...] = ()
    """In the page, by the start of their names. The first is pressed again to close its fold."""
    options: tuple[str, ...] = ()
    """For `lrweb fit`."""
    then: Callable = lambda result, path: None


def surveyed(frame):
    unit = np.arange(len(frame)) % 120
    return frame.assign(unit=unit, stratum=unit % 15, weight=1.5 + unit % 7)


def matched(frame):
    return frame.assign(group=frame.groupby("y").cumcount() // 2)


def with_blanks(frame):
    holes = np.random.RandomState(0).rand(len(frame), 3) < 0.1
    return frame.assign(**frame[["n0", "n1", "c0"]].mask(holes))


def by_hand(name):
    return Feature(
        clicks=(_CASE, name.title()),
        options=("--further", name),
        then=lambda result, _: lrweb.further(result, name),
    )


FEATURES = {
    "A plain fit": Feature(),
    "A filter, a new column and bands, and their forms": Feature(
        "filter=n0>-1&column.ratio=n1/n2&cut.n3=0,500",
        clicks=("Prepare", "Keep only some rows", "Cut into bands", "Merge or rename levels"),
    ),
    "A survey": Feature("survey_weights=weight&cluster=unit&survey_strata=stratum", surveyed),
    "Matched sets": Feature("matched=group", matched),
    "Imputation": Feature("missing=impute", with_blanks),
    "The bootstrap": Feature("validation=bootstrap"),
    "The report": Feature(
        clicks=("Download report",),
        options=("--export", "report.html"),
        then=lambda result, path: result.report(path.with_suffix(".html")),
    ),
    "Predictions with reasons": Feature(
        clicks=("With reasons", "Download predictions"),
        options=("--save", "model.json"),
        then=lambda result, path: lrweb.predict(result, path, reasons=True).to_frame(),
    ),
    "A points table": by_hand("points"),
    "A nomogram": by_hand("nomogram"),
}


def measure(bench):
    path = bench.folder / "features.csv"
    sizes = [300] if bench.smoke else [USUAL_ROWS, 10 * USUAL_ROWS]
    with bench.visitor() as visitor:
        visitor.open("view=classify").page.wait_for_timeout(3000)
        for name, feature in list(FEATURES.items())[: 2 if bench.smoke else None]:
            for rows in sizes:
                frame = made_table(rows, numbers=5, levels=(3, 7, 11), rarity=0.7, seed=11)
                feature.arrange(frame).to_csv(path, index=False)
                page = in_page(visitor, feature, path)
                command, python = (
                    duration(timed(partial(way, feature, path), repeats=1)[0])
                    for way in (by_command, in_python)
                )
                detail = f"the command {command}; Python {python}"
                yield Row(f"{name}, in the page: {rows:,} rows", page, " s", detail=detail)


def in_page(visitor, feature, path):
    def click(name):
        page = visitor.page
        controls = page.get_by_role("button", name=name).or_(
            page.get_by_role("checkbox", name=name)
        )
        controls.first.click()
        visitor.ready()

    visitor.open(f"view=classify&target=y&{feature.link}")
    steps = [partial(visitor.choose, path), *(partial(click, name) for name in feature.clicks)]
    seconds = sum(seconds_to(visitor, step) for step in steps)
    assert visitor.page.get_by_role("heading", name="How well it predicts").is_visible()
    assert not visitor.alert
    if len(feature.clicks) > 1:
        click(feature.clicks[0])
    visitor.press("Close")
    return seconds


def by_command(feature, path):
    commands = [("fit", path, "--target=y", f"--settings={feature.link}", *feature.options)]
    if "--save" in feature.options:
        commands.append(("predict", feature.options[-1], path, "--reasons"))
    for arguments in commands:
        subprocess.check_output([sys.executable, "-m", "lrweb.cli", *arguments], cwd=path.parent)


def in_python(feature, path):
    result = lrweb.fit(path, feature.link, target="y")
    lrweb.validate(result)
    feature.then(result, path)
