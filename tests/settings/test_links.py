import random

import pytest

from lrweb.notices import Refusal
from lrweb.settings.base import BaseSettings
from lrweb.settings.classify import Settings
from lrweb.settings.fields import Many, PerColumn, Real, Text, Whole


class Example(BaseSettings):
    feature = Many(Text())
    rate = Many(Real(default=1.0, bounds=(0, 10), inclusive_bounds=(False, True)), default=[1.0])
    steps = Whole(default=None, bounds=(1, 1000))
    reference = PerColumn(Text())
    blank = PerColumn(Many(Text()))


def test_defaults_are_left_out():
    assert Example().to_link() == "v=1&view=lab"
    assert Example(lambda_=0.5, rate=[1.0]).to_link() == "v=1&view=lab&lambda=0.5"


def test_any_name_and_number_survives_a_link():
    names = ["a&b=c", "char_freq_#", "好瓜", "1.5", "+ %20", "<img src=x>", "a\nb"]
    sent = Example(
        feature=names,
        reference=dict(zip(names, reversed(names), strict=True)),
        blank={"x.y": ["-1", "99"]},
        rate=[0.1 + 0.2, 1e-17],
        lambda_="cv1se",
        standardize=False,
    )
    assert (
        Example.from_link("https://example.org/a/?b=c#" + sent.to_link()).values() == sent.values()
    )


def test_an_emptied_list_does_not_come_back_as_its_default():
    assert Example.from_link(Example(rate=[]).to_link()).rate == []


@pytest.mark.parametrize("link", ["feature=a#", "#feature=a#", "index.html#feature=a%23"])
def test_a_hash_in_a_name_is_not_the_start_of_the_fragment(link):
    assert Example.from_link(link).feature == ["a#"]


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ("rate=abc", "a number above 0 up to 10"),
        ("rate=0", "above 0"),
        ("threshold=nan", "from 0 up to 1"),
        ("lambda=inf", "cv or cv1se"),
        ("steps=1e12", "a whole number from 1 up to 1,000"),
        ("steps=1.5", "a whole number"),
        ("balance=smo", "one of none, weights"),
        ("colour=red", '"colour" is not a setting'),
        ("reference=a", '"reference" is not a setting'),
        ("seed.x=1", '"seed.x" is not a setting'),
        ("v=2", "version"),
    ],
)
def test_a_bad_link_keeps_what_is_valid_and_says_what_is_not(bad, said):
    settings, problems = Example.read_link(f"seed=7&{bad}&degree=2")
    assert settings.values() == Example(seed=7, degree=2).values()
    assert len(problems) == 1
    assert said in problems[0]
    with pytest.raises(Refusal, match=said):
        Example.from_link(bad)


@pytest.mark.parametrize(
    "values", [{"lambda_": "best"}, {"sede": 1}, {"rate": [-1]}, {"reference": {"a": 1}}]
)
def test_keywords_are_checked_as_links_are(values):
    with pytest.raises(Refusal):
        Example(**values)


@pytest.mark.parametrize("step", ["ten", "0", "-1", ""])
def test_a_step_that_no_link_could_hold_is_refused_as_a_keyword(step):
    with pytest.raises(Refusal, match="a number above 0, or sd"):
        Settings(per={"Age": step})


def test_a_piece_of_a_link_applies_on_top():
    settings = Example(seed=3, feature=["a"], reference={"a": "1"})
    changed = settings.replace(**settings.changes_in("feature=b&reference.b=2"))
    assert (changed.seed, changed.feature) == (3, ["b"])
    assert changed.reference == {"a": "1", "b": "2"}
    assert settings.reference == {"a": "1"}


def test_a_mangled_link_reads_to_settings_that_write_a_clean_link():
    rng = random.Random(0)
    link = "v=1&view=lab&lambda=0.5&rate=0.1&steps=20&reference.a=b&blank.c=9&standardize=false"
    for _ in range(300):
        text = list(link)
        for _ in range(4):
            text[rng.randrange(len(text))] = rng.choice("&=.%#-e9\0é ")
        settings, _ = Example.read_link("".join(text)[: rng.randrange(1, len(link) + 1)])
        assert Example.from_link(settings.to_link()).values() == settings.values()


@pytest.mark.parametrize(
    ("link", "kept", "said"),
    [
        ("seed=1&seed=2", {"seed": 2}, '"seed=1" cannot be used: it takes one value'),
        ("reference.a=x&reference.a=y", {"reference": {"a": "y"}}, '"reference.a=x"'),
        ("hide=bar&hide=barr&hide=lambda", {"hide": ["bar", "lambda"]}, '"hide=barr"'),
    ],
)
def test_nothing_in_a_link_is_dropped_in_silence(link, kept, said):
    settings, (problem,) = Example.read_link(link)
    assert settings.values() == Example(**kept).values()
    assert said in problem
    with pytest.raises(Refusal, match=said):
        Example.from_link(link)


def test_saying_the_same_twice_is_no_contradiction():
    assert Example.from_link("seed=1&seed=1&blank.a=1&blank.a=2").blank == {"a": ["1", "2"]}


def test_an_unknown_part_to_hide_is_refused_as_a_keyword_too():
    with pytest.raises(Refusal, match='"barr"'):
        Example(hide=["barr"])
