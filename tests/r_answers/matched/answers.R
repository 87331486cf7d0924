# survival::clogit on three real tables. Run `Rscript answers.R` in this folder.
#
# infert.csv is from R's package datasets (GPL-2 or GPL-3): Trichopoulos et al. (1976), British
# Journal of Obstetrics and Gynaecology 83, 645-650. It serves the tests alone, and is not shipped.
library(survival)
write.csv(infert, "infert.csv", row.names = FALSE)
example <- function(name) {
  read.csv(sprintf("../../../lrweb/data/examples/%s.csv", name), na.strings = "")
}
travel <- transform(example("travel"), y = Chosen == "yes", Mode = relevel(factor(Mode), "air"))
titanic <- transform(
  example("titanic"), y = Survived == "yes", Sex = factor(Sex, c("male", "female")),
  Class = factor(Class, c("third", "first", "second")), Siblings = Siblings.or.spouses
)

exact <- function(data, set, terms, fixed = 0) {
  data$fixed <- fixed
  formula <- reformulate(c(terms, "offset(fixed)", sprintf("strata(%s)", set)), "y")
  clogit(formula, data, control = coxph.control(eps = 1e-11, iter.max = 100))
}
last <- function(values) values[length(values)]

# Where the deviance has risen by the 95% point of chi-square, with one coefficient held.
profile_bounds <- function(data, set, fit, at) {
  X <- model.matrix(fit)
  others <- sprintf("x%d", seq_len(ncol(X) - 1))
  data[others] <- X[, -at]
  rise <- function(b) {
    2 * (fit$loglik[2] - last(exact(data, set, others, b * X[, at])$loglik)) - qchisq(0.95, 1)
  }
  reach <- 4 * sqrt(vcov(fit)[at, at])
  sapply(c(-1, 1), \(side) uniroot(rise, coef(fit)[at] + c(0, side * reach), tol = 1e-12)$root)
}

answer <- function(table, link, data, set, terms, full = TRUE, offset = 0) {
  fit <- exact(data, set, terms, offset)
  # BIC counts the cases, and lrweb only those of sets that have something to compare.
  compared <- ave(1 * data$y, data[[set]]) %% 1 > 0
  known <- !is.na(coef(fit))
  found <- list(
    table = table, link = link, coefficients = I(unname(coef(fit)[known])),
    errors = I(unname(sqrt(diag(vcov(fit)))[known])), log_likelihood = fit$loglik[2],
    null_log_likelihood = fit$loglik[1], aic = AIC(fit),
    bic = BIC(exact(data[compared, ], set, terms, rep_len(offset, nrow(data))[compared])),
    concordance = unname(fit$concordance["concordance"])
  )
  if (!full) return(found)
  alone <- lapply(terms, \(term) exact(data, set, term))
  c(found, list(
    tests = sapply(terms, USE.NAMES = FALSE, \(term) {
      2 * (fit$loglik[2] - exact(data, set, setdiff(terms, term))$loglik[2])
    }),
    crude = unname(unlist(lapply(alone, coef))),
    score_tests = sapply(alone, \(each) each$score),
    profile = t(sapply(seq_along(coef(fit)), \(at) profile_bounds(data, set, fit, at)))
  ))
}

infert$y <- infert$case
aged <- subset(titanic, !is.na(Age))
passengers <- "target=Survived&reference.Sex=male&feature=Sex&feature=Fare"
answers <- list(
  made_with = paste(R.version.string, "and survival", packageVersion("survival")),
  `one case and two controls` = answer(
    "infert", "target=case&matched=stratum", infert, "stratum", c("induced", "spontaneous")
  ),
  `several cases in each` = answer(
    "infert", "target=case&matched=pooled.stratum&feature=induced&feature=spontaneous",
    infert, "pooled.stratum", c("induced", "spontaneous")
  ),
  `an interaction with what was matched on` = answer(
    "infert", "target=case&matched=stratum&interaction=age:induced",
    infert, "stratum", c("age", "induced", "spontaneous", "age:induced"), FALSE
  ),
  `an offset` = answer(
    "infert", "target=case&matched=pooled.stratum&feature=induced&offset=spontaneous",
    infert, "pooled.stratum", "induced", FALSE, infert$spontaneous
  ),
  `one choice of four` = answer(
    "travel", "target=Chosen&matched=Traveller&reference.Mode=air",
    travel, "Traveller", c("Mode", "Waiting.minutes", "Travel.minutes", "Cost")
  ),
  `unequal sets, some of one outcome` = answer(
    "titanic", paste0(passengers, "&feature=Class&reference.Class=third&matched=Age"),
    aged, "Age", c("Sex", "Fare", "Class")
  ),
  `sets of hundreds` = answer(
    "titanic", paste0(passengers, "&feature=Age&matched=Class"), aged, "Class", c("Sex", "Fare", "Age")
  )
)
jsonlite::write_json(answers, "answers.json", auto_unbox = TRUE, digits = 14, pretty = TRUE)
