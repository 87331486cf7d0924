"""A slider for each weight."""

import math
from collections.abc import Mapping, Sequence

from lrweb.analysis.lab.data.terms import reaches
from lrweb.app.kit.elements import select
from lrweb.app.kit.panes import Html, Part, box
from lrweb.app.kit.sliders import TypedSlider
from lrweb.app.kit.typed import typed_value
from lrweb.app.lab.session import Frame, Session
from lrweb.app.page import Action
from lrweb.plots.labels import coef_labels, coef_symbols
from lrweb.settings.lab_fields import NUMBER
from lrweb.wording import number, say

# Play redraws every slider for each frame, so the largest models show theirs a page at a time.
_A_PAGE = 60
_LARGEST = 1e9


class WeightSliders(Part):
    """They show the weights at this step. Moving one makes them the start, and goes to step 0."""

    def __init__(self, session: Session) -> None:
        self.ranges: Mapping[str, Sequence[float]] = {}
        """The ends of a slider, by its weight's symbol, where the usual ones will not do."""
        self._session = session
        self._sliders: list[TypedSlider] = []
        self._first = 0
        self._following = False
        self._pages = Html()
        self._turn = session.action("weights", self._turn_page)
        self.layout = box(classes="stack weights")
        session.listen(self._draw)

    def _draw(self) -> None:
        if (frame := self._session.frame) is None:
            return
        shown = self._arrange(coef_symbols(frame.now.problem))
        self.layout.visible = "weights" not in self._session.settings.hide
        if frame.experiment.settings.start != self._session.settings.start:
            return  # a slider has moved on since, and must not be pulled back
        self._following = True
        try:
            self._place(frame, shown)
        finally:
            self._following = False

    def _arrange(self, symbols: list[str]) -> range:
        """Lay out a slider for each weight of the page, and give those weights."""
        every = range(len(symbols))
        pages = {first: every[first : first + _A_PAGE] for first in every[::_A_PAGE]}
        self._first = self._first if self._first in pages else 0
        shown = pages[self._first]
        while len(self._sliders) < len(shown):
            self._sliders.append(self._new_slider(len(self._sliders)))
        parts = [*[self._pages] * (len(pages) > 1), *self._sliders[: len(shown)]]
        if parts != self.layout.objects:
            self.layout.objects = parts
            self.layout.css_classes = ["stack", "weights", *["many"] * (len(parts) > 2)]
        titles = {
            str(first): say("{low} to {high}", low=symbols[first], high=symbols[page[-1]])
            for first, page in pages.items()
        }
        menu = select(titles, str(self._first), self._turn, aria_label=say("Weights shown"))
        self._pages.write(menu)
        return shown

    def _place(self, frame: Frame, shown: range) -> None:
        task, usual = frame.now.problem, reaches(frame.experiment)
        symbols, labels = coef_symbols(task), coef_labels(task)
        for slider, index in zip(self._sliders, shown, strict=False):
            weight = float(frame.now.weights[index])
            value = min(max(weight, -_LARGEST), _LARGEST)
            low, high = self.ranges.get(symbols[index], (-usual[index], usual[index]))
            half = (high - low) / 2
            beyond = half * math.ceil(max(low - value, value - high, 0) / half)
            slider.param.update(
                label=f"{labels[index]}\n{number(weight)}",
                start=low - beyond,
                end=high + beyond,
                step=10.0 ** math.floor(math.log10(half / 50)),
                value=value,
                disabled="start" in self._session.settings.lock,
            )

    def _turn_page(self, action: Action) -> None:
        self._first = int(action.value)
        self._draw()

    def _new_slider(self, place: int) -> TypedSlider:
        slider = TypedSlider(tooltips=False, margin=0, sizing_mode="stretch_width")
        slider.param.watch(lambda event: self._set(place, event.new), "value")
        slider.on_typed(lambda text: self._set(place, typed_value(NUMBER, text, say("A weight"))))
        return slider

    def _set(self, place: int, weight: float) -> None:
        if self._following or (frame := self._session.frame) is None:
            return
        settings = self._session.settings
        start = [float(f"{each:.4g}") for each in frame.now.weights.clip(-_LARGEST, _LARGEST)]
        if settings.step == 0:  # another slider may have moved since this frame
            given = (settings.start or ())[: len(start)]
            start[: len(given)] = given
        start[self._first + place] = round(weight, 12)
        settings.param.update(start=tuple(start), step=0)
