"""Looking at the table: its pages, and each column's picture."""

import html
import io
import re

import numpy as np
import pandas as pd
import pytest

from lrweb.app.classify.data.preview import PAGE_COLUMNS, PAGE_ROWS
from lrweb.app.classify.model import distribution
from lrweb.notices import Refusal
from lrweb.plots.theme import class_style
from tests.app.classify.driver import Driver, patients, ratings

FRAME = pd.read_csv(io.StringIO(patients()))


def plain(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def page_of(driver):
    """The header and then the rows, as text."""
    table = re.search(r'<table class="preview">.*?</table>', driver.html, re.DOTALL)[0]
    rows = re.findall(r"<tr.*?</tr>", table, re.DOTALL)
    return [[plain(x) for x in re.findall(r"<t[hd]\b.*?</t[hd]>", row, re.DOTALL)] for row in rows]


def numbers_of(driver):
    return [int(row[0].split()[0]) for row in page_of(driver)[1:]]


def row_of(driver, name):
    rows = re.search(r'<table class="columns">.*?</table>', driver.html, re.DOTALL)[0].split("<tr")
    return next(row for row in rows if f'data-action="columns.use" data-key="{name}"' in row)


def words_of(driver, name):
    """What a screen reader says of a column's picture."""
    found = re.findall(r'role="img" aria-label="(.*?)"', row_of(driver, name))
    return list(map(html.unescape, found))


def opened(table, link=""):
    table = table.to_csv(index=False) if isinstance(table, pd.DataFrame) else table
    return Driver(f"view=classify&{link}").choose(table).unfold("columns").act("preview.open")


def test_the_pages_hold_every_row_once_and_none_is_a_step_of_history():
    driver = Driver().choose(patients())
    assert numbers_of(driver) == [2, 3, 4, 5]
    seen, steps = page_of(driver.act("preview.open"))[1:], len(driver.state.history.past)
    while seen[-1][0] != "201":
        seen += page_of(driver.act("preview.rows", "next"))[1:]
    assert [",".join(row[1:]) for row in seen] == patients().splitlines()[1:]
    last = numbers_of(driver)
    assert numbers_of(driver.act("preview.rows", "next")) == last
    assert numbers_of(driver.act("preview.rows", "previous"))[-1] == last[0] - 1
    assert numbers_of(driver.act("preview.rows", "first").act("preview.rows", "previous"))[0] == 2
    assert numbers_of(driver.act("preview.rows", "last")) == last
    assert numbers_of(driver.act("preview.open")) == [2, 3, 4, 5]
    assert len(driver.state.history.past) == steps


def test_a_row_is_found_by_its_number_in_the_file():
    driver = opened("A title\n\n" + patients())
    assert numbers_of(driver.act("preview.go", value="100")) == list(range(100, 100 + PAGE_ROWS))
    assert ",".join(page_of(driver)[1][1:]) == patients().splitlines()[97]
    assert numbers_of(driver.act("preview.go", value="1"))[0] == 4
    for typed in ("204", "0", "2.5", "soon", "1e999"):
        with pytest.raises(Refusal, match="numbered from 4 to 203"):
            driver.act("preview.go", value=typed)


def test_another_file_starts_closed_at_its_top():
    driver = opened(patients()).act("preview.rows", "last")
    assert numbers_of(driver.choose(patients(50), "other.csv")) == [2, 3, 4, 5]


def test_a_wide_table_is_paged_sideways():
    wide = FRAME.join(pd.DataFrame({f"c{at}": FRAME.age + at for at in range(130)}))
    driver = opened(wide, "target=outcome&feature=age")
    assert page_of(driver)[0][1:] == list(wide)[:PAGE_COLUMNS]
    header, first, *_ = page_of(driver.act("preview.columns", "last"))
    assert header[1:] == list(wide)[2 * PAGE_COLUMNS :]
    assert float(first[-1]) == wide.c129[0]


def test_new_and_changed_columns_and_rows_left_out_are_marked():
    driver = opened(patients(), "column.half=dose/2&cut.age=60&filter=ward!='east'")
    header, *rows = page_of(driver)
    assert header[1:] == ["half new", "age changed", "dose", "ward", "outcome"]
    for row, case in zip(rows, FRAME.itertuples(), strict=False):
        assert ("left out" in row[0]) == (case.ward == "east")
        assert float(row[1]) == pytest.approx(case.dose / 2)
        assert row[2] == f"{'under 60' if case.age < 60 else '60 or more'} ({case.age})"
    assert f"The filter leaves out {(FRAME.ward == 'east').sum()} rows" in driver.text
    assert "<small>new</small>" in row_of(driver, "half")


def test_levels_are_counted_by_class_in_the_rows_that_pass_the_filter():
    driver = opened(patients(), "filter=age>55")
    counts = pd.crosstab(*FRAME[FRAME.age > 55][["ward", "outcome"]].T.to_numpy())
    expected = [
        f"{x.Index}: {x.yes + x.no} (yes: {x.yes} and no: {x.no})" for x in counts.itertuples()
    ]
    assert words_of(driver, "ward") == expected
    assert f'background:{class_style(1).colour}"></i>yes' in driver.html
    assert "Only the rows that pass the filter" in driver.text


def test_a_histogram_is_weighted_and_has_the_rows_that_a_blank_keeps_from_the_fit():
    frame = FRAME.assign(n=np.arange(200) % 3 + 1, dose=FRAME.dose.mask(FRAME.index < 20))
    driver = opened(frame, "target=outcome&weights=n&weights_are=counts")
    yes, no = (frame[frame.outcome == label] for label in ("yes", "no"))
    means = [f"{np.average(each.age, weights=each.n):.4g}" for each in (yes, no)]
    span = f"From {frame.age.min():g} to {frame.age.max():g}."
    assert words_of(driver, "age") == [f"{span} Mean: yes: {means[0]} and no: {means[1]}."]
    assert words_of(driver, "dose")[1].startswith(f"(blank): {frame.n[:20].sum()} (")
    assert 'Weighted by "n"' in driver.text
    edges = np.histogram_bin_edges(frame.age, 20)
    sizes = np.histogram(yes.age, edges, weights=yes.n)[0]
    tallest = np.histogram(frame.age, edges, weights=frame.n)[0].max()
    drawn = re.findall(r"v([\d.]+)", re.search(r'<path d="(.*?)"', row_of(driver, "age"))[1])
    assert list(map(float, drawn)) == pytest.approx(36 * sizes[sizes > 0] / tallest, abs=0.06)


def test_trials_are_counted_as_successes_and_failures():
    table = "site,dose,dead,n\na,1,1,10\nb,2,4,10\na,3,6,10\nb,4,9,12\n"
    assert "a: 20 (success: 7 and failure: 13)" in words_of(
        opened(table, "target=dead&trials=n"), "site"
    )


@pytest.mark.parametrize(
    ("link", "name", "order"),
    [
        ("", "rating", ["poor", "fair", "good", "excellent"]),
        ("cut.hours=9,25", "hours", ["under 9", "9 to <25", "25 or more"]),
        ("levels.team=b&levels.team=a", "team", ["b", "a"]),
    ],
)
def test_ordered_levels_are_listed_in_their_order(link, name, order):
    driver = opened(ratings(), f"target=rating&{link}")
    assert [each.split(":")[0] for each in words_of(driver, name)] == order


def test_without_an_outcome_the_bars_are_not_split():
    driver = opened(FRAME, "target=nothing")
    assert words_of(driver, "ward")[0] == f"east: {(FRAME.ward == 'east').sum()}"
    assert "Each row counts once" in driver.text


def test_awkward_columns_all_get_a_picture_or_words():
    at = np.arange(200)
    frame = FRAME.assign(
        kind=[f"{letter}at" for letter in np.take(list("bcefhmoprsv"), at % 11)],
        huge=np.where(at % 2, 1e300, -1e300) * (at / 200),
        same=7,
        late=np.where(at < 5, 1.5, np.nan),
        grade=at % 50,
        day=np.datetime64("2024-01-01") + at,
        either=[f"{1 + each % 12}/{1 + each % 7}/2024" for each in at],
        name=[f"person {each}x" for each in at],
    )
    frame.loc[:4, "kind"] = None
    driver = opened(frame, "target=kind&feature=age&reference.grade=")
    assert "4 other classes" in driver.text
    assert "5 rows have no outcome" in driver.text
    assert words_of(driver, "kind")[-1].startswith("(6 others): ")
    assert words_of(driver, "same")[0].startswith("From 7 to 7.")
    assert words_of(driver, "grade") == ["50 values, from 0 to 49."]
    assert words_of(driver, "day")[0].startswith("From 2024-01-06 to 2024-07-18.")
    assert [words_of(driver, name) for name in ("late", "either", "name")] == [[], [], []]
    assert not re.search(r"nan|inf", row_of(driver, "huge"))


def test_pictures_are_drawn_only_while_open_and_outlast_a_change_of_features(monkeypatch):
    drawn, draw = [], distribution._histogram
    monkeypatch.setattr(distribution, "_histogram", lambda *x: drawn.append(x[0].name) or draw(*x))
    driver = opened(patients()).act("columns.use", "dose", "false")
    assert drawn == ["age", "dose"]
    assert len(driver.unfold("columns").change(filter="age > 50") and drawn) == 2
    assert words_of(driver.unfold("columns"), "age")[0].startswith("From 50.")


@pytest.mark.parametrize("least_age", [0, 55])
def test_held_out_rows_leave_the_pictures(least_age):
    driver = opened(patients(), f"filter=age>{least_age}" if least_age else "")
    for dose in (8, 12):
        driver.change(holdout=f"dose > {dose}")
        fitted = FRAME[(FRAME.age > least_age) & (FRAME.dose <= dose)]
        counts = pd.crosstab(fitted.ward, fitted.outcome)
        assert sorted(words_of(driver, "ward")) == [
            f"{ward}: {yes + no} (yes: {yes} and no: {no})" for ward, no, yes in counts.itertuples()
        ]
        assert "The held-out rows are not counted." in driver.text
