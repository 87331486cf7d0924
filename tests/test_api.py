"""The Python calls, and the manual's commands."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import lrweb
from lrweb.cli import main
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.settings.file import FILE_KEYS
from lrweb.settings.reading import COLUMN_KEYS

DOCS = Path(__file__).parents[1] / "docs"
STROKE = EXAMPLES["stroke"]


def blocks(language):
    text = (DOCS / "command.md").read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.fixture
def titanic(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("titanic.csv", "new.csv"):
        (tmp_path / name).write_bytes(EXAMPLES["titanic"].content())


def test_the_commands_in_the_manual_run(titanic):
    commands = [shlex.split(line)[1:] for line in blocks("sh").splitlines() if line]
    assert [main(command) for command in commands] == [0] * 5


def test_the_manual_has_every_reading_setting_and_every_credit():
    text = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("files.md", "cells.md"))
    assert [key for key in (*FILE_KEYS, *COLUMN_KEYS) if f"`{key}" not in text] == []
    assert [name for name, each in EXAMPLES.items() if each.credit not in text] == []


def test_every_public_name_exists():
    assert all(callable(getattr(lrweb, name)) for name in lrweb.__all__)
    assert not hasattr(lrweb, "fitt")


def test_a_path_passes_through_the_fits_at_its_strengths():
    table, settings = STROKE.read(), lrweb.Settings(target="Stroke", l1_ratio=0.5)
    path = lrweb.path(lrweb.fit(table, settings), [0.01, 0.1, 0.03])
    for strength, coefficients in zip([0.01, 0.1, 0.03], path, strict=True):
        expected = lrweb.fit(table, settings.replace(lambda_=strength)).pipeline.coefficients
        assert coefficients == pytest.approx(expected, abs=1e-6)


def test_a_path_takes_one_strength_and_refuses_what_is_no_number():
    result = lrweb.fit(data="stroke")
    assert np.array_equal(lrweb.path(result, 0.1), lrweb.path(result, [0.1]))
    for strengths in ("cv", None, [], [0.1, 0], {}):
        with pytest.raises(lrweb.Refusal, match="each a number above 0"):
            lrweb.path(result, strengths)


def test_a_model_without_rows_has_no_path_and_cannot_be_pinned(tmp_path):
    result = lrweb.fit(data="stroke")
    lrweb.save_model(result, tmp_path / "model.json")
    saved = lrweb.load_model(tmp_path / "model.json")
    with pytest.raises(lrweb.Refusal, match="no rows to refit"):
        lrweb.path(saved, [0.1])
    with pytest.raises(lrweb.Refusal, match="no rows to refit"):
        lrweb.further(result, "compare", saved)


def test_a_piece_of_a_link_stands_for_the_pinned_model():
    result = lrweb.fit(data="stroke")
    by_keyword = lrweb.further(result, "compare", omit="Age")
    assert lrweb.further(result, "compare", "omit=Age").summary() == by_keyword.summary()
    with pytest.raises(lrweb.Refusal, match="text"):
        lrweb.further(result, "compare", pinned="text")


def test_what_was_said_of_a_column_holds_for_new_rows():
    settings = lrweb.Settings(target="Stroke", feature=["Age"], blank={"Age": ["999"]})
    result = lrweb.fit(STROKE.read(), settings)
    coded, blank, _ = lrweb.predict(
        result, lrweb.table_from_columns({"age": [999, None, 60]})
    ).probabilities
    assert np.array_equal(coded, blank)
