"""An exposure's odds ratio in each subgroup: a forest plot with its counts and numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bokeh.models import Text

from lrweb.analysis.effects.subgroups import SubgroupAnalysis, SubgroupEffect
from lrweb.plots.base import Plot
from lrweb.plots.odds_ratios import ForestPlot
from lrweb.widths import width
from lrweb.wording import count, p_value, paragraph, ratio_with_interval, say, shortened

_LINE_HEIGHT, _AXIS_HEIGHT = 14, 56
_LONGEST_LINE = 50
"""In letters: what a phone has room for."""


@dataclass(frozen=True)
class _ForestRow:
    """A subgroup, or the heading of a column's subgroups with their test."""

    name: str
    effect: SubgroupEffect | None = None
    p_value: float = math.nan

    @property
    def tallies(self) -> list[str]:
        return [f"{count(x)}/{count(n)}" for x, n in self.effect.tallies] if self.effect else []

    @property
    def figure(self) -> str:
        if self.effect is None:
            return "" if math.isnan(self.p_value) else say("interaction {p:p}", p=self.p_value)
        ratio = self.effect.ratio
        return ratio_with_interval(ratio.value, ratio.low, ratio.high)


class SubgroupPlot(ForestPlot):
    """On a screen each row's words stand above its interval, so that a phone has room for both."""

    def __init__(self, printed: bool = False) -> None:
        super().__init__()
        self._printed = printed
        self._shown: tuple[SubgroupAnalysis, int, Sequence[str]] | None = None
        self.figure.update(min_border_left=12)
        self.figure.yaxis.visible = self.figure.xgrid.visible = printed
        backed = {"background_fill_color": "paper", "padding": (2, 0)}  # over the dashed line
        styled = {"text_align": "side", "text_font_style": "style", "y_offset": "lift"}
        self._words = self.add(Text, "subgroup words", text_baseline="bottom", **styled, **backed)

    def on_paper(self) -> Plot:
        plot = SubgroupPlot(printed=True)
        if self._shown:
            plot.update(*self._shown)
        return plot

    def update(self, analysis: SubgroupAnalysis, at: int, headings: Sequence[str]) -> None:
        """For the exposure's contrast in this place. `headings` are those of the counts."""
        self._shown, overall = (analysis, at, headings), analysis.overall[at]
        rows = [_ForestRow(str(overall.level), overall)]
        for each in analysis.divisions:
            rows.append(_ForestRow(each.column, p_value=each.test.p_value))
            rows += (_ForestRow(str(effect.level), effect) for effect in each.effects[at])
        dots = {
            float(-place): (row.name, row.effect.ratio)
            for place, row in enumerate(rows)
            if row.effect and row.effect.ratio.value is not None
        }
        ends = self.show_ratios(dots, len(rows), [x.name for x in rows] if self._printed else [])
        change = {"name": analysis.exposure, "label": analysis.labels[at]}
        self.label(say("Odds ratio for {name}: {label}", **change), "")
        if self._printed:
            self._set_beside(rows, headings)
        else:
            self._write(rows, ends)
        self.summary = paragraph(
            say("In brackets: {headings}.", headings=say("; ").join(headings))
            * (not self._printed),
            say("Right of the dashed line the odds are higher, and left of it lower."),
            say("The scale is logarithmic, and a hollow dot's interval includes 1."),
            self.footnote,
        )

    def _set_beside(self, rows: list[_ForestRow], headings: Sequence[str]) -> None:
        effects = {float(-at): row for at, row in enumerate(rows) if row.effect}
        tests = {float(-at): p_value(x.p_value) for at, x in enumerate(rows) if not x.effect}
        self.headings = [0.0, *tests]
        self.beside = {
            **{x: {y: effects[y].tallies[at] for y in effects} for at, x in enumerate(headings)},
            say("Odds ratio (95% interval)"): {y: row.figure for y, row in effects.items()},
            say("Interaction p"): tests,
        }

    def _write(self, rows: list[_ForestRow], ends: tuple[float, float]) -> None:
        tallies = [f"({', '.join(row.tallies)})" if row.tallies else "" for row in rows]
        names = [shortened(row.name, max(_LONGEST_LINE - width(row.figure), 12)) for row in rows]
        lines = zip(names, tallies, (row.figure for row in rows), strict=True)
        wraps = any(width("".join(line)) > _LONGEST_LINE for line in lines)
        gap = "\n" if wraps else " "
        names = [gap.join(filter(None, pair)) for pair in zip(names, tallies, strict=True)]
        self.figure.height = _AXIS_HEIGHT + (22 + _LINE_HEIGHT * (1 + wraps)) * len(rows)
        self.frame(y=(0.6 - len(rows), 0.8))
        n = len(rows)
        self._words.show(
            x=[ends[0]] * n + [ends[1]] * n,
            y=[-at for at in range(n)] * 2,
            text=names + [row.figure for row in rows],
            side=["left"] * n + ["right"] * n,
            style=["normal" if row.effect else "bold" for row in rows] * 2,
            lift=[-6 if row.effect else 4 for row in rows] * 2,
        )
