"""The day that each way of writing a date names, and the order of its fields."""

import datetime
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lrweb
from lrweb.core.work import finish
from lrweb.data.cells.days import FIRST_YEAR, TIME, patterns_of
from lrweb.data.io.reading import read_table, table_from_columns
from lrweb.data.prepare.preparation import prepare
from lrweb.notices import Refusal, Unanswered
from lrweb.settings.classify import Settings

RANDOM = np.random.RandomState(0)
STAMPS = pd.to_datetime(RANDOM.randint(0, 18 * 10**8, 300), unit="s")
DAYS = (STAMPS.normalize() - pd.Timestamp("1970-01-01")).days.to_numpy()
NAMES = {
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "fr": "janv. févr. mars avril mai juin juil. août sept. octobre novembre déc.",
    "es": "enero febrero marzo abril mayo junio julio agosto sept. octubre noviembre diciembre",
}
AMBIGUOUS = ["01/02/2024", "03/04/2024", "05/06/2023"]


def in_language(language, form):
    return lambda x: form.format(x.day, NAMES[language].split()[x.month - 1], x.year)


def ordinal(x):
    return (
        f"{x.day}{'th' if 10 < x.day < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(x.day % 10, 'th')}"
    )


def serial(x):
    return (x - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)


SPELLINGS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S.%f+05:30"),
    *(x.replace("/", y) for x in ("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y") for y in "/-."),
    *("%y/%m/%d", "%m/%d/%Y %I:%M %p", "%d.%m.%Y, %H:%M", "%d/%b/%Y:%H:%M:%S +0000"),
    *("%d-%b-%y", "%d %B %Y", "%d%b%Y", "%d%b%Y:%H:%M:%S", "%b %d, %Y", "%B %d %Y at %H:%M"),
    *("%Y-%b-%d", "%a, %d %b %Y %H:%M:%S UTC", "%A, %B %d, %Y", "%a %d/%m/%Y", "%Y年%m月%d日"),
    *("%Y%m%d", "%Y%m%d.0", "%Y%m%d%H%M%S", "%d%m%Y", "%m%d%Y"),
    lambda x: x.strftime("%d%b%y:%H:%M:%S").upper() if x.year > 1999 else f"{x:%d%b%Y}",
    lambda x: f"{x.month}/{x.day}/{x.year} {x.hour}:{x.minute:02}",
    lambda x: f"{x.year}年{x.month}月{x.day}日 {x:%H:%M}",
    lambda x: f"{x:%B} {ordinal(x)}, {x.year}",
    lambda x: f"{ordinal(x)} of {x:%B %Y}".upper(),
    in_language("de", "Freitag, {}. {} {}"),
    in_language("fr", "mardi {} {} {}"),
    in_language("es", "{} de {} de {}"),
    serial,
    lambda x: f"{serial(x):,.4f}",
    lambda x: x.strftime(["%Y-%m-%d", "%d/%m/%y", "%b %d, %Y"][x.second % 3]),
    lambda x: int(serial(x)) if x.second % 10 else f"{x:%d/%m/%Y}",
    lambda x: f"{x:%d/%m/%Y}" if x.second % 10 else int(serial(x)),
]


def spelled(form):
    return [x.strftime(form) if isinstance(form, str) else form(x) for x in STAMPS]


