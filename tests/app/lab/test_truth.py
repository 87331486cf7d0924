"""What the Lab says is true of the step that it shows."""

import re

import numpy as np
import pytest

from lrweb.analysis.lab.data.data_sets import DATA_SETS, OWN
from lrweb.notices import Refusal
from lrweb.wording import number


def said(lab):
    return re.sub(r"<[^>]*>", "", lab.board.control("status").object)


def axis_titles(lab, chart):
    return [axis.axis_label.text for axis in lab.board.chart(chart).plot.figure.axis]


def choose(lab, data):
    lab.board.control("data").widget.value = data
    lab.runner.finish()


def test_weights_set_by_hand_are_not_called_converged(lab):
    assert "converged" in said(lab)
    lab.board.control("weights").layout[1].value = -4.0
    lab.runner.finish()
    assert "not started" in said(lab)
    assert "converged" not in lab.text


def test_only_a_loss_that_gives_probabilities_has_an_axis_of_them(lab):
    assert axis_titles(lab.open("tab=scores"), "scores")[0] == "Probability of B"
    lab.set(loss="hinge")
    assert axis_titles(lab, "scores")[0] == "Sigmoid of the score for B"


def test_a_run_has_converged_only_when_play_reaches_its_end(lab):
    lab.act("play")
    while lab.runner.animating:
        assert "converged" not in said(lab)
        lab.runner.draw_frame(0.5)
    lab.runner.finish()
    assert "converged" in said(lab)


def test_each_run_of_a_race_has_its_own_standing(lab):
    lab.open("optimizer=gd&optimizer=newton&step=20")
    assert re.search("Gradient descent: under way.*Newton: converged", said(lab))


@pytest.mark.parametrize(("link", "verb"), [("step=3", "lowers"), ("rate=500&step=1", "raises")])
def test_the_status_gives_the_change_that_this_step_makes(lab, link, verb):
    lab.open(link)
    objective, path = lab.now.problem.objective, lab.now.racer.run.coef
    change = objective.value(path[lab.now.step]) - objective.value(path[lab.now.step - 1])
    assert f"This step {verb} the loss by {number(abs(change), 2)}." in said(lab)


@pytest.mark.parametrize("link", ["data=two-valleys", "start=0,-90000,90000"])
def test_level_ground_above_the_lowest_point_is_not_called_converged(lab, link):
    assert "stuck" in said(lab.open(f"{link}&loss=sigmoid-square"))


def test_with_every_optimiser_unticked_nothing_runs_and_the_link_says_so(lab):
    lab.act("optimizer", "gd", "false")
    assert (lab.now.last, list(lab.now.weights)) == (0, [0, -2.5, -3.5])
    assert "nothing runs" in said(lab)
    assert lab.open(lab.settings.to_link()).now.last == 0


def test_a_stored_link_with_an_empty_optimiser_shows_the_one_that_runs(lab):
    assert lab.open("optimizer=").settings.optimizer == ["gd"]
    assert lab.open("optimizer=&optimizer=adam").settings.optimizer == ["adam"]


def test_an_optimiser_that_stands_in_is_named(lab):
    assert "Gradient descent stands in" in said(lab.open("loss=hinge&optimizer=newton"))
    assert "stands in" not in said(lab.open("loss=hinge&optimizer=newton&optimizer=gd"))


def test_the_surface_says_what_it_holds_fixed(lab):
    assert f"The colours are for b = {number(lab.now.best.coef[0])}." in lab.text
    assert "colours are for" not in lab.open("data=one-feature").text
    assert "there is no lowest point" in lab.open("data=separable").text


@pytest.mark.parametrize("loss", ["hinge", "square"])
def test_a_loss_that_gives_no_probabilities_claims_none(lab, loss):
    lab.open("data=one-feature").set(loss=loss)
    titles = " ".join(title for chart in lab.session.charts for title in axis_titles(lab, chart))
    assert not re.search(r"P\(|\(log-odds|Likelihood surface", titles + lab.text)


def test_a_data_set_that_is_reshaped_no_longer_vouches_for_its_summary(lab):
    assert "before your changes" not in lab.open("data=rare").text
    assert "before your changes" in lab.open("data=rare&share=0.5").text


def test_sliders_and_axes_call_a_weight_by_one_name(lab):
    lab.open("data=applicants")
    sliders = [slider.label.partition("\n")[0] for slider in lab.board.control("weights").layout]
    assert sliders == ["b (intercept)", "w₁ (test mark)", "w₂ (interview mark)"]
    assert axis_titles(lab, "surface") == sliders[1:]


