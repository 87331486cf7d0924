"""Where an experiment's rows come from."""

from dataclasses import dataclass

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, stage
from lrweb.core.arrays import Indices, Matrix
from lrweb.data.generators.catalogue import GENERATORS, MADE_UP
from lrweb.notices import Refusal
from lrweb.wording import quoted

BLANK, OWN = "blank", "own"


@dataclass(frozen=True)
class Source:
    features: Matrix
    labels: Indices
    names: tuple[str, ...]
    classes: tuple[str, ...]
    about: str


@stage
def source(experiment: Experiment) -> Source:
    settings = experiment.settings
    if settings.data == BLANK:
        about = "Two points to start from. Choose Add, then click the plot to place more."
        pair = np.array([[-1.5, -1.5], [1.5, 1.5]])
        return Source(pair, np.arange(2), ("x1", "x2"), ("A", "B"), about)
    if generator := GENERATORS.get(settings.data):
        features, labels = generator.draw(
            settings.seed, settings.size, settings.noise, settings.share, settings.outlier
        )
        about = f"{generator.summary} {MADE_UP}"
        return Source(features, labels, generator.features, generator.classes, about)
    raise Refusal(f"There is no data set called {quoted(settings.data)}.")
