import numpy as np
import pytest

from lrweb.analysis.study.plan import plan_study
from lrweb.core.work import finish
from lrweb.data.io.reading import table_from_columns
from lrweb.notices import Refusal
from lrweb.plots.charts.registry import chart_named, chart_title
from lrweb.settings.classify import Settings
from lrweb.settings.lab import LabSettings
from lrweb.wording import number


def own_table(name="dose", labels=("no", "yes")):
    columns = {
        name: [1.25, 2.5, 3.75, 4.5, 5.25, 6.5] * 2,
        "y": [labels[k] for k in (0, 0, 1, 0, 1, 1)] * 2,
    }
    return finish(plan_study(table_from_columns(columns), Settings(target="y")))


def test_all_four_plots_and_the_equation_show_the_same_step(lab):
    lab.open("step=4&scaling=none&test_share=0")
    run, data = lab.now.racer.run, lab.now.rows
    weights = run.coef[4]
    assert f"σ({number(weights[0])}" in lab.text
    assert [lab.drawn("heads")[axis][0] for axis in "xy"] == pytest.approx(weights[1:])
    assert lab.drawn("loss now")["y"][0] == run.losses[4]
    scores = weights[0] + data.features[data.labels == 1] @ weights[1:]
    np.testing.assert_allclose(lab.drawn("scores 1")["x"], scores)
    (xs,), (ys,) = (lab.drawn("boundary")[column] for column in ("xs", "ys"))
    np.testing.assert_allclose(weights[0] + weights[1] * xs + weights[2] * ys, 0, atol=1e-9)


def test_the_boundary_and_the_rings_follow_the_threshold(lab):
    lab.open("threshold=0.8&scaling=none")
    weights, data = lab.now.weights, lab.now.rows
    (xs,), (ys,) = (lab.drawn("boundary")[column] for column in ("xs", "ys"))
    np.testing.assert_allclose(weights[0] + weights[1] * xs + weights[2] * ys, np.log(4))
    wrong = (weights[0] + data.features @ weights[1:] >= np.log(4)) != data.labels
    assert list(lab.drawn("wrong")["x"]) == list(data.features[wrong, 0])


def test_the_arrow_points_against_the_gradient(lab):
    lab.open("step=2")
    arrow, downhill = lab.drawn("gradient"), -lab.now.racer.run.gradients[2, 1:]
    shown = np.array([arrow["x"][0] - arrow["x0"][0], arrow["y"][0] - arrow["y0"][0]])
    np.testing.assert_allclose(shown / np.hypot(*shown), downhill / np.hypot(*downhill))


def test_the_lasso_limit_is_a_diamond_through_the_optimum(lab):
    lab.open("data=collinear&lambda=0.1&l1_ratio=1")
    (xs,), (ys,) = (lab.drawn("constraint")[column] for column in ("xs", "ys"))
    star = lab.drawn("landmarks")
    np.testing.assert_allclose(abs(xs) + abs(ys), abs(star["x"][1]) + abs(star["y"][1]))


def test_clicks_on_the_plots_set_the_start_the_step_lambda_and_the_threshold(lab):
    lab.tap("surface", 1.5, -0.5)
    assert lab.settings.start == pytest.approx((-0.0111, 1.5, -0.5), abs=1e-3)
    lab.tap("progress", 6.6, 0.5)
    assert lab.now.step == 7
    lab.act("set", "tab", "path")
    lab.tap("path", 0.0314, 0)
    assert lab.now.problem.objective.penalty.strength == 0.031
    lab.act("set", "tab", "scores")
    lab.drag("scores", (0.5, 0), (0.6, 0), (1.4, 0))
    assert lab.settings.threshold == 1


def test_points_are_added_dragged_relabelled_and_removed(lab):
    lab.open("data=blank")
    lab.act("tool", "1")
    lab.tap("boundary", 1.004, -1)
    lab.drag("boundary", (1.02, -1.02), (0.5, 0), (0.25, 1))
    assert lab.settings.to_link().endswith("points=0.25,1,1")
    lab.act("tool", "relabel")
    lab.tap("boundary", 0.25, 1)
    assert list(lab.drawn("train 0")["x"]) == [-3, 0.25]
    lab.act("tool", "remove")
    lab.tap("boundary", 2, 0)
    lab.tap("boundary", -3, -2)
    assert list(lab.drawn("train 0")["x"]) == [0.25]
    with pytest.raises(Refusal, match="Each class needs one"):
        lab.tap("boundary", 0.25, 1)
    assert len(lab.settings.points) == 2


def test_a_weight_set_by_hand_becomes_the_model_shown(lab):
    before = lab.now.weights
    sliders = lab.board.control("weights").layout
    sliders[1].value = -4.0
    sliders[2].value = 0.5
    lab.runner.finish()
    assert lab.now.weights == pytest.approx([before[0], -4, 0.5], abs=1e-3)
    assert "− 4.00" in lab.text