def as_file(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def prepared(source, link="", stored=None):
    settings = Settings.from_link(f'column.days=days_between("1970-01-01", date)&{link}')
    if isinstance(source, list):
        source = as_file(date=source, x=np.arange(len(source)))
    read = read_table if isinstance(source, bytes) else table_from_columns
    return finish(prepare(read(source, settings, stored), settings))


def days(*arguments):
    return prepared(*arguments).table["days"].numbers


def dates(*arguments):
    return list(pd.to_datetime(days(*arguments), unit="D").strftime("%Y-%m-%d").fillna(""))


def question(*arguments):
    with pytest.raises(Unanswered) as raised:
        prepared(*arguments)
    (asked,) = raised.value.questions
    return asked


def said(result):
    return {each.code: each.message for each in result.notices}


@pytest.mark.parametrize("form", SPELLINGS)
def test_every_spelling_names_the_same_days(form):
    result = prepared([*spelled(form), "", "NA"])
    np.testing.assert_array_equal(result.table["days"].numbers, [*DAYS, np.nan, np.nan])
    assert said(result).keys() <= {"short_years"}


@pytest.mark.parametrize("form", [x for x in SPELLINGS if isinstance(x, str)])
def test_one_of_the_readings_patterns_fits_each_cell(form):
    reading = prepared(spelled(form)).readings["date"]
    patterns = patterns_of(reading.date_forms, reading.date_order)
    for cell in spelled(form):
        text = re.sub(TIME, "", cell.lower())
        assert any(re.search(pattern, text) for pattern, _ in patterns)
    assert all(re.compile(pattern).groups == len(fields) for pattern, fields in patterns)
    assert len(patterns) == 1


@pytest.mark.parametrize(
    "form", ["%b %Y", "%B %Y", "%b-%y", "%Y-%m", "%Y/%m", "%m/%Y", "%Y%m", "%Y年%m月"]
)
def test_a_month_is_its_first_day(form):
    assert dates(spelled(form)) == list(STAMPS.strftime("%Y-%m-01"))


@pytest.mark.parametrize(
    "cells",
    [
        *(STAMPS.to_numpy().astype(f"datetime64[{unit}]") for unit in ("D", "m", "s", "ns")),
        *(STAMPS.date, STAMPS.to_pydatetime(), pd.Series(STAMPS), STAMPS.tz_localize("Asia/Tokyo")),
        np.array(spelled("%Y%m%d"), int),
        np.array(spelled(serial)),
    ],
)
def test_values_held_in_memory(cells):
    np.testing.assert_array_equal(days({"date": cells}), DAYS)


def test_a_workbooks_dates():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("date", "x"), *((x, x.second) for x in STAMPS.to_pydatetime())]:
        book.active.append(row)
    book.save(content)
    np.testing.assert_array_equal(days(content.getvalue()), DAYS)


def test_the_spelling_does_not_change_the_model():
    outcome = RANDOM.rand(len(DAYS)) < DAYS / DAYS.max()
    link = 'target=y&column.year=year(date)&column.month=month(date)&filter=date >= "1980-01-01"'
    settings = Settings.from_link(link)
    files = (as_file(date=spelled(x), y=outcome) for x in ("%F", "%m/%d/%y", "%d %b %Y", serial))
    first, *others = (lrweb.fit(read_table(each), settings).to_dict() for each in files)
    assert first["rows_used"] == (STAMPS >= "1980-01-01").sum()
    assert all(each["coefficients"] == first["coefficients"] for each in others)


def test_years_of_two_digits():
    result = prepared(["31/12/34", "31/01/35", "13/02/68"])
    assert dates(["31/12/34", "31/01/35", "13/02/68"]) == ["2034-12-31", "1935-01-31", "1968-02-13"]
    assert f"as {FIRST_YEAR} to 2034" in said(result)["short_years"]
    assert not prepared(["31/12/24", "02/01/23"]).notices


@pytest.mark.parametrize(
    "cell",
    [
        "9:30",
        "soon",
        "maybe 2024",
        "3 decades 20",
        "31/02/2024",
        "2024-13-01",
        "5 Mar",
        "5 Mar 09:30",
        "after 2024-01-01",
        "1\n2",
    ],
)
def test_a_cell_with_no_day_is_blank_and_named(cell):
    result = prepared([*spelled("%d/%m/%Y")[:20], cell])
    assert np.isnan(result.table["days"].numbers).tolist() == [False] * 20 + [True]
    assert "1 cell that names no day" in said(result)["no_day"]
    assert "in row 22" in said(result)["no_day"]


def test_a_number_that_is_no_day_is_named():
    assert '"0" in row 302' in said(prepared([*spelled("%Y%m%d"), 0]))["no_day"]


def test_times_of_day_are_refused():
    with pytest.raises(Refusal, match=r'none of its cells names a day.*"9:30" in row 2'):
        prepared(["9:30", "14:45", "18:00"])


def test_a_time_of_day_can_be_blank():
    table = read_table(as_file(time=["9:30", "", "14:45", "18:00"], x=range(4)))
    assert finish(prepare(table, Settings(filter="not is_blank(time)"))).table.n_rows == 3


def test_a_cell_with_no_day_is_blank_where_days_are_needed():
    assert prepared([*spelled("%d/%m/%Y")[:20], "soon"], "filter=is_blank(date)").table.n_rows == 1


def test_an_open_order_is_asked_and_each_answer_settles_it():
    asked = question(AMBIGUOUS)
    assert '"01/02/2024" in row 2' in asked.message
    assert [x.label for x in asked.answers] == ["The day: 2024-02-01", "The month: 2024-01-02"]
    for answer, form in zip(asked.answers, ["%d/%m/%Y", "%m/%d/%Y"], strict=True):
        expected = pd.to_datetime(AMBIGUOUS, format=form).strftime("%Y-%m-%d")
        assert dates(AMBIGUOUS, answer.link) == list(expected)


