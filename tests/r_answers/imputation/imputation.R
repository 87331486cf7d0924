# Writes imputation.json. From the repository's root: Rscript tests/r_answers/imputation/imputation.R
# Needs mice, mitml, nnet, ordinal, survey and jsonlite.
suppressMessages(library(mice))

example <- function(name) {
  read.csv(sprintf("lrweb/data/examples/%s.csv", name), na.strings = c("", "NA"),
    stringsAsFactors = TRUE, check.names = FALSE)
}
titanic <- example("titanic")[c("Survived", "Class", "Sex", "Age", "Fare", "Embarked")]
credit <- example("credit")[c("Status", "Seniority", "Home", "Records", "Job", "Income", "Assets", "Amount")]
exact <- glm.control(epsilon = 1e-14, maxit = 100)

# Terms are named as in lrweb: Sexmale is Sex=male.
named <- function(terms, data) {
  for (name in names(Filter(is.factor, data))) {
    terms <- gsub(sprintf("(^|:)%s", name), sprintf("\\1%s=", name), terms)
  }
  terms
}
by_term <- function(pooled, data) {
  found <- summary(pooled, conf.int = TRUE)
  rows <- data.frame(estimate = found$estimate, error = found$std.error, df = found$df,
    p = found$p.value, low = found$`2.5 %`, high = found$`97.5 %`, fmi = pooled$pooled$fmi,
    between = pooled$pooled$b)
  setNames(split(rows, seq_len(nrow(rows))), named(as.character(found$term), data)) |> lapply(as.list)
}
# For each blank, from 0, a row that has the value which mice gave it.
donors <- function(imputed) {
  data <- imputed$data
  lapply(complete(imputed, "all"), function(full) {
    lapply(setNames(nm = names(Filter(anyNA, data))), function(name) {
      I(match(full[[name]][is.na(data[[name]])], data[[name]]) - 1)
    })
  }) |> unname()
}
fits <- function(imputed, fit) as.mira(lapply(complete(imputed, "all"), fit))
logistic <- function(imputed, formula) {
  fits(imputed, function(data) glm(formula, binomial, data, control = exact))
}
d1 <- function(imputed, formula, without) {
  test <- D1(logistic(imputed, formula), logistic(imputed, update(formula, without)))$result
  list(f = test[1], df = test[2], denominator_df = test[3], p = test[4])
}

answers <- function(data, formula, without) {
  few <- mice(data, m = 5, seed = 1, printFlag = FALSE)
  many <- mice(data, m = 200, seed = 2, printFlag = FALSE)
  list(few = few, found = list(
    references = lapply(Filter(is.factor, data[-1]), function(x) levels(x)[1]),
    donors = donors(few),
    pooled = by_term(pool(logistic(few, formula)), data),
    test = d1(few, formula, without),
    many = by_term(pool(logistic(many, formula)), data)
  ))
}
ship <- answers(titanic, Survived ~ Class + Sex + Age + Fare + Embarked, ~ . - Embarked)
loans <- answers(credit, Status ~ Seniority + Home + Records + Job + Income + Assets + Amount, ~ . - Home)

few <- ship$few
ship$found$interaction <- by_term(pool(logistic(few, Survived ~ Class + Sex + Age + Fare + Embarked + Sex:Age)), titanic)
ship$found$interaction_test <- d1(few, Survived ~ Class + Sex + Age + Fare + Embarked + Sex:Age, ~ . - Age - Sex:Age)
ship$found$crude <- by_term(pool(logistic(few, Survived ~ Age)), titanic)
ship$found$ordinal <- by_term(pool(fits(few, function(data) {
  ordinal::clm(Class ~ Survived + Sex + Age + Embarked, data = data, gradTol = 1e-10)
}), dfcom = nrow(titanic) - 7), titanic)
ship$found$survey <- by_term(pool(fits(few, function(data) {
  data$unit <- seq_len(nrow(data)) %% 30
  design <- survey::svydesign(~unit, weights = ~I(Fare + 10), data = data)
  survey::svyglm(Survived ~ Class + Sex + Age + Embarked, design, family = quasibinomial, control = exact)
})), titanic)
# The odds ratio of age among men rests on two terms.
men <- sapply(logistic(few, Survived ~ Class + Sex + Age + Fare + Embarked + Sex:Age)$analyses, function(fit) {
  both <- c("Age", "Sexmale:Age")
  c(sum(coef(fit)[both]), sum(vcov(fit)[both, both]))
})
ship$found$sum <- pool.scalar(men[1, ], men[2, ], n = nrow(titanic), k = 9)[c("qbar", "t", "df")]

chi_squares <- c(9.1, 12.4, 7.7, 15.2, 10.3)
d2 <- mitml:::.D2(chi_squares, 3)
jsonlite::write_json(
  list(titanic = ship$found, credit = loans$found, d2 = list(chi_squares = chi_squares, k = 3, f = d2$F, df = d2$v)),
  "tests/r_answers/imputation/imputation.json", auto_unbox = TRUE, digits = 12
)
