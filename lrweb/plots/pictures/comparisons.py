"""Methods side by side: for choosing features, and for a rare class."""

from dataclasses import replace
from itertools import product

import numpy as np

from lrweb.analysis.lab.data.rows import rows
from lrweb.analysis.lab.experiment import Experiment, long_stage
from lrweb.analysis.lab.problem import problem
from lrweb.analysis.lab.training import family
from lrweb.core.arrays import Matrix
from lrweb.core.objective import Objective
from lrweb.core.penalties import ElasticNet
from lrweb.core.solvers.minimise import minimise
from lrweb.core.solvers.path import fit_path, strength_grid
from lrweb.core.solvers.selection import best_subset, chi_square, terms_of
from lrweb.core.work import Progress, Work, reporting
from lrweb.plots.pictures.picture import HELD_OUT_ROWS, TWO_CLASSES, Axis, Dots, Line, Mark, Picture
from lrweb.plots.pictures.trials import CLOSE_ENOUGH, Trial, described, trials
from lrweb.plots.theme import series_style
from lrweb.translation import N_, NC_, Plural
from lrweb.wording import say

_MOST_KEPT = 12
_SAMPLES = 8
_SELECTORS = {
    "lasso": (N_("Lasso"), N_("lasso {loss:number} with {features}")),
    "subset": (N_("Best subset"), N_("best subset {loss:number} with {features}")),
    "chi_square": (N_("Chi-square"), N_("chi-square {loss:number} with {features}")),
}
_BALANCES = {
    "none": N_("Nothing"),
    "threshold": N_("Move threshold"),
    "weights": N_("Class weights"),
    "under": N_("Undersample"),
    "over": N_("Oversample"),
    "smote": N_("SMOTE"),
    "ensemble": N_("Random parts"),
    "cluster": NC_("balancing", "Clusters"),
}
_METRICS = {
    "recall": N_("recall"),
    "precision": N_("precision"),
    "auc": N_("AUC"),
    "log_loss": N_("log loss"),
}


@long_stage
def selection(experiment: Experiment) -> Work[Picture]:
    """The loss on unseen rows by the number of terms kept, for three ways to choose them."""
    if not family(experiment).has_threshold:
        return Picture.needs(TWO_CLASSES)
    repeats = yield from trials(experiment.but(loss="log", lambda_=0.0, balance="none"), 1)
    if not repeats:
        return Picture.needs(HELD_OUT_ROWS)
    task = yield from problem(repeats[0].experiment)
    marks: list[Mark] = []
    facts: dict[str, float] = {}
    items = []
    for index, (name, (label, item)) in enumerate(_SELECTORS.items()):
        fits = yield from _fits_by_count(task.objective, name)
        kept = np.count_nonzero(fits[:, 1:], axis=1)
        losses = np.array([repeats[0].predictions(task, coef).log_loss() for coef in fits])
        style, best = series_style(index), losses.argmin()
        marks += [
            Line(kept, losses, style, dashed=index == 2),
            Dots(kept, losses, style, say(label), size=11 - 2 * index),
        ]
        facts |= {f"{name}_kept": kept[best], f"{name}_loss": losses[best]}
        features = say(Plural("{n:count} feature", "{n:count} features"), n=kept[best])
        items.append(say(item, loss=losses[best], features=features))
    return Picture(
        say("The lowest loss of each: {items:list}.", items=items),
        Axis(say("Features kept"), ticks={k: str(k) for k in range(_MOST_KEPT + 1)}),
        Axis(say("Log loss on new rows")),
        marks,
        facts,
    )


def _fits_by_count(objective: Objective, method: str) -> Work[Matrix]:
    """A row of weights for each number of terms that the method can keep."""
    features = [[term] for term in range(1, objective.size)]
    most = min(len(features), _MOST_KEPT)
    if method == "lasso":
        lasso = replace(objective, penalty=ElasticNet(1.0, 1.0))
        path = yield from fit_path(lasso, strength_grid(lasso))
        path = path[np.isfinite(path).all(axis=1)]
        # Of the fits with one count, the last is the least shrunk.
        last = {int(np.count_nonzero(coef[1:])): coef for coef in path}
        return np.array([last[kept] for kept in sorted(last) if kept <= most])
    fits = np.zeros((most + 1, objective.size))
    choose = best_subset if method == "subset" else chi_square
    for kept, coef in enumerate(fits):
        progress = Progress("selection", kept / len(fits))
        subset = (yield from reporting(choose(objective, features, kept), progress)) if kept else ()
        terms = terms_of(features, subset)
        coef[terms] = (yield from minimise(objective.select(terms), None, CLOSE_ENOUGH)).coef
    return fits


@long_stage
def balancing(experiment: Experiment) -> Work[Picture]:
    if not family(experiment).has_threshold:
        return Picture.needs(TWO_CLASSES)
    repeats = [trial for trial in (yield from trials(experiment, _SAMPLES)) if np.ptp(trial.labels)]
    if not repeats:
        return Picture.needs(N_("This picture needs rows of both classes that can be held out."))
    metrics = np.zeros((len(_BALANCES), len(_METRICS)))
    for done, trial in enumerate(repeats):
        progress = Progress("methods", done / len(repeats))
        metrics += (yield from reporting(_balanced_metrics(trial), progress)) / len(repeats)
    places, (untouched, moved, *balanced) = -np.arange(len(_BALANCES)), metrics[:, 0]
    summary = say(
        "Averaged over {trials}, recall is {untouched:percent} untouched, {moved:percent} with "
        "the threshold moved, and {low:percent} to {high:percent} after balancing.",
        trials=described(experiment, len(repeats)),
        untouched=untouched,
        moved=moved,
        low=min(balanced),
        high=max(balanced),
    )
    methods = dict(zip(map(float, places), map(say, _BALANCES.values()), strict=True))
    return Picture(
        summary,
        Axis(say("Result on new rows"), (0, 1.03 * max(1.0, float(metrics.max())))),
        Axis("", (places[-1] - 0.5, 0.5), methods),
        [
            Dots(metrics[:, index], places, series_style(index), say(label), size=9)
            for index, label in enumerate(_METRICS.values())
        ],
        dict(zip(map("_".join, product(_BALANCES, _METRICS)), metrics.ravel(), strict=True)),
    )


def _balanced_metrics(trial: Trial) -> Work[Matrix]:
    """A model that calls no row positive has no precision, which counts here as zero."""
    data, metrics = rows(trial.experiment), []
    for method in _BALANCES:
        moved = method == "threshold"
        task, coef = yield from trial.fit(balance="none" if moved else method)
        predictions = trial.predictions(task, coef)
        ranking = predictions.ranking()
        calls = ranking.confusion(float(data.labels[data.train].mean()) if moved else 0.5)
        found = calls.recall, calls.precision, ranking.auc(), predictions.log_loss()
        metrics.append([each or 0.0 for each in found])
    return np.array(metrics)
