# From the repository's root: Rscript tests/r_answers/recalibration/answers.R
# Each model is fitted to one kind of row, and then checked and recalibrated on the others.
example <- function(name) read.csv(sprintf("lrweb/data/examples/%s.csv", name))

moved <- function(formula, data, fitted) {
  new <- data[!fitted, ]
  y <- eval(formula[[2]], new)
  model <- glm(formula, binomial, data[fitted, ], control = list(epsilon = 1e-13))
  score <- predict(model, new)
  level <- glm(y ~ offset(score), binomial, control = list(epsilon = 1e-13))
  line <- glm(y ~ score, binomial, control = list(epsilon = 1e-13))
  checked <- rms::val.prob(logit = score, y = as.numeric(y), pl = FALSE)
  list(
    auc = mean(outer(score[y], score[!y], function(a, b) (a > b) + (a == b) / 2)),
    brier = checked[["Brier"]], calibration_slope = checked[["Slope"]],
    intercept = list(correction = c(coef(level)[[1]], 1), first = unname(head(fitted(level)))),
    slope = list(correction = unname(coef(line)), first = unname(head(fitted(line))))
  )
}

titanic <- example("titanic")
churn <- example("churn")
answers <- list(
  titanic = moved(Survived == "yes" ~ Sex + Fare, titanic, titanic$Class == "third"),
  churn = moved(Churn == "yes" ~ Day.minutes + Service.calls, churn, churn$International.plan == "no")
)
path <- "tests/r_answers/recalibration/answers.json"
jsonlite::write_json(answers, path, auto_unbox = TRUE, digits = 12, pretty = TRUE)
