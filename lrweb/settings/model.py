"""The settings that say what is modelled, and how its uncertainty is reported."""

import math
from contextlib import suppress

from lrweb.settings.base import BaseSettings
from lrweb.settings.fields import CheckedText, Choice, Many, OptionalText, PerColumn, Text, Whole
from lrweb.translation import N_
from lrweb.wording import say

SHAPES = {
    N_("Straight line"): "linear",
    N_("Logarithm"): "log",
    N_("Quadratic"): "poly2",
    N_("Cubic"): "poly3",
    N_("Quartic"): "poly4",
    N_("Spline, 2 terms"): "spline2",
    N_("Spline, 3 terms"): "spline3",
    N_("Spline, 4 terms"): "spline4",
    N_("Spline, 5 terms"): "spline5",
}


class StepSize(CheckedText):
    """A number above 0, or `sd`."""

    def __init__(self) -> None:
        super().__init__(default="sd")

    def parse(self, text: str) -> str:
        with suppress(ValueError):
            if text == "sd" or 0 < float(text) < math.inf:
                return text
        raise ValueError(say("a number above 0, or sd"))


class ModelSettings(BaseSettings):
    target = OptionalText(label="Outcome", doc="The column to predict.")
    positive = OptionalText(
        label="Positive class", doc="The class modelled, against all the others."
    )
    baseline = OptionalText(
        label="Baseline class",
        doc="With several classes, the one that the others are compared with.",
    )
    multiclass = Choice(
        objects={"Softmax": "softmax", "One against the rest": "ovr", "Ordinal": "ordinal"},
        label="Several classes",
        doc="One joint model of all classes, one for each class against the others or, for classes "
        "in order, proportional odds: one odds ratio for each term.",
    )
    order = Many(
        Text(),
        label="Order of the classes",
        doc="For an ordinal model, each class in turn from the lowest. Numbers and ordered "
        "answers, such as low, medium and high, need none.",
    )
    feature = Many(
        Text(), label="Features", doc="A column to predict from. Without any, every usable column."
    )
    omit = Many(Text(), label="Leave out", doc="A column that is not to be a feature.")
    include = Many(
        Text(), label="Use anyway", doc="A column to use although it would be skipped by default."
    )
    reference = PerColumn(
        Text(),
        label="Reference level",
        doc="Makes the column categorical, and names the level that the others are compared with.",
    )
    shape = PerColumn(
        Choice(objects=SHAPES),
        label="Shape",
        doc="How the log-odds follow a numeric column: a line, its logarithm, a polynomial or a "
        "natural cubic spline.",
    )
    interaction = Many(
        Text(),
        most=200,
        label="Interactions",
        doc="Two features, written A:B, each of whose effects depends on the other.",
    )
    weights = OptionalText(
        label="Counts",
        doc="A column that says how many observed cases each row stands for (frequency weights).",
    )
    weights_are = Choice(
        objects={"Ask if in doubt": "auto", "Counts": "counts"},
        label="Weights are",
        doc="Fractions, and large numbers that are no tally, may be sampling weights, so you are "
        "asked. Counts settles it.",
    )
    survey_weights = OptionalText(
        label="Sampling weights",
        doc="A column that says how much of a population each row stands for, as in a survey. "
        "Errors are design-based, with the clusters as sampling units.",
    )
    survey_strata = OptionalText(
        label="Strata",
        doc="A column that names the parts of a survey's population that were sampled apart. "
        "Clusters lie within strata, and errors are design-based.",
    )
    matched = OptionalText(
        label="Matched sets",
        doc="A column that names each row's matched set, such as a case with its controls. Rows "
        "are compared only within a set (conditional logistic regression).",
    )
    offset = OptionalText(
        label="Offset",
        doc="A column that is added to the log-odds as it stands, with no coefficient, such as an "
        "earlier model's log-odds. New rows need it too.",
    )
    trials = OptionalText(
        label="Trials",
        doc="A column with the number of trials, where the outcome counts successes.",
    )
    missing = Choice(
        objects={
            "Leave the row out": "drop",
            "Fill in": "fill",
            "Fill in and mark": "indicator",
            "Multiple imputation": "impute",
        },
        label="Blanks",
        doc="A row with a blank feature is left out, or gets the median or the commonest level. "
        "Marked, a blank is a level of its own, and a number gets a term that says it was blank. "
        "Imputation pools the fits of many likely values.",
    )
    imputations = Whole(
        default=20,
        bounds=(2, 200),
        softbounds=(5, 100),
        label="Imputations",
        doc="How many completed tables are fitted and pooled. More make the result steadier.",
    )
    method = Choice(
        objects={"Automatic": "auto", "Maximum likelihood": "mle", "Firth": "firth"},
        label="Method",
        doc="Automatic is maximum likelihood, with Firth's estimate or a ridge penalty where the "
        "classes separate.",
    )
    intervals = Choice(
        objects={"Automatic": "auto", "Wald": "wald", "Profile likelihood": "profile"},
        label="Intervals",
        doc="Automatic gives Wald intervals, and profile-likelihood ones for Firth's estimate.",
    )
    errors = Choice(
        objects={"From the model": "model", "Robust": "robust"},
        label="Standard errors",
        doc="Robust (sandwich) errors hold even where the model's form is not quite right.",
    )
    cluster = OptionalText(
        label="Clusters",
        doc="A column that groups rows which are not independent. Errors and tests are "
        "cluster-robust, and a cluster stays in one fold.",
    )
    per = PerColumn(
        StepSize(),
        label="Odds ratio per",
        doc="The step of a numeric column that its odds ratio is given for: a number, or sd for "
        "one standard deviation.",
    )
    exposure = OptionalText(
        label="Exposure", doc="The feature whose odds ratio is given in each subgroup."
    )
    subgroup = Many(
        Text(),
        most=20,
        label="Subgroups",
        doc="A column whose values divide the rows, for the exposure's odds ratio in each part. "
        "A number with more than five values is cut at its median.",
    )
