# rms::validate on two shipped examples. From the repository's root:
#     Rscript tests/r_answers/bootstrap/answers.R
# Each answer is the mean of several runs, whose spread gives the error of the simulation.

suppressMessages(library(rms))
RUNS <- 20
RESAMPLES <- 200

answer <- function(example, target, positive, features) {
  data <- read.csv(file.path("lrweb/data/examples", paste0(example, ".csv")), na.strings = "",
                   check.names = FALSE, stringsAsFactors = TRUE)
  data <- na.omit(data[c(target, features)])
  data[[target]] <- data[[target]] == positive
  names(data) <- c("y", paste0("x", seq_along(features)))
  fit <- lrm(y ~ ., data, x = TRUE, y = TRUE, eps = 1e-10)
  scores <- function(x) c(auc = x[["Dxy"]] / 2 + 0.5, brier = x[["B"]], calibration_slope = x[["Slope"]])
  runs <- replicate(RUNS, validate(fit, B = RESAMPLES), simplify = FALSE)
  corrected <- sapply(runs, \(run) scores(run[, "index.corrected"]))
  list(example = example, rows = nrow(data), runs = RUNS, resamples = RESAMPLES,
       link = paste(c(paste0("target=", target), paste0("positive=", positive),
                      paste0("feature=", features)), collapse = "&"),
       apparent = as.list(scores(runs[[1]][, "index.orig"])),
       corrected = as.list(rowMeans(corrected)), spread = as.list(apply(corrected, 1, sd)))
}

set.seed(1)
answers <- list(
  made_with = paste(R.version.string, "and rms", packageVersion("rms")),
  titanic = answer("titanic", "Survived", "yes", c("Class", "Sex", "Age", "Siblings or spouses",
                                                  "Parents or children", "Fare", "Embarked")),
  stroke = answer("stroke", "Stroke", "yes", c("Age", "Sex", "Smoking", "Diabetes",
                                              "Coronary disease", "Wall thickness", "Stenosis"))
)
jsonlite::write_json(answers, "tests/r_answers/bootstrap/answers.json", auto_unbox = TRUE,
                     digits = 10, pretty = TRUE)
