"""Work that fits many times: paths, cross-validation, balancing, Firth and profile intervals."""

from functools import partial

import numpy as np
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from tests.benchmarks.frame import faster, timed, within
from tests.benchmarks.groups._jobs import in_browser, saved
from tests.benchmarks.groups._peers import SAME, at_loosest, encoded, reaches, scikit_learn
from tests.benchmarks.groups._tables import made_table

LINK = "target=y&positive=1"
STRENGTHS = np.geomspace(0.2, 2e-5, 100)


def measure(bench):
    shrink = 10 if bench.smoke else 1
    yield from lasso_path(bench, "5,000 × 60", made_table(5000 // shrink, 60))
    yield from lasso_path(bench, "50,000 × 20", made_table(50_000 // shrink, 20))
    untuned = made_table(15_000 // shrink, 35, rarity=1.5, likeness=0.7, seed=7)
    yield from lasso_path(bench, "untuned, 15,000 × 35, correlated", untuned)

    frame = made_table(30_000 // shrink, 6, (3, 7, 12, 25), rarity=2)
    path, name = saved(bench, frame), "30,000 rows, 50 terms"
    plain, expected = in_browser(bench, path, LINK, "fit")
    seconds, auc = in_browser(bench, path, LINK, "validate")
    whole = partial(scikit_learn, frame, "newton-cholesky", False)
    tolerance = at_loosest(whole, partial(reaches, expected, frame))[1]
    peer_seconds, peer_auc = timed(lambda: cross_validated(frame, tolerance))
    # The folds differ, so the scores agree only to their sampling error.
    assert abs(auc - peer_auc) < 0.03
    yield faster(f"Five folds in the browser: {name}", seconds, "scikit-learn", peer_seconds)

    for what, link, job in [
        ("Firth's estimate", "method=firth", "first_stage"),
        ("Firth's estimate with every term profiled", "method=firth&intervals=profile", "fit"),
        ("Profile intervals", "intervals=profile", "fit"),
        ("Lasso tuned by cross-validation", "lambda=cv&l1_ratio=1", "fit"),
        *((f"Balancing by {how}", f"balance={how}", "fit") for how in ("over", "smote", "cluster")),
    ]:
        seconds = in_browser(bench, path, f"{LINK}&{link}", job)[0]
        yield within(f"{what}, in the browser: {name}", seconds, "the plain fit", plain)

    yield from designs(bench, frame, name, plain)
    yield from firth_among_many_levels(
        bench, made_table(6000 // shrink, 2, (300 // shrink,), rarity=2)
    )


def designs(bench, frame, name, plain):
    random = np.random.RandomState(1)
    weights, units = random.gamma(2, 500, len(frame)), random.randint(200, size=len(frame))
    path = saved(bench, frame.assign(w=weights.round(1), unit=units))
    for what, link in [
        ("Sampling weights", "omit=unit"),
        ("Those and 200 clusters", "cluster=unit"),
    ]:
        seconds = in_browser(bench, path, f"{LINK}&survey_weights=w&{link}", "fit")[0]
        yield within(f"{what}, in the browser: {name}", seconds, "the plain fit", plain)


def firth_among_many_levels(bench, frame):
    path, link = saved(bench, frame), f"{LINK}&include=c0"
    wald = in_browser(bench, path, f"{link}&intervals=wald", "fit")[0]
    what = "Firth's intervals under separation, in the browser: 6,000 rows, 300 levels"
    yield within(what, in_browser(bench, path, link, "fit")[0], "Wald's", wald, 10)


def cross_validated(frame, tolerance):
    model, matrix = LogisticRegression(C=np.inf, solver="newton-cholesky"), encoded(frame)
    model.set_params(tol=tolerance).fit(matrix, frame.y)
    return cross_val_score(model, matrix, frame.y, scoring="roc_auc").mean()


def lasso_path(bench, name, frame):
    seconds, ours = in_browser(bench, saved(bench, frame), f"{LINK}&l1_ratio=1", "path_of_100")
    best = penalised_log_likelihoods(frame, z_scored(frame, np.array(ours)))

    def is_same(theirs):
        return np.abs(penalised_log_likelihoods(frame, theirs) - best).max() < SAME

    # On a longer table, scikit-learn takes minutes and reaches the path at no tolerance.
    peers = {"glum": glum_path, **({"scikit-learn": saga_path} if len(frame) <= 5000 else {})}
    for peer, follow in peers.items():
        peer_seconds, tolerance = at_loosest(partial(follow, frame), is_same)
        assert tolerance, f"{peer} disagrees"
        what = f"Lasso path of 100 values, in the browser: {name}"
        yield faster(what, seconds, peer, peer_seconds, 2)


def z_scored(frame, path):
    """The intercepts and slopes that give the same scores on the peers' columns."""
    numbers = frame.drop(columns="y").to_numpy()
    intercepts, slopes = path[:, 0], path[:, 1:]
    return np.column_stack([intercepts + slopes @ numbers.mean(axis=0), slopes * numbers.std(0)])


def penalised_log_likelihoods(frame, path):
    scores = path[:, :1] + path[:, 1:] @ encoded(frame).T
    fitted = (scores * frame.y.to_numpy() - np.logaddexp(0, scores)).sum(axis=1)
    return fitted - len(frame) * STRENGTHS * np.abs(path[:, 1:]).sum(axis=1)


def glum_path(frame, tolerance):
    model = GeneralizedLinearRegressor(
        family="binomial",
        l1_ratio=1,
        alpha_search=True,
        alpha=list(STRENGTHS),
        gradient_tol=tolerance,
    ).fit(encoded(frame), frame.y)
    return np.column_stack([model.intercept_path_, model.coef_path_])


def saga_path(frame, tolerance):
    """The one lasso solver of scikit-learn's that starts warm and spares the intercept."""
    matrix = encoded(frame)
    model = LogisticRegression(
        solver="saga", l1_ratio=1, warm_start=True, max_iter=1000, tol=tolerance, random_state=0
    )
    fits = (model.set_params(C=1 / (s * len(frame))).fit(matrix, frame.y) for s in STRENGTHS)
    return np.array([np.append(fit.intercept_, fit.coef_) for fit in fits])
