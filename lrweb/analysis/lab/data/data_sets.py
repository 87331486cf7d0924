"""The data sets that the Lab offers, by name."""

import numpy as np

from lrweb.analysis.lab.data.source import Source
from lrweb.analysis.lab.experiment import Experiment, stage
from lrweb.data.examples.catalogue import PLAIN_EXAMPLES
from lrweb.data.generators.catalogue import GENERATORS
from lrweb.notices import Message, Refusal
from lrweb.translation import translate

BLANK, OWN = "blank", "own"
DATA_SETS = (*GENERATORS, BLANK, *PLAIN_EXAMPLES, OWN)


@stage
def source(experiment: Experiment) -> Source:
    settings = experiment.settings
    if settings.data not in DATA_SETS:
        raise Refusal(Message("lab.no_data_set", name=settings.data))
    about = (Message(f"data_about.{settings.data}"),)
    if settings.data == BLANK:
        pair = np.array([[-3.0, -2.0], [3.0, 2.0]])
        return Source(pair, np.arange(2), ("x1", "x2"), ("A", "B"), about)
    if generator := GENERATORS.get(settings.data):
        shape = (settings.noise, settings.share, settings.outlier)
        features, labels = generator.draw(settings.seed, settings.size, *shape)
        names = (translate(x).format(place=at) for at, x in enumerate(generator.features, start=1))
        return Source(
            features, labels, tuple(names), tuple(map(translate, generator.classes)), about
        )
    from lrweb.analysis.lab.data.tables import table_source  # not needed at the start

    return table_source(experiment)


def description(experiment: Experiment) -> tuple[Message | str, ...]:
    """What the data is. A made-up set's summary is true of it until it is reshaped."""
    settings, about = experiment.settings, source(experiment).about
    if settings.data not in GENERATORS:
        return about
    shape = (settings.noise, settings.share, settings.outlier)
    reshaped = settings.points or shape != (1, None, None)
    return *about, Message("lab.reshaped" if reshaped else "lab.made_up")
