"""Standardised risks, subgroups and the table of characteristics, each beside R."""

import numpy as np

from tests.benchmarks.groups._jobs import saved
from tests.benchmarks.groups._tables import made_table
from tests.benchmarks.r_reference import beside_r

LINK = "target=y&reference.c0=k0&reference.c1=k0&reference.c2=k0"
FITTED = "fit <- glm(y ~ ., binomial, data)"
# One design matrix, in which only the changed columns are written anew.
RISKS = """
X <- model.matrix(fit); b <- coef(fit); V <- vcov(fit)
mean_risk <- function(X) {
  p <- plogis(drop(X %*% b))
  c(mean(p), crossprod(X, p * (1 - p)) / nrow(X))
}
compared <- function(a, z) {
  slopes <- cbind(z[-1] / z[1] - a[-1] / a[1], z[-1] - a[-1])
  c(z[1] / a[1], sqrt(diag(t(slopes) %*% V %*% slopes)))
}
observed <- mean_risk(X)
found <- lapply(split(seq_len(ncol(X)), attr(X, "assign"))[-1], function(own) {
  if (length(own) == 1 && !all(X[, own] %in% 0:1)) {
    X[, own] <- X[, own] + 1
    return(compared(observed, mean_risk(X))[1])
  }
  X[, own] <- 0
  before <- mean_risk(X)
  sapply(own, function(at) {
    X[, at] <- 1
    compared(before, mean_risk(X))[1]
  })
})
tail(unlist(found), 1)
"""
SUBGROUPS = """
crossed <- glm(y ~ . + c0:c1, binomial, data)
vcov(crossed)
c(exp(coef(crossed)[["c0k1"]]), anova(fit, crossed, test = "LRT")[2, "Deviance"])
"""
CHARACTERISTICS = """
found <- lapply(c(list(data), split(data, data$y)), lapply, function(x) {
  if (is.factor(x)) return(c(counts <- table(x), prop.table(counts), sum(is.na(x))))
  c(mean(x, na.rm = TRUE), sd(x, na.rm = TRUE), quantile(x, 1:3 / 4, TRUE), sum(is.na(x)))
})
found[[1]]$n0[1:5]
"""


def measure(bench):
    for rows in [1_000] if bench.smoke else [5_000, 50_000]:
        path = saved(bench, made_table(rows, 7, (2, 4, 6)))
        timings = bench.python.call(time_effects, bench.python.put(path), LINK)
        references = {
            "Risk ratios and differences": ("the same sums from glm", RISKS),
            "Subgroups": ("glm with the interaction", SUBGROUPS),
            "Characteristics by outcome": ("base R", CHARACTERISTICS),
        }
        for (what, (peer, code)), (seconds, ours) in zip(references.items(), timings, strict=True):

            def check(theirs, ours=ours):
                np.testing.assert_allclose(ours, theirs, rtol=1e-5)

            title = f"{what}, in the browser: {rows:,} rows, 17 terms"
            yield beside_r(title, seconds, peer, path, code, setup=FITTED, check=check)


def time_effects(path, link):
    """For each, the least seconds of twenty, after the model's own fit, and some of its numbers."""
    import time

    import lrweb
    from lrweb.analysis.effects.characteristics import characteristics
    from lrweb.analysis.effects.risks import risk_changes
    from lrweb.analysis.effects.subgroups import divide
    from lrweb.core.work import finish

    result = lrweb.fit(lrweb.read_table(path), lrweb.Settings.from_link(link))

    def risks():
        return [finish(risk_changes(result))[-1].ratio.value]

    def subgroups():
        found = finish(divide(result, "c0", "c1"))
        return [found.effects[0][0].ratio.value, found.test.statistic]

    def described():
        return list(vars(finish(characteristics(result.study)).columns["n0"][0]).values())[1:]

    def timed(work):
        start = time.perf_counter()
        numbers = work()
        return time.perf_counter() - start, numbers

    return [min(timed(work) for _ in range(20)) for work in (risks, subgroups, described)]