def test_play_runs_from_the_start_to_the_end_and_pauses_on_a_whole_step(lab):
    lab.act("play")
    assert lab.now.step == 0
    for _ in range(5):
        lab.runner.draw_frame(0.2)
    assert 2 < lab.now.step < 3
    assert "Pause" in lab.text
    lab.act("play")
    assert (lab.now.step, lab.settings.step, lab.runner.animating) == (2, 2, False)
    lab.act("step")
    assert lab.now.step == 3
    lab.act("set", "speed", "4")
    lab.act("play")
    for _ in range(10):
        lab.runner.draw_frame(0.25)
    lab.runner.finish()
    assert (lab.now.step, lab.settings.step, lab.runner.animating) == (lab.now.last, None, False)
    lab.act("reset")
    assert lab.now.step == 0


def test_pause_does_not_wait_for_work_that_is_under_way(lab):
    lab.act("play")
    lab.settings.param.update(steps=5000, optimizer=["sgd", "adam", "momentum"])
    lab.runner.draw_frame(0.1)
    lab.page.act("lab.play")
    assert lab.runner.busy
    assert not lab.runner.animating
    assert "Play" in lab.text


def test_the_last_of_many_changes_wins(lab):
    for noise in (0.5, 1.5, 2.0):
        lab.settings.param.update(noise=noise, steps=1000)
        lab.runner.advance()
    lab.set(noise=2.5, steps=10)
    assert lab.session.frame.final
    assert lab.session.frame.experiment.settings.noise == 2.5
    assert len(lab.drawn("training loss")["ys"][0]) == 11


def test_a_senseless_pairing_is_disabled_with_its_reason(lab):
    lab.open("loss=hinge")
    assert 'data-key="newton" disabled' in lab.html
    assert "L-BFGS and Newton: Hinge loss is made of straight pieces" in lab.text
    assert "Newton sits out" in lab.open("loss=hinge&optimizer=newton").text


def test_the_plots_follow_the_run_that_is_chosen(lab):
    lab.act("optimizer", "newton", "true")
    lab.act("set", "follow", "1")
    assert lab.now.racer.optimizer == "newton"
    assert "Newton: The ground is level here" in lab.text
    assert "Newton: converged" in lab.text


def test_another_data_set_drops_what_belonged_to_the_last(lab):
    lab.open("points=1,1,0&start=1,2,3&step=2&size=30&lambda=0.1")
    lab.board.control("data").widget.value = "overlapping"
    assert lab.settings.to_link() == "v=1&view=lab&data=overlapping&lambda=0.1"


def test_settings_with_no_result_show_the_reason_and_no_plot(lab):
    lab.open("data=blank&lambda=cv")
    assert "too few training rows" in lab.text
    assert "blank" in lab.board.chart("boundary").layout.css_classes
    assert "σ(" not in lab.text
    lab.set(lambda_=0.1)
    assert "blank" not in lab.board.chart("boundary").layout.css_classes


def test_hidden_plots_are_not_computed(lab):
    lab.open("hide=surface&hide=progress&hide=rate&hide=equation")
    assert list(lab.session.frame.results) == ["boundary", "sigmoid", "path"]
    assert not lab.board.control("rate").widget.visible
    assert "σ(" not in lab.text


def test_every_tab_names_a_chart():
    assert all(chart_named(name) and chart_title(name) for name in LabSettings.param["tab"].objects)


def test_a_link_never_carries_the_visitors_table(lab):
    lab.page.own_data = own_table()
    lab.open("data=own")
    lab.drag("boundary", (1.25, 0), (2, 0))
    link, remark = lab.view.share()
    assert link == "v=1&view=lab&data=own"
    assert "not your table" in remark
    assert "Your own rows cannot be moved" in lab.html


def test_a_new_table_in_classify_replaces_the_old_one(lab):
    lab.page.own_data = own_table()
    lab.open("data=own&feature=dose")
    lab.page.own_data = own_table("age")
    lab.runner.finish()
    assert lab.now.rows.names == ("age",)


def test_names_from_a_table_stay_text(lab):
    lab.page.own_data = own_table("<img src=x>", ("<b>a", "<i>b"))
    html = lab.open("data=own").html
    assert "&lt;img src=x&gt;" in html
    assert not any(markup in html for markup in ("<img", "<b>a", "<i>b"))


def test_the_loss_plot_keeps_a_run_that_overshoots_in_view(lab):
    lab.open("rate=500")
    top = lab.board.chart("progress").plot.figure.y_range.end
    assert (lab.now.racer.run.losses < top).mean() > 0.8


def test_no_arrow_leaves_an_optimum_at_the_corner_of_a_penalty(lab):
    lab.open("lambda=0.15&l1_ratio=1")
    assert len(lab.drawn("gradient")["x"]) == 0
    lab.set(step=0)
    assert len(lab.drawn("gradient")["x"]) == 1


def test_a_draft_that_was_overtaken_is_shown_before_the_next_begins(lab, monkeypatch):
    monkeypatch.setattr("lrweb.app.runner.SLICE_SECONDS", 60)
    monkeypatch.setattr("lrweb.app.lab.session._PATIENCE_SECONDS", 60)
    lab.open().settings.seed = 1
    next(lab.runner._jobs["lab.draw"].steps)
    lab.settings.seed = 2
    lab.runner.advance()
    assert lab.session.frame.experiment.settings.seed == 1
    lab.settings.seed = 3
    lab.runner.advance()
    assert lab.session.frame.experiment.settings.seed == 3