def test_every_weight_has_a_slider(lab):
    sliders = lab.board.control("weights").layout
    lab.open("data=sparse")
    assert len(sliders) == 13
    lab.open("data=three-classes&degree=5&steps=2").act("weights", value="60")
    sliders[-1].typed = ["2,5", 0]
    lab.runner.finish()
    assert (len(lab.now.weights), lab.now.weights[-1]) == (63, 2.5)


def test_the_penalty_slider_stands_where_cross_validation_chose(lab):
    slider = lab.open("lambda=cv&size=40").board.control("lambda").widget
    chosen, position = lab.now.problem.objective.penalty.strength, slider.value
    lab.set(lambda_=chosen)
    assert slider.value == position > 0


def test_choosing_your_table_without_one_changes_nothing(lab):
    lab.open("data=moons&points=1,1,0")
    with pytest.raises(Refusal, match="No table of yours is open"):
        choose(lab, "own")
    assert lab.settings.to_link() == "v=1&view=lab&data=moons&points=1,1,0"
    assert lab.board.control("data").widget.value == "moons"


def test_the_controls_carry_edits_over_and_links_do_not(lab):
    link = "data=three-classes&start=1,2,3,4&step=0"
    lab.open(link).set(degree=2)
    assert lab.settings.start == (1, 2, 3, 0, 0, 0, 4)
    assert lab.open(link).open(f"{link}&degree=2").settings.start == (1, 2, 3, 4)


@pytest.mark.parametrize("rate", [[], [0.002]])
def test_badly_scaled_opens_on_a_narrow_valley(lab, rate):
    choose(lab, "badly-scaled")
    lab.set(rate=rate)
    framing = lab.session.frame.results["surface"].framing
    axes = framing.loss_grid.plane.axes * [[framing.loss_grid.window.stretch], [1]]
    on_screen = axes @ lab.now.problem.objective.hessian(framing.best.coef) @ axes.T
    assert np.sqrt(np.linalg.cond(on_screen)) > 10  # the contours' length over their width


@pytest.mark.parametrize("race", ["", "&optimizer=gd&optimizer=newton", "&rate=0.001&rate=0.1"])
def test_the_loss_plot_holds_every_run_that_does_not_explode(lab, race):
    lab.open(f"data=badly-scaled&scaling=none{race}")
    extent = lab.board.chart("progress").plot.figure.y_range
    for heights in lab.drawn("training loss")["ys"]:
        assert extent.start < heights.min() < heights.max() < extent.end
        assert heights.max() - extent.start > (extent.end - extent.start) / 10


@pytest.mark.parametrize("penalty", [0, 0.01])
def test_circles_fills_its_plot_and_opens_on_the_squares(lab, penalty):
    choose(lab, "circles")
    lab.set(lambda_=penalty)
    assert not lab.board.chart("boundary").plot.figure.match_aspect
    assert axis_titles(lab, "surface") == ["w₃ (x1²)", "w₅ (x2²)"]


def test_the_surface_finds_the_weights_that_matter_in_a_real_table(lab):
    lab.open("data=titanic&feature=Age&feature=Fare&feature=Sex%3Dfemale&lambda=0.01")
    assert "w₃ (Sex=female)" in axis_titles(lab, "surface")


@pytest.mark.parametrize("data", ["one-feature", "tumours", "xor"])
def test_the_surface_of_terms_of_one_size_is_not_stretched(lab, data):
    choose(lab, data)
    assert lab.session.frame.results["surface"].framing.loss_grid.window.stretch == 1


def test_a_run_that_has_all_but_arrived_is_not_said_to_be_on_its_way(lab):
    assert "within 0.0001 of the lowest" in said(lab.open("data=overlapping"))
    assert "on their way" in said(lab.open("data=overlapping&steps=5"))


def test_every_data_set_opens_from_the_menu(lab):
    lab.open("steps=2")
    for data in [name for name in DATA_SETS if name != OWN]:
        choose(lab, data)
        assert (lab.session.problem, lab.session.frame.experiment.settings.data) == ("", data)


def test_settings_with_no_result_say_why_once(lab):
    lab.open("data=blank&lambda=cv")
    assert lab.text.count("too few training rows") == 1
    assert not any(message["type"] == "alert" for message in lab.sent)
