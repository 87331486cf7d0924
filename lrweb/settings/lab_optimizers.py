"""How the Lab offers each optimiser of `core/optimizers/catalogue.py`, and the visitor's own."""

from typing import NamedTuple

from lrweb.translation import N_

CUSTOM = "custom"
USUAL_RULE = "m = 0.9 * m + g\nw = w - rate * m"
LONGEST_RULE = 1000


class OptimizerChoice(NamedTuple):
    title: str
    summary: str
    style: int
    """Its place among the plots' colours and shapes."""

    @property
    def featured(self) -> bool:
        """Those in view take the first colours, so that no two of them share one."""
        return self.style < 6


OPTIMIZER_CHOICES = {
    "gd": OptimizerChoice(
        N_("Gradient descent"), N_("Steps straight downhill, by the rate times the slope."), style=0
    ),
    "momentum": OptimizerChoice(
        N_("Momentum"),
        N_("Keeps most of its last move, like a ball: fast along a valley, but it overshoots."),
        style=3,
    ),
    "adam": OptimizerChoice(
        N_("Adam"),
        N_("Momentum with a step size for each weight, so the features' scales matter less."),
        style=2,
    ),
    "sgd": OptimizerChoice(
        N_("SGD"),
        N_("Stochastic gradient descent updates after every row: cheap steps that never settle."),
        style=5,
    ),
    CUSTOM: OptimizerChoice(N_("Your rule"), N_("Write the update yourself."), style=15),
    "sgd-decay": OptimizerChoice(
        N_("SGD, decaying rate"),
        N_("One row at a time, at a rate that falls to a floor, which calms the jitter."),
        style=9,
    ),
    "minibatch": OptimizerChoice(
        N_("Mini-batch"),
        N_("Updates after a few rows: steadier than one, cheaper than all."),
        style=7,
    ),
    "sag": OptimizerChoice(
        N_("SAG"),
        N_("Reads one row a step, but follows the average of every row's last gradient."),
        style=10,
    ),
    "saga": OptimizerChoice(
        N_("SAGA"), N_("SAG with an unbiased step, which lets it handle the L1 penalty."), style=12
    ),
    "ftrl": OptimizerChoice(
        N_("FTRL"),
        N_("Follow the regularised leader learns from a stream, and with L1 keeps zeros at zero."),
        style=14,
    ),
    "cg": OptimizerChoice(
        N_("Conjugate gradient"),
        N_("Searches along directions chosen not to undo one another."),
        style=6,
    ),
    "bfgs": OptimizerChoice(
        N_("BFGS"),
        N_("Learns the curvature from how the gradient changes along its path."),
        style=11,
    ),
    "lbfgs": OptimizerChoice(
        N_("L-BFGS"),
        N_("Learns the curvature from its last ten moves, so it suits many weights."),
        style=4,
    ),
    "newton": OptimizerChoice(
        N_("Newton"),
        N_("Jumps to the bottom of the bowl that fits here: few steps, each of them dear."),
        style=1,
    ),
    "gauss-newton": OptimizerChoice(
        N_("Gauss-Newton"),
        N_("Newton for squared error on the sigmoid. On the other losses it is Newton itself."),
        style=13,
    ),
    "cd": OptimizerChoice(
        N_("Coordinate descent"),
        N_("Improves one weight at a time, so its path is a staircase."),
        style=8,
    ),
}
