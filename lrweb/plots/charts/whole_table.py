"""A whole example table, as Classify sees it: its columns, odds ratios and held-out ROC curve."""

from dataclasses import replace

import numpy as np

from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.whole_table import WholeTable, whole_table
from lrweb.core.work import Work
from lrweb.plots.charts.chart import Chart
from lrweb.plots.odds_ratios import OddsRatioPlot
from lrweb.plots.pictures.picture import Axis, Bars, Mark, Note, Picture
from lrweb.plots.ranked import RocPlot
from lrweb.plots.theme import FIRST, NEUTRAL
from lrweb.translation import NC_
from lrweb.wording import paragraph, say


def _show_roc(plot: RocPlot, table: WholeTable) -> None:
    validation, metrics = table.validation, table.held_out
    plot.update(validation.pooled, validation.classes, table.result.study.settings.threshold)
    plot.summary = say(
        "AUC {auc:fixed} and {accuracy:percent} right, on rows that were held out of the fit.",
        auc=metrics.auc,
        accuracy=metrics.accuracy,
    )


@long_stage
def table_columns(experiment: Experiment) -> Work[Picture]:
    """How full each column is, and why any is left out."""
    study = (yield from whole_table(experiment)).result.study
    table, n_rows = study.table, study.table.n_rows
    columns = [name for name in reversed(table.names) if name != study.outcome.column]
    blanks = {name: int(np.sum(table[name].categories.codes < 0)) for name in columns}
    marks: list[Mark | Note] = []
    for place, name in enumerate(columns):
        left_out = name in study.skipped
        filled, style = n_rows - blanks[name], NEUTRAL if left_out else FIRST
        marks.append(replace(Bars.level(np.array(filled), np.array(place), style), alpha=0.35))
        remarks = [say("left out")] * left_out
        remarks += [say("{n} blank", n=blanks[name])] * bool(blanks[name])
        remark = say(NC_("between phrases", ", ")).join(remarks)
        marks.append(Note(0.98 * n_rows, place, remark, align="right"))
    skipped = [name for name in table.names if name in study.skipped and name in blanks]
    used = say("The model uses {used:count} of {n:count} rows.", used=study.rows_used, n=n_rows)
    return Picture(
        paragraph(used, skipped and say("Left out: {columns:names}.", columns=skipped)),
        Axis(say("Rows with a value"), (0, 1.02 * n_rows)),
        Axis.of_names("", columns),
        marks,
        facts={f"blank_{name}": blank for name, blank in blanks.items()},
        grid=False,
    )


def _show_ratios(plot: OddsRatioPlot, table: WholeTable) -> None:
    plot.update(table.ratios)


ODDS_RATIOS = Chart(whole_table, OddsRatioPlot, show=_show_ratios)
ROC = Chart(whole_table, RocPlot, show=_show_roc)
