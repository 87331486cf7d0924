"""Makes a chart of a scene, which a drag or the arrow keys turn."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from operator import attrgetter

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.core.arrays import Vector
from lrweb.core.work import Work
from lrweb.plots.charts.chart import Changes, Chart, Pointer, Tap
from lrweb.plots.relief.plot import Relief, ReliefPlot
from lrweb.plots.relief.scene import Scene, Terrain
from lrweb.plots.relief.sight import STEEPNESS, Sight
from lrweb.settings.lab_fields import Angle

_DEGREES = 50  # for a drag of one unit, which is half the side of the box
_TILT, _OBLIQUE = 24, 48
# Each shows both of the near axes well.
_TURNS = np.array([-150, -120, -60, -30, 30, 60, 120, 150])
_sight = lru_cache(maxsize=4)(Sight)  # Play moves the paths, and not the ground


def relief_chart(
    scene_of: Callable[[Experiment], Work[Scene]], name: str, tap: Tap[Relief] | None = None
) -> Chart[Relief]:
    """`name` is that of the flat chart."""
    setting, plot = f"{name}_angle", partial(ReliefPlot, f"{name} relief")

    @long_stage
    def relief(experiment: Experiment) -> Work[Relief]:
        scene = yield from scene_of(experiment)
        angle = getattr(experiment.settings, setting) or _facing(scene)
        return Relief(scene, angle, _sight(scene.terrain, angle))

    def grab(experiment: Experiment, shown: Relief, start: Pointer) -> Callable[[Pointer], Changes]:
        angle = getattr(experiment.settings, setting) or shown.angle
        return lambda to: {
            setting: angle.moved(_DEGREES * (to.x - start.x), _DEGREES * (start.y - to.y))
        }

    caption, title = attrgetter("scene.caption"), attrgetter("scene.title")
    return Chart(relief, plot, caption, tap, grab, title=title, turns=True)


def _facing(scene: Scene) -> Angle:
    """From the low side, so that the ground rises away and to one side, and hides little."""
    heights, half = scene.uphill, len(scene.uphill) // 2
    x = heights[:, -half:].mean() - heights[:, :half].mean()
    y = heights[-half:].mean() - heights[:half].mean()
    aside = np.abs((_TURNS - math.degrees(math.atan2(x, y)) + _OBLIQUE + 180) % 360 - 180)
    tilts = np.full(len(_TURNS), _TILT)
    if scene.focus is not None:
        tilts = np.clip(_tilts_to_see(scene.terrain, scene.focus) // 6 * 6 + 18, _TILT, 60)
    best = (tilts + aside / 8).argmin()
    return Angle(int(_TURNS[best]), int(tilts[best]))


def _tilts_to_see(terrain: Terrain, place: Vector) -> Vector:
    """At each of the turns, the least tilt from which nothing stands in front of this place."""
    distances, turns = np.linspace(0.1, 2.8, 28), np.radians(_TURNS)
    before = place - distances[:, None, None] * np.column_stack([np.sin(turns), np.cos(turns)])
    heights = terrain.on(np.vstack([place, before.reshape(-1, 2)]))[:, 2]
    rises = (heights[1:] - heights[0]).reshape(before.shape[:2]) * (np.abs(before) <= 1).all(axis=2)
    return np.asarray(np.degrees(np.arctan(STEEPNESS * rises / distances[:, None])).max(axis=0))
