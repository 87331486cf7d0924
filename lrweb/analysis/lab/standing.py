"""How a run stands at the step shown. How it ends is said only once it has ended."""

import math
from typing import NamedTuple

from lrweb.analysis.lab.optimum import Optimum
from lrweb.analysis.lab.race import Current, Racer
from lrweb.core.optimizers.run import Run, Status
from lrweb.notices import Message
from lrweb.settings.lab_optimizers import CUSTOM

_CLEARLY_HIGHER = 1e-3
_ALL_BUT = 1e-4


class Standing(NamedTuple):
    label: Message
    advice: Message


def standing(now: Current, racer: Racer) -> Standing:
    if racer.idle:
        return _standing("idle")
    if now.step >= racer.last:
        return _ending(racer, now.best)
    if now.step == 0:
        return _standing("not_started")
    # Play glides between steps, and is then in the course of the later one.
    step, losses = math.ceil(now.step), racer.run.losses
    change = float(losses[step] - losses[step - 1])
    way = "level" if change == 0 else "lowers" if change < 0 else "raises"
    return _standing("under_way", Message(f"run_step.{way}", change=abs(change)))


def _ending(racer: Racer, best: Optimum) -> Standing:
    status, losses = racer.run.status, racer.run.losses
    if status is Status.CONVERGED and best.exists and losses[-1] > best.loss + _CLEARLY_HIGHER:
        return _standing("stuck")
    if status is Status.OUT_OF_STEPS and best.exists and losses[-1] < best.loss + _ALL_BUT:
        return _standing(status.value, Message("lab.all_but_lowest", gap=_ALL_BUT))
    if racer.optimizer == CUSTOM and (fault := _fault_of_rule(racer.run)):
        return fault
    noisy = racer.stochastic and losses[-1] < losses[0]
    if status is Status.OSCILLATING and noisy:
        return _standing(status.value, Message("run_advice.jitter"))
    return _standing(status.value)


def _fault_of_rule(run: Run) -> Standing | None:
    """The usual advice blames the rate, but a visitor's rule may itself be wrong."""
    if run.status is Status.DIVERGED:
        return _standing(run.status.value, Message("rule.diverged"))
    if run.status is Status.CONVERGED or len(run.losses) < 3:
        return None
    if (run.coef[-1] == run.coef[-2]).all():
        return _standing("still")
    return _standing("uphill") if (run.losses[1:] > run.losses[:-1]).all() else None


def _standing(code: str, advice: Message | None = None) -> Standing:
    return Standing(Message(f"run_status.{code}"), advice or Message(f"run_advice.{code}"))
