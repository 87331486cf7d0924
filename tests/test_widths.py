import pytest

from lrweb.report.terminal import text_block
from lrweb.widths import width, wrapped
from lrweb.wording import shortened

SENTENCE = "在其他条件相同时，“年龄”每增加 10 岁，优势（odds）是原来的 1.25 倍（95% 置信区间）。"


def test_a_chinese_character_takes_two_places_and_an_accent_none():
    assert [width(text) for text in ("Age", "年龄，", "e\u0301")] == [3, 6, 1]


@pytest.mark.parametrize("room", range(10, 40))
def test_chinese_is_wrapped_whole_and_keeps_its_punctuation_and_numbers(room):
    lines = wrapped(SENTENCE, room)
    assert "".join(lines).replace(" ", "") == SENTENCE.replace(" ", "")
    assert room - 10 < min(map(width, lines[:-1])) <= max(map(width, lines)) <= room
    assert not any(line[0] in "，。）”%" or line[-1] in "（“" for line in lines)
    assert any("1.25" in line for line in lines)


def test_a_name_is_broken_only_if_it_must_be_and_then_between_its_parts():
    assert wrapped("set unit.x=kg", 10) == ["set", "unit.x=kg"]
    assert wrapped("systolic_pressure", 10) == ["systolic_", "pressure"]
    assert wrapped("abcdefgh", 5) == ["abcde", "fgh"]


def test_text_is_cut_by_its_width():
    assert [shortened(x, 6) for x in ("收缩压", "平均收缩压", "pressure")] == [
        "收缩压",
        "平均…",
        "press…",
    ]


def test_a_terminals_lines_hold_chinese():
    assert 90 < max(map(width, text_block([SENTENCE * 5], [], []).splitlines())) <= 100
