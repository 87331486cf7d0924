"""Nothing that a visitor does puts an analysis beyond Undo's reach."""

import gc
import html
import itertools
import re
import weakref
from random import Random
from types import SimpleNamespace

import pytest

from lrweb.app.classify.history import memory
from lrweb.app.page import ChosenFile
from lrweb.core.work import finish
from lrweb.data.io.reading import read_table
from lrweb.data.prepare import preparation
from lrweb.notices import Unanswered
from tests.analysis.models import fit
from tests.app.classify.driver import Driver, patients
from tests.app.classify.tables import (
    CODEBOOK,
    GROUPED,
    ONE_CLASS,
    OTHER,
    PICTURE,
    UNCLEAR,
    cells,
    coded,
    without_outcome,
)
from tests.data.io.test_workbooks import xlsx

BOOK = xlsx(First=cells(OTHER), Second=cells(patients()))


@pytest.fixture
def worked():
    """An analysis that took some work: a pin, and then other settings."""
    driver = Driver().choose(patients(), "patients.csv").unfold("compare").act("compare.pin")
    return driver.change(omit=["dose"], blank={"ward": ["north"]}, threshold=0.3)


def analysis(driver):
    state = driver.state
    coefficients = state.result and state.result.pipeline.coefficients.tolist()
    pinned = state.pin and state.pin.settings.to_link()
    return state.file, driver.settings.to_link(), pinned, coefficients


