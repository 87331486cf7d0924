"""A model as scales to be read with a ruler."""

from bokeh.models import Scatter, Segment, Text

from lrweb.analysis.by_hand.scales import Scales
from lrweb.plots.base import Plot
from lrweb.plots.nomogram.layout import Lettering, NomogramLayout, Stroke
from lrweb.wording import paragraph, say

PHONE, PAPER = 320, 640
"""The widths that labels are spaced for. The page's plot stretches from the narrowest up."""


class NomogramPlot(Plot):
    def __init__(self, width: int = PHONE) -> None:
        borders = {f"min_border_{side}": 0 for side in ("left", "right", "top", "bottom")}
        super().__init__("", "", max_width=PAPER + 80, **borders)
        self._width = width
        self._scales: Scales | None = None
        self.figure.axis.visible = self.figure.grid.visible = False
        self._guides = self.add(Segment, line_color="grid")
        self._axes = self.add(Segment, line_color="ink")
        self._rulers = self.add(Segment, line_color="accent")
        self._dots = self.add(Scatter, size=6, fill_color="ink", line_color=None)
        placed = {"text_align": "align", "x_offset": "offset"}
        bold = {"text_font_size": "12px", "text_font_style": "bold"}
        self._titles = self.add(Text, "nomogram titles", **placed, **bold)
        self._texts = self.add(Text, "nomogram labels", **placed)

    def update(self, scales: Scales) -> None:
        self._scales, layout = scales, NomogramLayout(scales, self._width)
        drawn = (
            (self._guides, Stroke._fields, layout.guides),
            (self._axes, Stroke._fields, layout.axes),
            (self._rulers, Stroke._fields, layout.rulers),
            (self._dots, ("x", "y"), layout.dots),
            (self._titles, Lettering._fields, layout.titles),
            (self._texts, Lettering._fields, layout.labels),
        )
        for layer, names, rows in drawn:
            layer.show(**{name: [row[at] for row in rows] for at, name in enumerate(names)})
        self.figure.height = round(layout.height)
        self.frame((0, layout.width), (layout.height, 0))
        self.summary = paragraph(
            say(
                "Find each value on its scale, and read its points straight above. Add them up, "
                "and read the probability straight below the total."
            ),
            any(each.given for each in scales.scales)
            and say("Of the scales for one input, use only the one that suits the case."),
            layout.turns and say("Where an effect turns, its scale goes on in the next line."),
            any("→" in each.text for each in layout.labels)
            and say("A short scale has the values of its left and right ends beside it."),
        )

    def on_paper(self) -> "NomogramPlot":
        wider = NomogramPlot(PAPER)
        if self._scales is not None:
            wider.update(self._scales)
        return wider
