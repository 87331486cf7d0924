"""Reading a file, scoring it and writing the predictions; in the browser and from the command."""

import csv
import io
import json
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from lrweb.data.examples.catalogue import EXAMPLES
from tests.benchmarks.frame import faster, timed, within
from tests.benchmarks.groups._jobs import saved
from tests.benchmarks.groups._tables import made_table

EUROPEAN = {"sep": ";", "decimal": ","}
PEER_COMMAND = """
import sys, pandas as pd, statsmodels.api as sm
frame = pd.read_csv(sys.argv[1])
design = sm.add_constant(pd.get_dummies(frame.drop(columns="y"), drop_first=True).astype(float))
print(sm.Logit(frame["y"], design).fit(disp=False).llf)
"""


def measure(bench):
    shrink = 20 if bench.smoke else 1
    mixed = made_table(50_000 // shrink, 6, (2, 5, 6, 7, 9, 14, 16, 37))
    yield from reading(bench, "50,000 rows, 6 numbers, 8 categories", saved(bench, mixed))
    yield from predicting(bench, "the same", saved(bench, mixed))
    dense = made_table(40_000 // shrink, 50)
    yield from reading(bench, "dense 40,000 × 50", saved(bench, dense))
    yield from predicting(bench, "the same", saved(bench, dense))
    narrow = made_table(200_000 // shrink, 2, (3,))
    yield from predicting(bench, "200,000 × 3", saved(bench, narrow))
    for name, target in (("credit", "Status"), ("churn", "Churn")):
        path = repeated(bench, name, target, shrink)
        yield from reading(bench, f"{name}, quoted", path)
        yield from predicting(bench, "the same", path)
    yield from reading(bench, "whole numbers with blanks, 100,000 × 12", counts(bench, shrink))
    european = made_table(60_000 // shrink, 10, (4, 40), seed=1)
    european.to_csv(path := bench.folder / "european.csv", **EUROPEAN, index=False)
    yield from reading(bench, "decimal commas, 60,000 × 12", path, **EUROPEAN)
    dense.head(5000 // shrink).to_excel(bench.folder / "table.xlsx", index=False)
    yield from reading(bench, "a workbook, 5,000 × 50", bench.folder / "table.xlsx")
    yield command("1,000 rows", saved(bench, mixed.head(1000).iloc[:, [0, 1, 2, 6, 7, -1]]))
    yield command("50,000 rows", saved(bench, mixed.iloc[:, [*range(10), -1]]))


def repeated(bench, name, target, shrink):
    """A real table, drawn out to 60,000 rows and written as R would."""
    frame = pd.read_csv(io.BytesIO(EXAMPLES[name].content())).dropna()
    outcome = frame.pop(target)
    frame = frame.assign(y=1 * (outcome == outcome.iloc[0]))
    frame = frame.sample(60_000 // shrink, replace=True, random_state=0)
    frame.to_csv(path := bench.folder / f"{name}.csv", index=False, quoting=csv.QUOTE_NONNUMERIC)
    return path


def counts(bench, shrink):
    """From a few values in the first column to one a row in the last, with CR LF."""
    random, shape = np.random.RandomState(0), (100_000 // shrink, 12)
    frame = pd.DataFrame(random.poisson(random.gamma(4, 3.0 ** np.arange(12), shape)))
    frame = frame.astype("Int64").mask(random.random(shape) < 0.03).add_prefix("n")
    frame.to_csv(path := bench.folder / "counts.csv", index=False, lineterminator="\r\n")
    return path


def reading(bench, name, path, **options):
    read = pd.read_csv if path.suffix == ".csv" else partial(pd.read_excel, engine="calamine")
    # Left alone, pandas reads a large file on every core.
    with pd.option_context("mode.max_threads", 1):
        peer_seconds, frame = timed(lambda: read(path, **options))
    column = frame.select_dtypes("number").std().idxmax()
    for where, (seconds, total) in on_both(bench, path, "read", column):
        assert total == pytest.approx(frame[column].sum())
        goal = 1.5 if where == "natively" else 3
        yield within(f"Reading {where}: {name}", seconds, "native pandas", peer_seconds, goal)


def predicting(bench, name, path):
    def design(frame):
        return sm.add_constant(
            pd.get_dummies(frame.drop(columns="y"), drop_first=True).astype(float)
        )

    def score():
        frame = pd.read_csv(path)
        frame["probability"] = model.predict(design(frame))
        frame.to_csv(io.BytesIO(), index=False)
        return frame["probability"].iloc[-1]

    training = pd.read_csv(path)
    model = sm.Logit(training["y"], design(training)).fit(disp=False)
    peer_seconds, expected = timed(score)
    for where, (seconds, last) in on_both(bench, path, "score"):
        assert last == pytest.approx(expected)
        what = f"File to predictions file, {where}: {name}"
        goal = 2 if where == "natively" else None
        yield faster(what, seconds, "native pandas with statsmodels", peer_seconds, goal)


def command(name, path):
    def run(*arguments):
        return json.loads(subprocess.check_output([sys.executable, *arguments]))

    seconds, results = timed(lambda: run("-m", "lrweb.cli", "fit", path, "--target=y", "--json"))
    peer_seconds, expected = timed(lambda: run("-c", PEER_COMMAND, path))
    assert results["log_likelihood"] == pytest.approx(expected)
    what = f"lrweb fit, with its five folds: {name}"
    return faster(what, seconds, "a statsmodels script without folds", peer_seconds)


def on_both(bench, path, *job):
    yield "in the browser", bench.python.call(time_file_job, bench.python.put(path), *job)
    yield "natively", time_file_job(path, *job)


def time_file_job(path, job, column=None):
    """The least seconds of several runs, and an answer to hold against the peer's."""
    import time

    import numpy as np

    import lrweb
    from lrweb.core.work import finish
    from lrweb.export.predictions import predictions_csv

    def read():
        return float(np.nansum(lrweb.read_table(path)[column].numbers))

    def score():
        content = finish(predictions_csv(lrweb.predict(result, path)))
        return float(content[-200:].rsplit(b",", 3)[1])

    if job == "score":
        result = lrweb.fit(lrweb.read_table(path), lrweb.Settings(target="y"))
    times = []
    while len(times) < 20 and sum(times) < 1:
        start = time.perf_counter()
        answer = score() if job == "score" else read()
        times.append(time.perf_counter() - start)
    return min(times), answer