LOSSES = {
    "another study": lambda d: d.choose(OTHER, "other.csv"),
    "pasted cells": lambda d: d.choose(patients(seed=3).replace(",", "\t"), "Pasted cells"),
    "a codebook, opened anyway": lambda d: d.choose(CODEBOOK, "book.csv").act("classify.anyway"),
    "rows above the table": lambda d: d.change(title_rows=3),
    "an example": lambda d: d.open("view=classify&data=stroke"),
    "a bare link": lambda d: d.open("view=classify"),
    "close": lambda d: d.act("classify.close"),
    "reset": lambda d: d.act("classify.afresh"),
    "a model file": lambda d: d.choose(d.act("classify.save").sent[-1]["content"], "model.json"),
    "another pin": lambda d: d.act("compare.pin"),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_one_undo_brings_the_whole_analysis_back_and_redo_leaves_it_again(worked, loss):
    before = analysis(worked)
    after = analysis(LOSSES[loss](worked))
    assert after != before
    assert analysis(worked.undo()) == before
    assert "Pin the current model instead" in worked.text
    assert analysis(worked.redo()) == after


@pytest.mark.parametrize("content", [CODEBOOK, UNCLEAR, ONE_CLASS, PICTURE, coded()], ids=range(5))
def test_a_file_without_a_result_replaces_nothing(worked, content):
    before, steps = analysis(worked), len(worked.state.history.past)
    assert '"new.csv" has not replaced "patients.csv"' in worked.choose(content, "new.csv").text
    assert (analysis(worked), len(worked.state.history.past)) == (before, steps)
    assert "new.csv" not in worked.act("classify.dismiss").text


def test_cancel_at_any_point_of_a_second_file_changes_nothing(worked, monkeypatch):
    monkeypatch.setattr("lrweb.app.runner.SLICE_SECONDS", 1e-5)
    before, labels = analysis(worked), set()
    for slices in range(1, 500):
        worked.drop(OTHER, "other.csv")
        for _ in range(slices):
            worked.runner.advance()
        if worked.state.file.name == "other.csv":
            break
        labels.add(worked.runner.progress and str(worked.runner.progress.message))
        worked.runner.stop()
        assert analysis(worked) == before
    assert any("Fitting" in str(label) for label in labels)


def test_a_cancelled_example_returns_to_the_analysis_and_redo_takes_it_up_again(worked):
    before = analysis(worked)
    worked.view.open("view=classify&data=stroke")
    worked.runner.stop()
    assert analysis(worked) == before
    assert worked.redo().state.result.pipeline.outcome.column == "Stroke"


def test_a_refused_change_is_no_step_and_leaves_redo_alone(worked):
    later = analysis(worked)
    earlier = analysis(worked.undo())
    assert analysis(worked.act("model.positive", value="maybe")) == earlier
    assert analysis(worked.redo()) == later


@pytest.mark.parametrize("blank", [False, True], ids=["no column", "a blank column"])
def test_next_months_rows_are_offered_for_scoring(worked, blank):
    before = analysis(worked)
    worked.choose(without_outcome(patients(30, seed=5), blank), "june.csv")
    assert 'no values of "outcome"' in worked.text
    assert "30 rows predicted" in worked.act("classify.score").text
    assert (analysis(worked), worked.alerts) == (before, [])


@pytest.mark.parametrize("name", ["study.xlsx", "study (2).xlsx"])
def test_a_workbook_dropped_again_keeps_its_sheet_and_settings(name):
    driver = Driver().choose(BOOK, "study.xlsx").act("classify.sheet", value="Second")
    link = driver.change(omit=["dose"]).settings.to_link()
    driver.choose(xlsx(First=cells(OTHER), Second=cells(patients(150))), name)
    assert (driver.settings.to_link(), driver.state.table.n_rows) == (link, 150)


def test_rows_left_out_of_one_file_are_not_left_out_of_the_next(worked):
    worked.change(footer_rows=20).choose(patients(seed=4), "next.csv")
    assert (worked.state.table.n_rows, worked.settings.omit) == (200, ["dose"])


def test_each_sheet_keeps_its_own_settings():
    driver = Driver().choose(BOOK, "study.xlsx").change(blank={"site": ["west"]}, footer_rows=5)
    first = analysis(driver)
    driver.act("classify.sheet", value="Second")
    assert (driver.terms[0], driver.state.table.n_rows, driver.alerts) == ("age", 200, [])
    assert analysis(driver.act("classify.sheet", value="First")) == first


def test_clearing_rows_above_the_table_brings_the_settings_back(worked):
    before = analysis(worked)
    assert worked.change(title_rows=1).settings.omit == []
    assert analysis(worked.change(title_rows=None)) == before


def test_back_from_an_example_finds_the_pin_too(worked):
    before, link = analysis(worked), worked.settings.to_link()
    assert analysis(worked.open("view=classify&data=stroke").open(link)) == before


def test_a_drag_is_one_step_or_none_if_it_ends_where_it_began(worked):
    for values in ((0.4, 0.5, 0.6), (0.7, 0.8), (0.9, 0.8)):
        worked.page.stroke = "begun"
        for value in values:
            worked.change(threshold=value)
        worked.page.stroke = "ended"
    assert [worked.undo().settings.threshold for _ in range(2)] == [0.6, 0.3]


def test_old_results_are_let_go_and_fitted_again_with_their_pin(worked):
    verdict = worked.text.partition("On the")[2][:150]
    before = analysis(worked)
    fits = [weakref.ref(each.trained) for each in (worked.state.result, worked.state.pin.result)]
    steps = memory.MOST_RESULTS + 2
    for seed in range(steps):
        worked.choose(patients(seed=10 + seed))
    gc.collect()
    assert [each() for each in fits] == [None, None]
    for _ in range(steps):
        worked.undo()
    assert analysis(worked) == before
    assert "model" in verdict and verdict in worked.text


def test_a_large_tables_results_are_not_held(worked, monkeypatch):
    monkeypatch.setattr(memory, "MOST_CELLS", 2000)
    for seed in range(4):
        worked.change(seed=seed + 1)
    held = {id(each.result) for each in worked.state.history.past if each.result}
    assert len(held) == 2


def test_new_columns_and_filtered_rows_count_towards_that(worked, monkeypatch):
    monkeypatch.setattr(memory, "MOST_CELLS", 1500)
    for least in range(4):
        worked.change(filter=f"age > {least + 40}", column={"half": "dose / 2"})
    assert not any(each.result and each.settings.filter for each in worked.state.history.past)


def test_the_oldest_files_give_way_at_the_bound(monkeypatch):
    monkeypatch.setattr(memory, "MOST_FILE_BYTES", 3.5 * len(patients()))
    driver = Driver()
    for seed in range(6):
        driver.choose(patients(seed=seed), f"{seed}.csv")
    assert [each.file.name for each in driver.state.history.past] == ["3.csv", "4.csv"]


def test_files_to_predict_count_towards_that_bound(worked, monkeypatch):
    monkeypatch.setattr(memory, "MOST_FILE_BYTES", 3.5 * len(patients()))
    for seed in range(1, 6):
        worked.page.choose_file("predict", ChosenFile(f"{seed}.csv", patients(seed=seed).encode()))
    assert [each.predict_file.file.name for each in worked.state.history.past] == ["4.csv"]


CHANGES = [
    *("omit=age", "omit=", "method=firth", "method=auto", "shape.age=log", "threshold=0.2"),
    *("target=ward", "target=dose", "target=", "target=cases", "trials=n", "trials="),
    *("header=none", "header=auto", "title_rows=2", "title_rows=", "sheet=Second"),
    *("blank.ward=north", "separator=semicolon", "separator=auto", "threshold=0.6"),
]
CHANGES += [
    *("filter=age > 55", "filter=", "filter=agee > 1", "column.half=dose / 2", "missing=indicator"),
    *("column.old=age > 60&target=old", "cut.half=2,5", "shape.half=log", "pool.ward=70"),
]
FILES = [patients(), patients(seed=2), OTHER, UNCLEAR, ONE_CLASS, PICTURE, CODEBOOK, GROUPED, BOOK]
FILES += [coded(), without_outcome(patients())]


@pytest.mark.parametrize("seed", [0])
def test_a_walk_of_300_actions_is_always_true_to_its_settings_and_undoes_to_the_start(
    seed, monkeypatch
):
    # A clock that ticks when it is read, so that each slice is the same few steps on any machine.
    clock = SimpleNamespace(perf_counter=itertools.count(0, 0.007).__next__)
    monkeypatch.setattr("lrweb.app.runner.time", clock)
    driver, random = Driver().choose(patients()).unfold("columns", "compare"), Random(seed)
    driver.unfold("prepare")
    state, links = driver.state, [driver.settings.to_link()]
    start, first_steps = analysis(driver), len(state.history.past)

    def undo():
        if len(state.history.past) > first_steps:
            driver.page.step_history("classify", "undo")

    moves = [
        *[lambda: state.apply(random.choice(CHANGES))] * 4,
        *[lambda: driver.drop(random.choice(FILES), f"{random.randrange(2)}.csv")] * 4,
        lambda: driver.drop(patients(seed=random.randrange(100))),
        lambda: state.apply(f"lambda={random.random() / 100}"),
        *[lambda: answer(driver, random)] * 3,
        *[lambda: prepare(driver, random)] * 4,
        lambda: driver.view.open(random.choice(links[-8:])),
        lambda: driver.view.open("view=classify&data=stroke"),
        lambda: driver.page.act("compare.pin"),
        lambda: driver.page.act(random.choice(["classify.close", "classify.afresh"])),
        lambda: driver.page.step_history("classify", "redo"),
        undo,
        driver.runner.stop,
    ]
    seen = {}
    for _ in range(300):
        random.choice(moves)()
        # The next action comes at once, in the middle of the work, or after it.
        random.choice([list, driver.runner.advance, driver.finish, driver.finish])()
        links.append(driver.settings.to_link())
        assert (">Comparison</th>" in driver.html) == (state.result is not None)
        if state.result is not None:
            seen[state.file.content, links[-1]] = check_result(driver)
    assert len(seen) >= 20

    found, end = {}, analysis(driver.finish())
    steps = len(state.history.past) - first_steps
    for _ in range(steps):
        if driver.undo().state.result is not None:
            found[state.file.content, driver.settings.to_link()] = check_result(driver)
    assert analysis(driver) == start
    assert all(found[key] == seen[key] for key in found.keys() & seen.keys())
    for _ in range(steps):
        driver.redo()
    assert analysis(driver)[:3] == end[:3]


def answer(driver, random):
    state = driver.state
    offered = state.offered and state.offered.problem
    for problem, action in ((offered, "classify.anyway"), (state.problem, "classify.answer")):
        if isinstance(problem, Unanswered):
            question = random.choice(problem.questions)
            return driver.page.act(action, random.choice(question.answers).link)
    return driver.page.act(random.choice(["classify.anyway", "classify.score"]))


def prepare(driver, random):
    """Some of the fold's controls, as they stand on the page."""
    for action in ("add|edit|remove", "menu", "menu", "entry", "remove|apply"):
        found = re.findall(
            rf'data-action="(prepare\.(?:{action}))" data-key="(.*?)"(.*?)</[bsl]', driver.html
        )
        if found:
            name, key, rest = random.choice(found)
            values = ["true"] if "is." in key else re.findall('value="(.*?)"', rest) or [""]
            driver.page.act(name, html.unescape(key), html.unescape(random.choice(values)))


def check_result(driver):
    """Against a fit that knows nothing of the page's past."""
    table = read_table(driver.state.file.content, driver.settings)
    expected = fit(table, driver.settings.replace(intervals="wald")).pipeline.coefficients.tolist()
    assert driver.state.result.pipeline.coefficients.tolist() == expected
    assert driver.state.table.names == table.names
    prepared = finish(preparation.prepare(table, driver.settings)).table
    shown = driver.state.prepared.table
    assert (shown.names, shown.n_rows, driver.state.unfit) == (prepared.names, prepared.n_rows, {})
    return expected


@pytest.mark.parametrize("purpose", ["predict", "test"])
@pytest.mark.parametrize("ending", ["refused", "cancelled"])
def test_a_second_file_chosen_during_a_fit_outlasts_its_failure(worked, purpose, ending):
    result, file = worked.state.result, ChosenFile("june.csv", patients(30, seed=5).encode())
    worked.page.act("model.positive", "", "maybe" if ending == "refused" else "no")
    worked.page.choose_file(purpose, file)
    assert worked.state.result is None
    if ending == "cancelled":
        worked.runner.stop()
    state = worked.finish().state
    assert (state.result, getattr(state, f"{purpose}_file").file) == (result, file)
    worked.undo()
    assert (state.result, getattr(state, f"{purpose}_file")) == (result, None)
