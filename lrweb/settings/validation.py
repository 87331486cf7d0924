"""Settings for judging a model, tuning it beyond the penalty, and sending it on."""

from functools import partial

from lrweb.settings.base import BaseSettings
from lrweb.settings.fields import Choice, Flag, OptionalText, PerColumn, Real, Whole

_cost = partial(Real, default=1.0, bounds=(0, 1e12))


class ValidationSettings(BaseSettings):
    validation = Choice(
        objects={"Cross-validation": "cv", "Bootstrap": "bootstrap"},
        label="Check by",
        doc="The bootstrap also corrects the model's scores on its own rows for their optimism.",
    )
    resamples = Whole(
        default=200,
        bounds=(10, 5000),
        softbounds=(50, 1000),
        label="Resamples",
        doc="How many times the bootstrap draws rows and repeats the analysis.",
    )
    shrink = Flag(
        default=False,
        label="Shrink the coefficients",
        doc="Multiply them by the bootstrap's calibration slope, and fit the intercept again.",
    )
    holdout = OptionalText(
        label="Hold out rows",
        doc="An expression. The rows for which it is true are the test set, and are not fitted.",
    )
    group = OptionalText(
        label="Keep together",
        doc="A column, such as a patient or a customer, whose rows always share a fold.",
    )
    select = Choice(
        objects={"Use them all": "none", "Chi-square": "chi2", "Best subset": "subset"},
        label="Select features",
        doc="Chi-square judges each feature alone. Best subset judges them together.",
    )
    select_count = Whole(
        default=5,
        bounds=(1, 2000),
        softbounds=(1, 30),
        label="Features to keep",
        doc="How many features selection keeps. A category counts as one.",
    )
    class_weight = PerColumn(
        Real(default=1.0, bounds=(1e-6, 1e6)),
        label="Class weight",
        doc="How many times each row of the named class counts in the fit.",
    )
    nuclear = Flag(
        default=False,
        label="Nuclear norm",
        doc="For softmax: penalise the rank of the coefficients, so that classes share directions.",
    )
    cost_fp = _cost(label="Cost of a false alarm", doc="Flagging a row that is negative.")
    cost_fn = _cost(label="Cost of a miss", doc="Passing over a row that is positive.")
    sensitivity = Real(
        default=0.9,
        bounds=(0.01, 1),
        label="Wanted sensitivity",
        doc="The share of the positive rows that a suggested threshold must find.",
    )
    model = OptionalText(
        label="Model",
        doc="A fitted model, packed by Share model. The link opens it for prediction.",
    )
    table = OptionalText(
        label="Table", doc="A small data file, packed into the link at its sender's wish."
    )

    @property
    def reweights_classes(self) -> bool:
        """Whether the fit sees other class shares than the file has."""
        return self.balance != "none" or any(each != 1 for each in self.class_weight.values())
