"""An example table modelled as Classify models it: every usable column, blanks and categories."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lrweb.analysis.effects.ratios import OddsRatio, all_odds_ratios
from lrweb.analysis.inference.fit import fitting
from lrweb.analysis.inference.result import Result
from lrweb.analysis.lab.experiment import Experiment, long_stage, stage
from lrweb.analysis.validation.validate import Validation, validate
from lrweb.core.metrics.summary import Metrics
from lrweb.core.work import Work
from lrweb.data.examples.catalogue import EXAMPLES
from lrweb.data.table import Table
from lrweb.notices import Message, Refusal
from lrweb.settings.classify import Settings

_SHARED = ("data", "missing", "reference", "lambda_", "l1_ratio", "threshold", "folds", "seed")


@dataclass(frozen=True)
class WholeTable:
    result: Result
    validation: Validation

    @cached_property
    def ratios(self) -> list[OddsRatio]:
        return all_odds_ratios(self.result)

    @property
    def odds(self) -> dict[str, float | None]:
        """Each odds ratio by a name that is the same in every language: `Sex=female`, `Age`."""
        return {_key(each): each.ratio.value for each in self.ratios}

    @property
    def columns_kept(self) -> int:
        """How many columns have a weight that is not zero."""
        return len({each.column for each in self.ratios if each.ratio.value != 1})

    @property
    def rows_used(self) -> int:
        return self.result.study.rows_used

    @property
    def held_out(self) -> Metrics:
        return self.validation.metrics(self.result.study.settings.threshold)


def _key(ratio: OddsRatio) -> str:
    return f"{ratio.column}={ratio.brief}" if isinstance(ratio.brief, str) else ratio.column


def classify_settings(settings: Any) -> Settings:
    """The settings under which Classify gives the same model as these `DemonstrationSettings`."""
    if settings.data not in EXAMPLES:
        raise Refusal(Message("lab.no_example", names=list(EXAMPLES)))
    shared = {name: getattr(settings, name) for name in _SHARED}
    return Settings(target=EXAMPLES[settings.data].target, **shared)


@long_stage
def whole_table(experiment: Experiment) -> Work[WholeTable]:
    settings = classify_settings(experiment.settings)
    result = yield from fitting(_table(experiment), settings)
    return WholeTable(result, (yield from validate(result)))


@stage
def _table(experiment: Experiment) -> Table:
    return EXAMPLES[experiment.settings.data].read()
