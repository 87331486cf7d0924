# The points of rms::nomogram. From the repository's root: Rscript tests/r_answers/nomogram/answers.R
suppressMessages(library(rms))

example <- function(name) {
  read.csv(sprintf("lrweb/data/examples/%s.csv", name), stringsAsFactors = TRUE, na.strings = "")
}

# Each number's axis is a fine grid over its range, of which every hundredth value is kept.
points_of <- function(formula, data) {
  data <- na.omit(data[all.vars(formula)])
  options(datadist = datadist(data))
  grids <- lapply(Filter(is.numeric, data), function(x) seq(min(x), max(x), length.out = 2001))
  axes <- do.call(nomogram, c(list(lrm(formula, data, eps = 1e-10), maxscale = 100), grids))
  do.call(rbind, lapply(names(data)[-1], function(name) {
    axis <- axes[[name]]
    kept <- if (name %in% names(grids)) seq(1, 2001, by = 100) else TRUE
    data.frame(input = name, value = as.character(axis[[name]][kept]), points = axis$points[kept])
  }))
}

found <- rbind(
  cbind(table = "titanic", points_of(
    Survived ~ Class + Sex + rcs(Age, c(0.42, 20.125, 28, 38, 80)) + Fare, example("titanic")
  )),
  cbind(table = "stroke", points_of(
    Stroke ~ pol(Age, 2) + Sex + Smoking + Diabetes + Stenosis, example("stroke")
  ))
)
write.csv(found, "tests/r_answers/nomogram/answers.csv", row.names = FALSE)
