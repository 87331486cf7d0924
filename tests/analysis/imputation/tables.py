"""A table with blanks that depend on the outcome, and columns for a study's design."""

import numpy as np
import pandas as pd

from tests.analysis.models import patients


def gappy(rows=300):
    frame, random = pd.DataFrame(patients(rows)), np.random.RandomState(1)
    frame = frame.assign(
        age=frame.age.mask(random.rand(rows) < 0.1 + 0.25 * frame.y),
        site=frame.site.mask(random.rand(rows) < 0.15),
        w=random.uniform(1, 3, rows).round(2),
        unit=np.arange(rows) % 20,
        shift=random.uniform(-0.3, 0.3, rows).round(2),
    )
    return frame.assign(region=frame.unit % 2)
