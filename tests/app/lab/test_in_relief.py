"""The relief shows true heights, hides what stands behind, and owns up to what it leaves out."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from lrweb.analysis.lab.data.data_sets import DATA_SETS, OWN
from lrweb.analysis.lab.surface import framing
from lrweb.core.work import finish
from lrweb.plots.relief.scene import Terrain, in_box
from lrweb.plots.relief.sight import STEEPNESS, Sight
from lrweb.report.svg import plot_svg
from lrweb.settings.lab_fields import Angle

BOTH = "surface=3d&sigmoid=3d"
SHADOW = "its height is not its loss"


def shown(lab, name="surface"):
    return lab.session.frame.results[name]


def reading(axis, place):
    """The value at a place, as a reader would take it from the ticks."""
    values = [float(text.replace("−", "-")) for text in axis.ticks.values()]
    return np.polyval(np.polyfit(list(axis.ticks), values, 1), place)


@pytest.mark.parametrize("angle", [Angle(30, 20), Angle(-120, 10), Angle(0, 35), Angle(90, 15)])
def test_a_point_is_seen_unless_its_line_of_sight_crosses_the_surface(angle):
    x, y = np.meshgrid(*[np.linspace(-1, 1, 61)] * 2)
    terrain = Terrain(0.5 + 0.5 * np.sin(3 * x) * np.cos(2 * y), np.asarray, (), {}, [])
    points = np.random.RandomState(0).uniform([-1, -1, -0.2], [1, 1, 1], (1000, 3))
    turn, tilt = np.radians(angle)
    towards_eye = np.array([-np.sin(turn), -np.cos(turn), np.tan(tilt) / STEEPNESS])
    rays = points[:, None] + np.linspace(0, 3, 300)[:, None] * towards_eye
    gaps = rays[..., 2] - terrain.on(rays[..., :2].reshape(-1, 2))[:, 2].reshape(1000, -1)
    gaps[np.abs(rays[..., :2]).max(axis=2) > 1] = np.nan
    lowest, highest = np.nanmin(gaps, axis=1), np.nanmax(gaps, axis=1)
    clear = np.minimum(np.abs(lowest), np.abs(highest)) > 0.05
    seen = Sight(terrain, angle).sees(points, from_below=True)
    assert 0.2 < seen[clear].mean() < 0.9
    assert np.array_equal(seen[clear], (lowest * highest > 0)[clear])


@pytest.mark.parametrize(
    ("link", "height"),
    [
        ("data=study", lambda now: now.loss),
        ("data=study&lambda=0.1", lambda now: now.loss),
        ("data=study&height=likelihood", lambda now: np.exp(-now.rows.train.sum() * now.loss)),
        ("data=one-feature&height=likelihood", lambda now: np.exp(-now.loss)),
        ("data=study&height=likelihood&loss=square", lambda now: now.loss),
    ],
)
def test_with_two_weights_the_axes_read_the_run_s_own_values(lab, link, height):
    scene = shown(lab.open(f"surface=3d&step=3&{link}")).scene
    read = list(map(reading, scene.terrain.axes, scene.pins[-1].points[0]))
    assert read == pytest.approx([*lab.now.weights, height(lab.now)], rel=0.01)
    assert SHADOW not in lab.text


def test_a_projected_path_is_called_a_shadow_on_screen_and_in_print(lab):
    scene = shown(lab.open("surface=3d&start=4,-2,-2")).scene
    losses = lab.now.racer.run.losses
    assert reading(scene.terrain.axes[2], scene.steps[0, 2]) != pytest.approx(losses[0], rel=0.1)
    assert scene.steps[:3, 4].tolist() == losses[:3].tolist()
    assert SHADOW in lab.text
    printed = ElementTree.fromstring(plot_svg(lab.board.chart("surface").plot.on_paper()))
    assert SHADOW in " ".join(printed.itertext())
    assert "w₁ (x1)" in printed.itertext()


def test_a_path_behind_the_surface_is_only_a_trace(lab):
    def seen_share(angle):
        lab.open(f"data=study&start=-2,-1&surface=3d&height=likelihood&surface_angle={angle}")
        return np.mean(lab.drawn("surface relief pins")["alpha"] == 1)

    assert seen_share("45,10") > 0.9
    assert seen_share("-135,10") < seen_share("45,10") - 0.1


def test_the_sheet_passes_through_each_row_s_probability(lab):
    scene = shown(lab.open("sigmoid=3d&data=circles&degree=2&step=20"), "sigmoid").scene
    feet, outcomes = scene.pins[0].points, scene.pins[-1].points
    assert feet[:, 2] == pytest.approx(lab.now.probabilities[lab.now.rows.labels == 1, 1], abs=0.01)
    assert (outcomes[:, 2] == 1).all()


def test_a_click_starts_the_run_at_the_place_under_it(lab):
    relief = shown(lab.open("data=study&surface=3d&surface_angle=-120,45"))
    window = finish(framing(lab.session.experiment())).loss_grid.window
    point = relief.scene.terrain.on(in_box(window, np.array([[0.2, 0.5]])))
    x, y = (float(each[0]) for each in relief.sight.project(point))
    lab.act("gesture.surface relief", "tap", json.dumps([x, 9.0, None]))
    assert lab.settings.start is None
    lab.act("gesture.surface relief", "tap", json.dumps([x, y, None]))
    assert lab.settings.start == pytest.approx((0.2, 0.5), abs=0.08)


@pytest.mark.parametrize("angle", ["30", "30,90", "nan,30", "1e9,30", "1,2,3"])
def test_a_link_s_impossible_angle_is_left_out(lab, angle):
    (problem,) = lab.open(f"surface=3d&surface_angle={angle}").problems
    assert "a tilt from 5 to 80" in problem
    assert lab.settings.surface_angle is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "link",
    [
        *(f"data={name}&steps=5" for name in DATA_SETS if name != OWN),
        "rate=1e6&loss=exponential",
        "rate=1e6&loss=square",
        "data=separable&loss=hinge&start=0,50,50",
        "start=1e12,1e12,-1e12",
        "optimizer=none&threshold=0",
        "lambda=1e9&l1_ratio=1",
        "data=three-classes&multiclass=ovr",
    ],
)
def test_everything_can_be_drawn_in_relief(lab, link):
    for height in ("loss", "likelihood"):
        lab.open(f"{BOTH}&height={height}&{link}")
        assert not lab.problems + [lab.session.problem] * bool(lab.session.problem)
        outline = lab.drawn("surface relief")
        assert np.ptp(outline["xs"][0]) > 2
        assert np.isfinite(np.concatenate(outline["ys"])).all()
