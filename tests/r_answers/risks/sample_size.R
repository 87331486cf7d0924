# pmsampsize's answers. From the repository's root:
#     Rscript tests/r_answers/risks/sample_size.R

needed <- function(r_squared, parameters, prevalence) {
  capture.output(found <- pmsampsize::pmsampsize(
    "b", csrsquared = r_squared, parameters = parameters, prevalence = prevalence))
  list(r_squared = r_squared, parameters = parameters, prevalence = prevalence,
       criteria = unname(found$results_table[1:3, 1]), needed = found$sample_size)
}
# The R squared is Cox and Snell's, times van Houwelingen's shrinkage factor.
of_example <- function(name, target, positive, features) {
  data <- read.csv(file.path("lrweb/data/examples", paste0(name, ".csv")), na.strings = "")
  data$y <- data[[target]] == positive
  fit <- glm(reformulate(features, "y"), binomial, data, epsilon = 1e-14)
  gain <- fit$null.deviance - fit$deviance
  parameters <- length(coef(fit)) - 1
  link <- paste(c(paste0("target=", target), paste0("feature=", features)), collapse = "&")
  c(list(example = name, link = link),
    needed((1 - parameters / gain) * (1 - exp(-gain / nobs(fit))), parameters, mean(fit$y)))
}
grid <- expand.grid(c(0.013, 0.08, 0.25), c(1, 24), c(0.05, 0.174, 0.6))
answers <- list(
  made_with = paste0("R ", getRversion(), ", pmsampsize ", packageVersion("pmsampsize")),
  examples = list(
    titanic = of_example("titanic", "Survived", "yes", c("Class", "Sex", "Age", "Embarked")),
    stroke = of_example("stroke", "Stroke", "yes", c("Age", "Sex", "Smoking", "Diabetes", "Stenosis")),
    credit = of_example("credit", "Status", "bad", c("Seniority", "Records", "Job", "Income"))
  ),
  grid = unname(Map(needed, grid[[1]], grid[[2]], grid[[3]]))
)
writeLines(jsonlite::toJSON(answers, auto_unbox = TRUE, digits = I(12)), "tests/r_answers/risks/sample_size.json")
