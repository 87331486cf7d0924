"""The settings of an experiment, which the Lab and the lessons share."""

from typing import Any

from lrweb.settings.base import BaseSettings
from lrweb.settings.fields import Choice, Flag, Many, Real, ShortText, Text, Whole
from lrweb.settings.lab_fields import Entrants, Placed, Viewpoint, WeightPair, Weights
from lrweb.settings.lab_optimizers import LONGEST_RULE, OPTIMIZER_CHOICES, USUAL_RULE
from lrweb.settings.lab_tasks import LOCK_KEYS, LONGEST_GOAL, LONGEST_NAME, LONGEST_TASK, seed_of
from lrweb.translation import NC_

MOST_ROWS = 2000
MOST_FEATURES = 12
MOST_POINTS = 500


class LabSettings(BaseSettings):
    """Data, model, optimisers and what is in view: all that a link needs to reproduce them."""

    data = Text(
        default="blobs",
        label="Data set",
        doc="A made-up or a real data set; blank is for points placed by hand, "
        "and own is the table open in Classify.",
    )
    feature = Many(
        Text(),
        most=MOST_FEATURES,
        label="Features",
        doc="The columns of a real table to use. The first two are drawn.",
    )
    size = Whole(
        default=None,
        bounds=(4, MOST_ROWS),
        softbounds=(10, MOST_ROWS),
        label="Rows",
        doc="How many rows are drawn. Each data set has a default of its own.",
    )
    noise = Real(
        default=1.0,
        bounds=(0, 3),
        step=0.05,
        label="Noise",
        doc="Multiplies the scatter of made-up data.",
    )
    share = Real(
        default=None,
        bounds=(0.02, 0.98),
        step=0.01,
        label="Positive share",
        doc="The part of the made-up rows that belongs to the last class.",
    )
    outlier = Real(
        default=None,
        bounds=(-100, 100),
        softbounds=(0.5, 30),
        step=0.5,
        label="Outlier",
        doc="Where the far point lies, in the data sets that have one.",
    )
    test_share = Real(
        default=0.25,
        bounds=(0, 0.8),
        step=0.05,
        label="Test share",
        doc="The part of the rows that is kept out of the fit, to judge it.",
    )
    points = Many(
        Placed(),
        most=MOST_POINTS,
        label=NC_("placed by hand", "Points"),
        doc="x,y,class adds a point; row:x,y,class replaces a row; row: removes it. "
        "Rows and classes count from 0.",
    )
    scaling = Choice(
        default="z",
        objects={
            "z-score": "z",
            "(x − mean) / range": "mean-range",
            "(x − mean) / max": "mean-max",
            "x / max": "max",
            "None": "none",
        },
        label="Scaling",
        doc="How each term is rescaled before the optimiser and the penalty see it. "
        "standardize=false means none.",
    )
    loss = Choice(
        default="log",
        objects={
            "Log loss": "log",
            "Square": "square",
            "Square on the sigmoid": "sigmoid-square",
            "Hinge": "hinge",
            "Exponential": "exponential",
        },
        label="Loss",
        doc="What a wrong answer costs. Log loss makes it logistic regression.",
    )
    nuclear = Flag(
        default=False,
        label="Penalise the rank instead",
        doc="With three or more classes, λ weighs the nuclear norm of the weight matrix.",
    )
    optimizer = Entrants(
        Choice(objects=list(OPTIMIZER_CHOICES)),
        most=len(OPTIMIZER_CHOICES),
        default=["gd"],
        label="Optimisers",
        doc="The method that looks for the best weights. Several race each other; "
        "none leaves the starting weights as they are.",
    )
    rule = ShortText(
        LONGEST_RULE,
        default=USUAL_RULE,
        label="Update rule",
        doc="The step of optimizer=custom, as assignments parted by semicolons or line breaks.",
    )
    rate = Many(
        Real(default=1.0, bounds=(0, 1e6), softbounds=(1e-4, 100), inclusive_bounds=(False, True)),
        most=8,
        label="Learning rate",
        doc="How far a step goes. Several race each other; with none, each optimiser has its own.",
    )
    steps = Whole(
        default=100,
        bounds=(1, 5000),
        softbounds=(1, 1000),
        label="Steps",
        doc="The most steps that a run may take.",
    )
    batch_size = Whole(
        default=16,
        bounds=(1, MOST_ROWS),
        softbounds=(1, 64),
        label="Batch size",
        doc="The rows in each step of mini-batch descent.",
    )
    shuffle = Flag(
        default=True,
        label="Shuffle the rows",
        doc="Stochastic optimisers meet the rows in a new order on each pass.",
    )
    whole_passes = Flag(
        default=False,
        label="A step is a whole pass",
        doc="A step of a stochastic optimiser is a pass over all rows, not one update.",
    )
    start = Weights(
        default=None,
        label="Starting weights",
        doc="The intercept, then a weight for each term, class after class. The rest start at 0. "
        "Left out, all start at 0, but log loss on blobs starts from a wrong line.",
    )
    step = Whole(
        default=None,
        bounds=(0, 5000),
        label=NC_("the one shown", "Step"),
        doc="The step shown; without it, the last.",
    )
    follow = Whole(
        default=0,
        bounds=(0, 99),
        label="Run shown",
        doc="Which run of a race, counted from 0, the equation and the data plot show.",
    )
    speed = Choice(
        default=1,
        objects={"¼×": 0.25, "½×": 0.5, "1×": 1, "2×": 2, "4×": 4},
        label="Speed",
        doc="How fast Play goes.",
    )
    plane = WeightPair(
        default="auto",
        label="Plane",
        doc="The slice of the surface: two weights, counted from 0, "
        "or the plane that best holds the paths.",
    )
    surface = Choice(
        objects={"Flat": "flat", "3D": "3d"},
        label="Surface",
        doc="The loss surface as a map of contours, or in relief.",
    )
    height = Choice(
        objects={"Bowl": "loss", "Hill": "likelihood"},
        label="Height",
        doc="The relief as the loss's bowl or, for log loss, the likelihood's hill.",
    )
    surface_angle = Viewpoint(
        default=None,
        label="Angle of the surface",
        doc="The relief's turn and tilt in degrees, as in -30,25. Left out, it faces the slope.",
    )
    sigmoid = Choice(
        objects={"Flat": "flat", "3D": "3d"},
        label="Sigmoid",
        doc="The sigmoid as a curve over the score, or in relief over the first two features.",
    )
    sigmoid_angle = Viewpoint(
        default=None, label="Angle of the sigmoid", doc="The same, for the sigmoid in relief."
    )
    tab = Choice(
        default="progress",
        objects={
            "Loss": "progress",
            "Penalty path": "path",
            "Probabilities": "scores",
            "Confusion matrix": "confusion",
            "ROC curve": "roc",
            "Precision and recall": "precision-recall",
            "Calibration": "calibration",
            "Weights": "weights",
            "Weights by step": "traces",
            "Weight matrix": "weight-matrix",
            "Step and sigmoid": "squash",
            "Odds and log-odds": "odds",
            "Straight line and sigmoid": "least-squares",
            "Likelihood of each row": "likelihood",
            "Loss of each row": "row-loss",
            "Loss by margin": "margins",
            "Loss along one weight": "loss-slice",
            "Scalings compared": "scalings",
            "Accuracy at equal cost": "seeds",
            "Loss on a stream": "stream",
            "Weights on a stream": "stream-weights",
            "House prices": "houses",
            "Error by degree": "degrees",
            "Error by amount of data": "sizes",
            "Other samples": "resamples",
            "Ways to choose features": "selection",
            "Ways to treat a rare class": "balancing",
        },
        label="Fourth plot",
        doc="What the Lab's fourth plot shows.",
    )
    across = Choice(
        default="steps",
        objects={"Steps": "steps", "Passes": "passes"},
        label="Loss by",
        doc="Steps, or passes over the data, which is fairer to cheap steps.",
    )
    gap = Flag(
        default=False,
        label="Log gap",
        doc="Shows how far the loss is above the optimum's, on a logarithmic axis.",
    )
    # Last in a link, so that an answer which mail has cut short is seen to be.
    student = ShortText(LONGEST_NAME, label="Student", doc="The name of whoever answers a task.")
    task = ShortText(LONGEST_TASK, label="Task", doc="A teacher's words, shown above the plots.")
    goal = ShortText(
        LONGEST_GOAL,
        label="Goal",
        doc="The condition that an answer must meet, such as test_accuracy >= 0.9.",
    )
    lock = Many(
        Choice(objects=list(LOCK_KEYS)),
        most=len(LOCK_KEYS),
        label="Lock",
        doc="A setting that keeps the link's value.",
    )
    personal = Flag(
        default=False,
        label="Each name gets its own data",
        doc="The seed comes from the student's name.",
    )

    @classmethod
    def _read_values(cls, link: str) -> tuple[dict[str, Any], list[str]]:
        values, problems = super()._read_values(link)
        if not values.pop("standardize", True):
            values.setdefault("scaling", "none")
        if values.get("personal") and "student" in values:
            values.setdefault("seed", seed_of(values["student"]))
        return values, problems
