# R's answers on calibration and decisions. From the repository's root:
#     Rscript tests/r_answers/decisions/answers.R
# Each model is fitted on an example's odd rows, and scored on its even rows.

suppressMessages({library(rms); library(pROC); library(survey)})
tight <- glm.control(epsilon = 1e-14, maxit = 200)
# glm's covariance is from the step before its last, so take one more from the answer.
logistic <- function(formula, data) {
  first <- glm(formula, binomial, data, control = tight)
  glm(formula, binomial, data, control = tight, start = coef(first))
}
named <- function(name, value, interval) {
  setNames(list(unname(value), as.vector(interval)), paste0(name, c("", "_interval")))
}
thresholds <- c(0.05, 0.2, 0.35, 0.5, 0.8)

independent <- function(test, threshold) {
  y <- test$y; p <- test$p; flag <- p >= threshold
  valid <- val.prob(p, y, pl = FALSE)
  line <- logistic(y ~ x, test)
  level <- logistic(y ~ offset(x), test)
  curve <- roc(y, p, direction = "<", quiet = TRUE)
  best <- coords(curve, "best", best.method = "youden")
  all <- coords(curve, "all")
  wanted <- tail(all[all$sensitivity >= 0.9, ], 1)
  share <- function(name, right) {
    named(name, mean(right), prop.test(sum(right), length(right), correct = FALSE)$conf.int)
  }
  # A likelihood ratio is the risk ratio of the call, so a log link gives its interval.
  ratio <- function(name, call) {
    fit <- glm(call ~ y, binomial("log"), start = c(-1, 0), control = tight)
    named(name, exp(coef(fit)[2]), exp(confint.default(fit)[2, ]))
  }
  at <- unlist(coords(curve, threshold, "threshold", ret = c("se", "sp", "ppv", "npv")))
  rates <- c(share("sensitivity", flag[y == 1]), share("specificity", !flag[y == 0]),
             share("positive_predictive_value", y[flag] == 1),
             share("negative_predictive_value", y[!flag] == 0),
             ratio("positive_likelihood_ratio", flag), ratio("negative_likelihood_ratio", !flag))
  stopifnot(all.equal(unname(at), unname(unlist(rates[c(1, 3, 5, 7)]))))
  delong <- roc.test(curve, roc(y, test$pinned, direction = "<", quiet = TRUE), method = "delong")
  knots <- quantile(test$x, c(0.05, 0.35, 0.65, 0.95))
  ends <- unname(quantile(test$x, c(0.005, 0.995)))
  smooth <- predict(logistic(y ~ rcs(x, knots), test), data.frame(x = ends), se.fit = TRUE)
  band <- plogis(smooth$fit + outer(smooth$se.fit, qnorm(c(0.5, 0.025, 0.975))))
  list(
    scores = c(
      # val.prob's own C and Dxy are from rounded probabilities, so these two are pROC's.
      list(auc = c(curve$auc), gini = 2 * c(curve$auc) - 1, brier = valid[["Brier"]],
           ks = suppressWarnings(ks.test(p[y == 1], p[y == 0]))$statistic[[1]],
           observed = mean(y), expected = mean(p), decisions = rates),
      named("calibration_slope", valid[["Slope"]], confint.default(line)[2, ]),
      named("calibration_intercept", coef(level), confint.default(level))),
    line = unname(valid[c("Intercept", "Slope")]),
    curve_ends = unname(cbind(plogis(ends), band)),
    youden = c(best$sensitivity, best$specificity),
    sensitivity_90 = c(wanted$sensitivity, wanted$specificity),
    net_benefit = sapply(thresholds, function(t) mean((p >= t) * (y - (1 - y) * t / (1 - t)))),
    delong = list(aucs = rev(unname(delong$estimate)), interval = as.vector(delong$conf.int),
                  p_value = delong$p.value))
}

# The same rows, as if sampled in clusters within strata, with unequal weights.
sampled <- function(test, threshold) {
  test$flag <- as.numeric(test$p >= threshold)
  design <- svydesign(~unit, strata = ~stratum, nest = TRUE, weights = ~w, data = test)
  t <- qt(c(0.025, 0.975), degf(design))
  fitted <- function(name, formula, at) {
    first <- svyglm(formula, design, family = quasibinomial, control = tight)
    again <- list(formula, design, family = quasibinomial, control = tight, start = coef(first))
    fit <- do.call(svyglm, again)
    named(name, coef(fit)[at], coef(fit)[at] + t * SE(fit)[at])
  }
  totals <- svytotal(~ y + p + I(1 - y) + I(y * flag) + I((1 - y) * flag), design)
  names(totals) <- c("y", "p", "n", "tp", "fp")
  dimnames(attr(totals, "var")) <- list(names(totals), names(totals))
  logged <- function(name, expression) {
    found <- svycontrast(totals, expression)
    named(name, exp(coef(found)), exp(coef(found) + t * c(SE(found))))
  }
  # Korn and Graubard's effective size, at most Kish's, goes into Wilson's interval.
  found <- svyratio(~ I(y * flag), ~y, design)
  kish <- with(test[test$y == 1, ], sum(w)^2 / sum(w^2))
  size <- min(kish, coef(found) * (1 - coef(found)) / SE(found)^2) * (qnorm(0.975) / t[2])^2
  c(fitted("calibration_slope", y ~ x, 2), fitted("calibration_intercept", y ~ offset(x), 1),
    logged("observed_expected_ratio", quote(log(y / p))),
    list(decisions = c(
      named("sensitivity", coef(found), prop.test(coef(found) * size, size, correct = FALSE)$conf.int),
      logged("positive_likelihood_ratio", quote(log(tp / y) - log(fp / n))),
      logged("negative_likelihood_ratio", quote(log(1 - tp / y) - log(1 - fp / n))))))
}

answer <- function(name, target, positive, features, fewer, threshold) {
  data <- read.csv(file.path("lrweb/data/examples", paste0(name, ".csv")), check.names = FALSE)
  data$y <- as.numeric(data[[target]] == positive)
  row <- seq_len(nrow(data))
  data$stratum <- row %/% 180
  data$unit <- row %% 180 %/% 20
  data$w <- 1 + row %% 7
  train <- data[row %% 2 == 1, ]
  test <- data[row %% 2 == 0, ]
  model <- function(columns) logistic(reformulate(sprintf("`%s`", columns), "y"), train)
  test$x <- predict(model(features), test)
  test$p <- plogis(test$x)
  test$pinned <- predict(model(fewer), test)
  c(list(target = target, positive = positive, features = features, fewer = fewer,
         threshold = threshold, thresholds = thresholds, sampled = sampled(test, threshold)),
    independent(test, threshold))
}

answers <- list(
  titanic = answer("titanic", "Survived", "yes", c("Sex", "Fare", "Siblings or spouses"),
                   c("Sex", "Parents or children"), 0.4),
  credit = answer("credit", "Status", "bad", c("Seniority", "Amount", "Age", "Records"),
                  c("Seniority", "Price", "Records"), 0.3),
  made_with = paste(R.version.string, "rms", packageVersion("rms"), "pROC", packageVersion("pROC"),
                    "survey", packageVersion("survey")))
jsonlite::write_json(answers, "tests/r_answers/decisions/answers.json", auto_unbox = TRUE,
                     digits = NA, pretty = TRUE)
