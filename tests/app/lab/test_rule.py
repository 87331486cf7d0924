import random

import numpy as np
import pytest

from lrweb.analysis.lab.rule.starts import STARTS
from lrweb.link import write_pairs
from lrweb.settings.lab_optimizers import USUAL_RULE
from tests.analysis.lab.test_rule import LONG_RULE, random_rule
from tests.app.lab.test_walk import numbers_drawn


def open_rule(lab, rule, more=""):
    return lab.open(f"optimizer=custom&{more}&{write_pairs([('rule', rule)])}")


def box(lab):
    return next(pane for pane in lab.board.control("rule").layout if "<textarea" in pane.object)


def test_typing_redraws_leaves_the_box_alone_and_is_one_step_of_undo(lab):
    lab.open("optimizer=custom")
    drawn, before = box(lab).object, lab.now.weights
    for text in ("w = w", "w = w -", "w = w - g", "w = w - g / 2"):
        lab.act("rule", value=text)
    assert box(lab).object == drawn
    assert not np.array_equal(lab.now.weights, before)
    lab.page.step_history("lab", "undo")
    lab.runner.finish()
    assert lab.settings.rule == USUAL_RULE and box(lab).object != drawn


def test_unfinished_text_keeps_the_last_run_until_a_link_or_the_menu_replaces_it(lab):
    before = lab.open("optimizer=custom").now.weights
    lab.act("rule", value="m = g\nw = w - lr * m")
    assert np.array_equal(lab.now.weights, before) and lab.settings.rule == USUAL_RULE
    assert "w = w - <mark>lr</mark> * m" in lab.html
    assert "<mark>" not in lab.open("optimizer=custom").html
    lab.act("rule", value="w =")
    lab.act("start-rule", value="nesterov")
    assert "<mark>" not in lab.html and STARTS["nesterov"] in box(lab).object


def test_a_rule_races_on_other_samples_too(lab):
    open_rule(lab, STARTS["gd"], "optimizer=gd&size=20&tab=seeds")
    facts = lab.session.frame.results["seeds"].facts
    assert facts["custom_3"] == facts["gd_3"]


def test_the_runs_on_other_samples_count_against_the_limit(lab):
    assert "it needs less work" in open_rule(lab, LONG_RULE, "steps=2&tab=seeds").text
    open_rule(lab, STARTS["newton"], "optimizer=newton&tab=seeds")
    facts = lab.session.frame.results["seeds"].facts
    assert facts["custom_30"] == facts["newton_30"]


def test_typing_turning_and_typing_again_are_three_steps_of_undo(lab):
    links = [lab.open("optimizer=custom&surface=3d").settings.to_link()]
    for rule in ("w = w - g", None, "w = w - g / 2"):
        if rule:
            lab.act("rule", value=rule)
        else:
            lab.act("gesture.surface relief", "nudge", "[1, 0, null]")
        links.append(lab.settings.to_link())
    assert len(set(links)) == 4
    for link in links[-2::-1]:
        lab.page.step_history("lab", "undo")
        lab.runner.finish()
        assert lab.settings.to_link() == link
        assert lab.settings.rule in box(lab).object


def test_a_hostile_rule_in_a_link_stays_text_and_sits_out(lab):
    open_rule(lab, "</textarea><img src=x onerror=alert(1)>")
    assert "<img" not in lab.html and "&lt;img" in box(lab).object
    assert "Your rule sits out" in lab.text


@pytest.mark.filterwarnings("error")
def test_whatever_a_rule_does_can_be_drawn(lab):
    draw, ran = random.Random(1), 0
    while ran < 40:
        tab = draw.choice(["progress&gap=true", "progress&across=passes", "traces"])
        open_rule(
            lab, text := random_rule(draw).replace("\ud800", ""), f"size=20&steps=6&tab={tab}"
        )
        assert np.isfinite(np.concatenate(list(numbers_drawn(lab)))).all(), text
        ran += lab.now.racer.optimizer == "custom"


def test_an_edit_turns_the_plots_to_the_rule_s_run(lab):
    lab.open("optimizer=gd&optimizer=custom")
    lab.act("rule", value="w = w - rate * g / 2")
    assert lab.now.racer.optimizer == "custom"
