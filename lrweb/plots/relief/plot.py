"""Draws a scene in relief. What the surface hides is left out, or shows as a faint trace."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from bokeh.models import MultiLine, Scatter
from bokeh.models.glyphs import Patches

from lrweb.analysis.lab.window import Window
from lrweb.core.arrays import Mask, Matrix, Vector
from lrweb.plots.charts.shaped import ShapedPlot
from lrweb.plots.contours import Contours, columns
from lrweb.plots.relief.box import Box
from lrweb.plots.relief.scene import Pins, Scene, Trail, on_floor
from lrweb.plots.relief.sight import REACH, TALL, Sight
from lrweb.settings.lab_fields import Angle
from lrweb.wording import say

# The surface has the same colours on a light page and a dark one, and so has what lies on it.
NIGHT, CHALK = "#14264d", "#fffffe"
_HUES = 30
_DARKNESS = np.linspace(0.03, 1.0, 22)
_DEEPEST_SHADE = 0.4
_TRACE = 0.3  # the opacity of what is hidden


class Relief(NamedTuple):
    scene: Scene
    angle: Angle
    sight: Sight


class ReliefPlot(ShapedPlot):
    def __init__(self, name: str = "") -> None:
        super().__init__()
        self.figure.grid.visible = self.figure.axis.visible = False
        self.figure.update(min_border_left=52, min_border_right=30, min_border_bottom=26)
        self._box = Box(self)
        self._map = self.add(MultiLine, line_color="colour", line_alpha=0.6)
        self._hues = self.add(Patches, name, fill_color="colour", line_color=None)
        self._shades = self.add(Patches, fill_color=NIGHT, fill_alpha="alpha", line_color=None)
        self._wires = self.add(MultiLine, line_color=NIGHT, line_alpha="alpha", line_width=0.7)
        stroke = {"line_color": "colour", "line_width": "width", "line_join": "round"}
        self._traces = self.add(MultiLine, line_alpha=_TRACE, line_dash=[2, 3], **stroke)
        self._trails = self.add(MultiLine, line_alpha="alpha", **stroke)
        self._steps = self.add(Scatter, size=6, fill_color=None, line_color=None)
        self.hover(self._steps, {say("Step"): "@step", say("Loss"): "@loss{0.0000}"})
        looks = {"marker": "marker", "size": "size", "fill_color": "colour", "fill_alpha": "alpha"}
        self._pins = self.add(
            Scatter, f"{name} pins", line_color="outline", line_alpha="alpha", **looks
        )
        self.shape(Window((-REACH, REACH), (0.0, TALL), 1.0))
        self._shown: Relief | None = None

    def update(self, relief: Relief) -> None:
        scene, sight = relief.scene, relief.sight
        if self._shown is None or sight is not self._shown.sight:
            self._show_terrain(scene, sight)
        self._shown = relief
        beneath = [Trail(scene.terrain.map, "#4f86b8", 1), *(t for t in scene.trails if t.lying)]
        xs, ys = zip(*(sight.project(on_floor(each.points)) for each in beneath), strict=True)
        self._map.show(xs=list(xs), ys=list(ys), colour=[each.colour for each in beneath])
        self._show_trails(scene.trails, sight)
        self._show_pins(scene.pins, sight)
        x, y = sight.project(scene.steps)
        self._steps.show(x=x, y=y, step=scene.steps[:, 3], loss=scene.steps[:, 4])
        self.key(scene.key, "above")
        self.summary, self.footnote = scene.summary, scene.footnote

    def on_paper(self) -> "ReliefPlot":
        """On screen the axes' words stand in the plot's border, which print does not have."""
        printed = ReliefPlot()
        printed.figure.height = 400
        printed.shape(Window((-REACH - 0.4, REACH + 0.3), (-0.16, TALL), 1.0))
        if self._shown:
            printed.update(self._shown)
        return printed

    def _show_terrain(self, scene: Scene, sight: Sight) -> None:
        self._box.show(scene.terrain, sight)
        across, up, heights, dark = sight.sheet()
        # Each hue covers all that is higher too, so that no seam shows between two.
        levels, colours = _blended(scene.terrain.colours)
        by_height, by_light = Contours(across, up, heights), Contours(across, up, dark)
        hues = [by_height.between(low, np.inf) for low in (-np.inf, *levels[1:])]
        self._hues.show(**columns(hues), colour=colours)
        bands = zip(_DARKNESS, [*_DARKNESS[1:], np.inf], strict=True)
        shades = [by_light.between(low, high) for low, high in bands]
        self._shades.show(**columns(shades), alpha=_DARKNESS * _DEEPEST_SHADE)
        wires = [_only(each, sight.sees(each, True), sight) for each in scene.terrain.wires]
        self._wires.show(**_lines(wires), alpha=[0.17, 0.6])

    def _show_trails(self, trails: Sequence[Trail], sight: Sight) -> None:
        seen, hidden, haloes = [], [], []
        for trail in trails:
            shows = sight.sees(trail.points, not trail.lying)
            seen.append(_only(trail.points, shows, sight))
            hidden.append(_only(trail.points, ~(shows & np.roll(shows, 1)), sight))
            haloes += [(seen[-1], trail.width + 1.75)] * trail.lying
        colours, widths = [each.colour for each in trails], [each.width for each in trails]
        self._traces.show(**_lines(hidden), colour=colours, width=[0.75 * each for each in widths])
        self._trails.show(
            **_lines([line for line, _ in haloes] + seen),
            colour=[CHALK] * len(haloes) + colours,
            width=[width for _, width in haloes] + widths,
            alpha=[0.75] * len(haloes) + [1.0 if each.lying else 0.45 for each in trails],
        )

    def _show_pins(self, groups: Sequence[Pins], sight: Sight) -> None:
        x, y = sight.project(np.vstack([each.points for each in groups]))
        seen = np.concatenate([sight.sees(each.points, not each.lying) for each in groups])
        owners = [each for each in groups for _ in range(len(each.points))]
        self._pins.show(
            x=x,
            y=y,
            alpha=np.where(seen, 1.0, _TRACE),
            size=[float(each.size) for each in owners],
            marker=[each.style.marker for each in owners],
            colour=[each.style.colour for each in owners],
            outline=[each.outline for each in owners],
        )


def _only(points: Matrix, kept: Mask, sight: Sight) -> tuple[Vector, Vector]:
    """The stretches of a line whose points are kept, in the picture."""
    x, y = sight.project(points)
    wanted = kept | np.roll(kept, 1)  # one gap is enough to break a line
    return np.where(kept, x, np.nan)[wanted], y[wanted]


def _lines(lines: Sequence[tuple[Vector, Vector]]) -> dict[str, list[Vector]]:
    return {"xs": [x for x, _ in lines], "ys": [y for _, y in lines]}


def _blended(colours: Mapping[float, str]) -> tuple[Vector, list[str]]:
    """The height at which each hue begins, and the hues. They crowd where the given ones do."""
    given = np.arange(len(colours))
    edges = np.linspace(0, given[-1], _HUES + 1)
    channels = np.transpose([list(bytes.fromhex(colour[1:])) for colour in colours.values()])
    blends = np.transpose([np.interp((edges[1:] + edges[:-1]) / 2, given, c) for c in channels])
    hues = [f"#{bytes(blend).hex()}" for blend in blends.astype(int).tolist()]
    return np.interp(edges[:-1], given, list(colours)), hues
