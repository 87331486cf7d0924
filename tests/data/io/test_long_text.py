"""Long text is parsed once, while its rows are found. Irregular blocks are read afterwards."""

import pytest

from lrweb.data.grid import arrow, grid
from lrweb.data.io.reading import read_table

HEADER = "dose,ward,note\n"
ROWS = [f'{at % 37}.5,w{at % 5},"é, {at % 3}"\n' for at in range(900)]
IRREGULAR = {
    "nothing": "",
    "empty line": "\n",
    "empty cells": ",,\n",
    "header": HEADER,
    "short row": "7.5,w1\n",
    "long row": "7.5,w1,a,b\n",
    "trailing separators": "7.5,w1,a,\n" * 60,
    "two lines": '7.5,w1,"a\n1,b"\n',
}


@pytest.fixture
def in_blocks(monkeypatch):
    def read(content):
        monkeypatch.setattr(grid, "SMALL_BYTES", 0)
        monkeypatch.setattr(grid, "_BYTES_PER_STEP", 200)
        monkeypatch.setattr(grid, "_LEAST_ROWS_PER_STEP", 5)
        return read_table(content)

    return read


@pytest.mark.parametrize("name", IRREGULAR)
def test_blocks_give_the_table_that_the_csv_module_does(name, in_blocks):
    odd = IRREGULAR[name]
    parts = ["Trial\n\n", HEADER, *ROWS[:300], odd, *ROWS[300:700], odd, *ROWS[700:], "\nEnd\n"]
    content = "".join(parts).encode()
    expected, table = read_table(content), in_blocks(content)
    assert (table.notices, table.questions) == (expected.notices, expected.questions)
    assert table.row_numbers.tolist() == expected.row_numbers.tolist()
    for one, other in zip(table.columns, expected.columns, strict=True):
        assert one.categories.levels == other.categories.levels
        assert one.categories.codes.tolist() == other.categories.codes.tolist()


def test_even_text_is_parsed_once_and_held_once(in_blocks, monkeypatch):
    read_block, sizes = arrow.read_block, []

    def counted(rows, *others):
        sizes.append(len(rows))
        return read_block(rows, *others)

    monkeypatch.setattr(arrow, "read_block", counted)
    content = "".join([HEADER, *ROWS * 4]).encode()
    held = in_blocks(content).provenance.grid
    assert len(content) < sum(sizes) < 1.3 * len(content)
    assert held.text is content and not held.even_rows.stretches
