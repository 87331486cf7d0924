"""Numbers, units and answers as Chinese tables write them."""

import pytest

import lrweb
from lrweb.notices import Unanswered
from tests.data.tables import answered, one_column, question, values

STEPS = range(1, 21)


def settled(cells):
    table = one_column(cells)
    assert table.questions == ()
    return table["v"]


@pytest.mark.parametrize(
    ("cells", "numbers", "rest"),
    [
        (["1.2万", "10万+", "3亿"], [1.2e4, 1e5, 3e8], "{}50"),
        (["2亿", "1.5万亿", "3千万", "4千"], [2e8, 1.5e12, 3e7, 4e3], "{}万"),
        (["500元", "1.5亿元", "80块"], [500, 1.5e8, 80], "{}万元"),
        (["2万元"], [2e4], "{}00元"),
        (["800人", "1.2亿人"], [800, 1.2e8], "{}.5万人"),
        (["¥1.2万", "￥３５万"], [1.2e4, 35e4], "¥{}00"),
        (["1,200.5万", "－3萬"], [1200.5, -3], "{}万"),
        (["65公斤", "70千克", "80 kg"], [65, 70, 80], "{}公斤"),
        (["170公分", "165cm"], [170, 165], "1{}厘米"),
        (["45周岁", "45 years"], [45, 45], "{}岁"),
    ],
)
def test_multiples_and_units_are_read(cells, numbers, rest):
    column = settled([*cells, *map(rest.format, STEPS)])
    assert values(column)[: len(cells)] == pytest.approx(numbers)


def test_a_bare_number_that_may_have_left_out_its_multiple_is_asked_about():
    table = one_column(["420", "85.5", *(f"{n}0万" for n in STEPS)])
    assert values(answered(table, "mixed_scales")["v"])[:3] == [420, 85.5, 10]


def test_catties_among_kilograms_are_asked_about_and_converted():
    table = one_column(["130斤", "140斤", *(f"{50 + n}公斤" for n in STEPS)])
    assert values(answered(table, "mixed_scales")["v"])[:3] == [65, 70, 51]


@pytest.mark.parametrize("word", ["无", "未检出"])
def test_a_word_that_could_be_zero_is_asked_about(word):
    assert question(one_column([word, *map(str, STEPS)]), "zero_or_blank")


def test_spellings_of_a_sex_are_one_level():
    assert len(settled(["男", "女", "男", "女性", "男性", "女"]).categories.levels) == 2


@pytest.mark.parametrize("unit", ["万元", ""])
def test_a_model_does_not_take_another_multiple_for_its_own(unit):
    fit = lrweb.fit({"收入": [f"{n}{unit}" for n in STEPS], "y": [n % 3 % 2 for n in STEPS]}, "y")
    with pytest.raises(Unanswered):
        lrweb.predict(fit, "收入\n1亿元\n2亿元\n".encode())
