"""The quick ways to write predictions give the very bytes of the plain ones."""

import random

import numpy as np
import pytest

from lrweb.core.work import finish
from lrweb.data.grid.grid import padded, split_text
from lrweb.export.predictions import _digits
from lrweb.export.row_text import _as_written, written_rows

CELLS = ["", "a", "-1.5", "+", "-", "1,5", "-1,5", "a;b", "é", " 7", "x\ny", 'say "a"', '"', "\t"]
FORMULAS = ["=1", "-a", " @b", "＝1", "\u3000=1", "\n=1", '-"1', "-1-1", "\x85+a"]


@pytest.mark.parametrize("given", ",;\t")
@pytest.mark.parametrize("wanted", ",;")
def test_rows_are_copied_as_the_csv_module_would_write_them(given, wanted):
    choose, quick = random.Random(0).choice, 0

    def cell():
        text = choose(CELLS * 8 + FORMULAS)
        quoted = '"' + text.replace('"', '""') + '"'
        needed = bool(set(text) & {given, "\n", '"'})
        return choose([quoted if needed else text] * 20 + [quoted] * 10 + [text, f"{quoted}x"])

    for _ in range(600):
        width = choose([1, 2, 3])
        text = "".join(given.join(cell() for _ in range(width)) + "\n" for _ in range(3))
        grid = finish(split_text(text.encode(), given))
        if (copied := _as_written(grid, width, wanted)) is not None:
            quick += 1
            assert copied == written_rows((padded(x, width) for x in grid.rows()), wanted), text
    assert quick > 200


def test_probabilities_have_the_digits_of_repr():
    shares = np.append(10 ** np.random.RandomState(0).uniform(-8, 0, 20_000), [0, 1, 1e-4, 5e-324])
    assert _digits(shares, False) == [repr(each).encode() for each in shares.tolist()]
    assert _digits(np.array([np.nan, 0.5]), True) == [b"", b"0,5"]
