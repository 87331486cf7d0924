"""Every loss for two classes, by the name that links use."""

from dataclasses import dataclass

from lrweb.core.losses.base import Loss
from lrweb.core.losses.log import LogLoss
from lrweb.core.losses.margin import ExponentialLoss, HingeLoss, SigmoidSquareLoss, SquareLoss


@dataclass(frozen=True)
class LossChoice:
    name: str
    label: str
    summary: str
    loss: Loss


_ALL = (
    LossChoice("log", "Log loss", "Logistic regression: the scores are log-odds.", LogLoss()),
    LossChoice(
        "square",
        "Square",
        "Linear regression on labels −1 and +1. It also punishes rows for being too right.",
        SquareLoss(),
    ),
    LossChoice(
        "sigmoid-square",
        "Square on the sigmoid",
        "The squared error of the probability. It has flats, and can have false valleys.",
        SigmoidSquareLoss(),
    ),
    LossChoice(
        "hinge",
        "Hinge",
        "The support vector machine. Rows that are safely right cost nothing.",
        HingeLoss(),
    ),
    LossChoice(
        "exponential",
        "Exponential",
        "AdaBoost's loss. One badly wrong row can outweigh all the others.",
        ExponentialLoss(),
    ),
)
LOSSES = {choice.name: choice for choice in _ALL}
