"""Where a model's scores are to come from."""

from dataclasses import dataclass

from lrweb.analysis.study.holdout import held_rows
from lrweb.analysis.study.study import Study
from lrweb.data.table import Table


@dataclass(frozen=True, eq=False)
class ResamplingPlan:
    """Predictions for rows that were not fitted: in folds, or else for some test rows.

    The bootstrap comes on top. It corrects scores but predicts no row, and a curve or a threshold
    needs predictions.
    """

    test: Table | None = None
    holdout: str | None = None
    """The rule that chose the test rows. Without one, they are a file."""
    bootstrap: bool = False

    @classmethod
    def of(cls, study: Study, test_file: Table | None = None) -> "ResamplingPlan":
        """A test file goes before held-out rows, which are still not fitted."""
        settings = study.settings
        bootstrap = settings.validation == "bootstrap" or settings.shrink
        if test_file is None and (held := held_rows(study.prepared)) is not None:
            return cls(held, " ".join(settings.holdout.split()), bootstrap)
        return cls(test_file, None, bootstrap)
