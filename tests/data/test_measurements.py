"""A long column of varied numbers is judged by a sample. No rare cell may slip past that."""

import csv
import io

import numpy as np
import pytest

from lrweb.data.columns import measurements
from lrweb.data.grid import grid
from lrweb.data.grid.arrow import ArrowCells
from lrweb.data.io.reading import read_table
from lrweb.settings.reading import ReadingSettings

ROWS = 10_500
RARE_ROWS = [23, 5_001, 9_998]
_RANDOM = np.random.RandomState(0)
USUAL = {
    "signed": [f"{x:.4f}" for x in _RANDOM.normal(0, 9, ROWS)],
    "large": [f"{x:.2f}" for x in _RANDOM.uniform(200, 800, ROWS)],
    "commas": [f"{x:.2f}".replace(".", ",") for x in _RANDOM.normal(50, 9, ROWS)],
    "whole": [str(x) for x in _RANDOM.randint(100, 950, ROWS)],
    "spaced": [f" {x}" for x in _RANDOM.randint(12_000, 900_000, ROWS)],
}
BLANKS = ["", "NA", "?", "unknown"]
TELLING = ["-", "none", "n.d.", "9999999", "-9", "0421", "1.000", "1,200", "5 kg", "7%", "<3", "x"]
TELLING += ["inf", "1e999", "yes", " ", " 250 ", "9007199254740993", 'a\n "b;']


def file_of(columns):
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue().encode()


def with_rare(cells, rare):
    cells = list(cells)
    for row in RARE_ROWS:
        cells[row] = rare
    return cells


@pytest.fixture(autouse=True)
def _with_arro3(monkeypatch):
    monkeypatch.setattr(grid, "SMALL_BYTES", 20_000)


def assert_read_as_by_every_spelling(content, monkeypatch, settings=None, stored=None):
    sampled = read_table(content, settings, stored)
    monkeypatch.setattr(measurements, "LONG", ROWS + 1)
    whole = read_table(content, settings, stored)
    assert (sampled.notices, sampled.questions) == (whole.notices, whole.questions)
    for one, other in zip(sampled.columns, whole.columns, strict=True):
        assert (type(one), one.reading) == (type(other), other.reading), one.name
        np.testing.assert_array_equal(one.blank, other.blank, one.name)
        if one.kind == "number":
            np.testing.assert_array_equal(one.numbers, other.numbers, one.name)
    return sampled


@pytest.mark.parametrize("usual", USUAL)
def test_a_rare_cell_counts_as_it_would_in_a_short_column(usual, monkeypatch):
    columns = {f"v{at}": with_rare(USUAL[usual], x) for at, x in enumerate(BLANKS + TELLING)}
    table = assert_read_as_by_every_spelling(file_of(columns), monkeypatch)
    assert table.notices and table.questions


def test_names_settings_and_a_model_count_too(monkeypatch):
    days = np.datetime64("1990-01-01") + np.random.RandomState(1).randint(0, 9000, ROWS)
    columns = dict.fromkeys(["zip", "blanked", "grams", "percent", "labels"], USUAL["whole"])
    columns["seen"] = [str(day).replace("-", "") for day in days]
    columns["thousands"] = [f"{int(x):,}".replace(",", ".") for x in USUAL["spaced"]]
    stored = {"percent": read_table(b"percent,y\n40%,1\n55%,0\n62%,1\n")["percent"].reading}
    told = {"blank": {"blanked": ["500"]}, "unit": {"grams": "g"}, "type": {"labels": "category"}}
    settings = ReadingSettings(**told, mark={"thousands": "comma"})
    table = assert_read_as_by_every_spelling(file_of(columns), monkeypatch, settings, stored)
    assert [table[name].kind for name in ("zip", "seen")] == ["category", "date"]


def test_plain_numbers_are_spelled_only_when_that_is_asked_for(monkeypatch):
    code, whole_columns = ArrowCells.coded, []

    def counted(cells, rows=None):
        whole_columns.extend([cells] * (rows is None and len(cells) == ROWS))
        return code(cells, rows)

    monkeypatch.setattr(ArrowCells, "coded", counted)
    columns = {name: with_rare(cells, "NA") for name, cells in USUAL.items()}
    table = read_table(file_of(columns))
    assert not whole_columns
    for name, cells in columns.items():
        expected = [np.nan if x == "NA" else float(x.replace(",", ".")) for x in cells]
        np.testing.assert_array_equal(table[name].numbers, expected)
        spellings = table[name].spellings
        assert spellings.written(spellings.codes) == cells