@pytest.mark.parametrize(
    "link", ["", "feature=date&missing=indicator", "filter=x > 0.1 or is_blank(date)"]
)
def test_nothing_is_asked_or_kept_of_dates_that_no_expression_takes(link):
    cells = [*AMBIGUOUS, ""] * 20
    table = read_table(as_file(date=cells, x=RANDOM.rand(80), y=np.arange(80) % 3 == 0))
    result = lrweb.fit(table, Settings.from_link(f"target=y&{link}"))
    assert not table.questions
    assert not result.study.prepared.readings["date"].date_forms


def test_dots_put_the_day_first():
    assert dates(["01.02.2024", "03.04.2024"]) == ["2024-02-01", "2024-04-03"]


def test_another_column_settles_the_order():
    columns = {"date": AMBIGUOUS, "end": ["01/13/2024", "02/02/2024", "03/03/2024"]}
    assert dates(columns)[0] == "2024-01-02"
    (notice,) = prepared(columns).notices
    assert 'in the order that "end" has' in notice.message
    assert dates(columns, notice.remedies[0].link)[0] == "2024-02-01"
    assert question(columns | {"start": ["13/01/2024"] * 3}).code == "date_order"
    assert dates({"date": AMBIGUOUS, "end": AMBIGUOUS}, "date_order.end=dmy")[0] == "2024-02-01"


def test_cells_that_contradict_each_other():
    cells = ["13/01/2024", "02/03/2024", "01/13/2024"]
    asked = question(cells)
    assert re.search('"13/01/2024" in row 2.*"01/13/2024" in row 4', asked.message)
    assert dates(cells, asked.answers[0].link) == ["2024-01-13", "2024-03-02", ""]


def test_a_year_in_front_is_not_taken_for_a_day():
    recent = pd.date_range("2022-01-01", "2024-12-31", freq="11D")
    assert dates(list(recent.strftime("%d/%m/%y"))) == list(recent.strftime("%F"))
    cells = list(recent.strftime("%y/%m/%d"))
    assert dates(cells, question(cells).answers[-1].link) == list(recent.strftime("%F"))


def test_months_with_the_year_in_front_are_not_taken_for_2001():
    assert question(["19/01/01", "21/02/01", "24/03/01"]).code == "date_order"


def test_one_slip_does_not_put_the_year_first():
    assert dates([*spelled("%d/%m/%y")[:50], "31/02/24"])[-1] == ""


def test_the_setting_makes_dates_of_numbers():
    settings = Settings.from_link("date_order.x=ymd&column.year=year(x)")
    table = table_from_columns({"x": [45322, 45000]}, settings)
    assert finish(prepare(table, settings)).table["year"].numbers.tolist() == [2024, 2023]


def test_a_later_file_is_read_as_the_models_was():
    stored = {"date": prepared(spelled("%m/%d/%Y")).readings["date"]}
    assert (stored["date"].date_order, stored["date"].date_forms) == ("mdy", ("year_last",))
    assert dates(AMBIGUOUS, "", stored)[0] == "2024-01-02"
    assert dates(["2024-01-02", "45322", "soon"], "", stored) == ["2024-01-02", "2024-01-31", ""]
    assert dates(["soon"], "", stored) == [""]
    other = [*AMBIGUOUS, "13/01/2024"]
    assert dates(other, question(other, "", stored).answers[0].link, stored)[0] == "2024-02-01"


@pytest.mark.parametrize("form", ["%F", "%d%b%y", "%d.%m.%Y", "%Y%m%d"])
def test_a_model_of_day_numbers_reads_other_spellings(form):
    stored = {"date": prepared(spelled(serial)).readings["date"]}
    np.testing.assert_array_equal(days(spelled(form), "", stored), DAYS)


def test_a_model_that_saw_no_order_asks():
    stored = {"date": prepared([datetime.date(2024, 1, 31)] * 3).readings["date"]}
    assert question(AMBIGUOUS, "", stored).code == "date_order"


def test_a_model_predicts_a_file_that_alone_would_be_ambiguous():
    table = read_table(as_file(date=spelled("%m/%d/%Y"), y=STAMPS.month + STAMPS.second > 36))
    result = lrweb.fit(table, Settings.from_link("target=y&column.month=month(date)"))
    later, plain = (
        lrweb.predict(result, as_file(date=cells)).probabilities
        for cells in (AMBIGUOUS, ["2024-01-02", "2024-03-04", "2023-05-06"])
    )
    np.testing.assert_array_equal(later, plain)
    assert len(np.unique(later[:, 0])) == 3
