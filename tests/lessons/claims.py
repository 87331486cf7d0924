"""Finds the claims in a lesson's text, and works each out from a run of its settings."""

import re
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from lrweb.analysis.lab.experiment import Experiment
from lrweb.app.learn import footer
from lrweb.core.distributions import Z_95
from lrweb.core.optimizers.descent import MOMENTUM, SQUARES_MEMORY
from lrweb.lessons.settings import LearnSettings
from lrweb.lessons.syntax import CLAIM, FIGURE, TRY

HEADING = re.compile(r"^##+ ", re.MULTILINE)
SNIPPET = re.compile(r"```python\n(?P<code>.*?)```\n(\s*```output\n(?P<output>.*?)```)?", re.DOTALL)
_CONSTANTS = {"z_95": Z_95, "momentum_kept": MOMENTUM, "squares_kept": SQUARES_MEMORY}


@dataclass(frozen=True)
class Claim:
    words: str
    check: str
    piece: str
    """That of the last "Try this" link under the same heading."""


def claims_in(text):
    marks = [found for pattern in (HEADING, TRY, CLAIM) for found in pattern.finditer(text)]
    piece = ""
    for found in sorted(marks, key=re.Match.start):
        if found.re is CLAIM:
            yield Claim(found["words"], found["check"], piece)
        else:
            piece = found["piece"] if found.re is TRY else ""


@cache
def measure(link):
    return footer.measure(Experiment(LearnSettings.from_link(link)))


class Seeds:
    """Any measurement, as an array with an entry for each seed."""

    def __init__(self, samples):
        self._samples = samples

    def __getattr__(self, name):
        values = [getattr(sample, name) for sample in self._samples]
        return Seeds(values) if name == "shown" else np.array(values)


def work_out(lesson, claim):
    def at(piece):
        return measure(lesson.link(piece))

    def seeds(count, piece=claim.piece):
        return Seeds([at(f"seed={seed}&{piece}") for seed in range(count)])

    return at(claim.piece).evaluate(claim.check, at=at, seeds=seeds, **_CONSTANTS)


def reworded(words, value):
    """The words with each number replaced by the measured one, written to the same precision."""
    values = list(np.ravel(value))
    assert len(values) == len(FIGURE.findall(words)), f"{words!r} against {value!r}"
    return FIGURE.sub(partial(_written_like, values=iter(values)), words)


def _written_like(found, values):
    digits, decimals, percent = found.groups("")
    value = round(float(next(values)) * (100 if percent else 1), len(decimals)) + 0.0
    text = f"{value:{',' if ',' in digits else ''}.{len(decimals)}f}{percent}"
    return text if "$" in found.string else text.replace("-", "−")


def fault_in(lesson, claim):
    """What is wrong with the claim, if anything."""
    value = work_out(lesson, claim)
    if isinstance(value, bool | np.bool_):
        return None if value else f'"{claim.words}" is false: {claim.check}'
    true = reworded(claim.words, value)
    return None if true == claim.words else f'"{claim.words}" should be "{true}"'
