# R's answers for survey designs and offsets. From the repository's root:
#     Rscript tests/r_answers/design/answers.R
# It also writes schools.csv: a stratified sample of Californian schools, from the state's
# Department of Education, as `apistrat` in Thomas Lumley's package survey (GPL-2 or GPL-3).

suppressMessages(library(survey))
options(survey.lonely.psu = "adjust")
here <- "tests/r_answers/design"
tight <- glm.control(epsilon = 1e-14, maxit = 200)

data(api)
write.csv(with(apistrat, data.frame(
  met = tolower(sch.wide), type = stype, county = cname, district = dnum, weight = round(pw, 2),
  meals, ell, mobility, band = 1 + findInterval(api00, c(600, 750))
)), file.path(here, "schools.csv"), row.names = FALSE, quote = FALSE)

# Text becomes a factor with the commonest level first, which is lrweb's reference.
read <- function(name) {
  folder <- if (name == "schools") here else "lrweb/data/examples"
  data <- read.csv(file.path(folder, paste0(name, ".csv")), na.strings = "")
  data[] <- lapply(data, function(x) {
    if (is.character(x)) factor(x, names(sort(-table(x)))) else x
  })
  data
}
nhanes <- transform(read("nhanes"), y = High.cholesterol == "yes")
schools <- transform(read("schools"), y = met == "yes")
titanic <- transform(read("titanic"), y = Survived == "yes", o = log(Fare + 1))
credit <- transform(read("credit"), y = Status == "bad", o = log(Amount))

model <- function(features, offset = FALSE, y = "y") {
  formula <- reformulate(c(features, if (offset) "offset(o)"), y)
  environment(formula) <- parent.frame()
  formula
}
# The link states each reference level, which would otherwise depend on the rows used.
case <- function(table, features, settings, expect) {
  factors <- Filter(is.factor, get(table)[features])
  references <- sprintf("reference.%s=%s", names(factors), vapply(factors, \(x) levels(x)[1], ""))
  link <- paste(c(paste0("feature=", features), references, settings), collapse = "&")
  c(list(table = table, link = link), expect)
}
# R's "Sexmale" is lrweb's "Sex=male".
by_term <- function(values) {
  known <- "^(Age|Sex|Ethnicity|type|Class|Embarked|Home|Job)(?=.)"
  names <- sub(known, "\\1=", if (is.matrix(values)) rownames(values) else names(values), perl = TRUE)
  setNames(lapply(asplit(unname(as.matrix(values)), 1), c), names)
}
# glm's covariance is from the step before its last, so take one more from the answer.
twice <- function(fitter, ...) {
  from <- function(start) do.call(fitter, list(..., control = tight, start = start))
  from(coef(from(NULL)))
}

surveyed <- function(table, features, design, settings, offset = FALSE) {
  fit <- twice(svyglm, model(features, offset), design, family = quasibinomial())
  found <- coef(summary(fit))
  tests <- lapply(features, \(x) with(regTermTest(fit, x), c(Ftest, df, ddf, p)))
  case(table, features, settings, list(
    results = list(coefficients = by_term(found[, 1]), standard_errors = by_term(found[, 2]),
                   intervals = by_term(confint(fit)), degrees_of_freedom = fit$df.residual),
    p_values = by_term(found[, 4]), f_tests = setNames(tests, features)))
}

# Softmax is a Poisson model with an intercept for each pattern of the features.
softmax <- function(table, target, features, design_of, settings) {
  data <- transform(get(table), row = seq_along(y))
  data$own <- factor(data[[target]])
  long <- merge(data, list(class = levels(data$own)))
  long$n <- as.numeric(long$class == long$own)
  long$pattern <- interaction(long[features], drop = TRUE)
  X <- model.matrix(reformulate(features), long)
  others <- levels(data$own)[-1]
  long$x <- do.call(cbind, lapply(others, \(class) (long$class == class) * X))
  colnames(long$x) <- seq_len(ncol(long$x))
  fit <- twice(svyglm, n ~ 0 + pattern + x, design_of(long), family = quasipoisson())
  arranged <- function(values) {
    values <- matrix(values[grep("^x", names(values))], ncol(X), dimnames = list(colnames(X), others))
    apply(values, 2, by_term)
  }
  case(table, features, c(paste0("target=", target), paste0("baseline=", levels(data$own)[1]), settings),
       list(results = list(coefficients = arranged(coef(fit)), standard_errors = arranged(SE(fit)))))
}

# svyolr differentiates numerically and stops early, so it checks these to its own few digits.
ordinal <- function(table, target, order, features, design, settings) {
  design$variables$rank <- ordered(design$variables[[target]], order)
  data <- transform(design$variables, w = weights(design) / mean(weights(design)))
  formula <- model(features, y = "rank")
  fit <- ordinal::clm(formula, data = data, weights = w, gradTol = 1e-9, relTol = 1e-9)
  influence <- sandwich::estfun(fit) %*% vcov(fit)
  errors <- setNames(c(SE(svytotal(influence / weights(design), design))), names(coef(fit)))
  peer <- svyolr(formula, design)
  stopifnot(all.equal(SE(peer)[names(errors)], errors, tolerance = 2e-3))
  order <- paste0("order=", URLencode(as.character(order), reserved = TRUE))
  case(table, features, c(paste0("target=", target), "multiclass=ordinal", order, settings), list(
    results = list(coefficients = by_term(fit$beta), cutpoints = unname(fit$alpha),
                   standard_errors = by_term(errors[names(fit$beta)]),
                   cutpoint_errors = unname(errors[names(fit$alpha)]),
                   degrees_of_freedom = peer$df.residual)))
}

with_offset <- function(table, features, settings) {
  data <- na.omit(get(table)[c("y", "o", features)])
  logistic <- function(features) twice(glm, model(features, TRUE), binomial, data)
  fit <- logistic(features)
  X <- model.matrix(fit)
  # Bounds are solved for, since confint interpolates them.
  bounds <- t(sapply(colnames(X), function(term) {
    lost <- function(at) {
      held <- glm.fit(X[, colnames(X) != term], data$y, offset = data$o + at * X[, term],
                      family = binomial(), control = tight)
      held$deviance - fit$deviance - qchisq(0.95, 1)
    }
    reach <- 3 * sqrt(vcov(fit)[term, term])
    sapply(c(-reach, reach), \(to) uniroot(lost, coef(fit)[[term]] + c(0, to), tol = 1e-12)$root)
  }))
  alone <- lapply(features, \(x) anova(logistic("1"), logistic(x), test = "Rao")$Rao[2])
  case(table, features, c(settings, "intervals=profile"), list(
    results = list(coefficients = by_term(coef(fit)), standard_errors = by_term(SE(fit)),
                   log_likelihood = logLik(fit)[1], aic = AIC(fit)),
    profiles = by_term(bounds), deviances = c(fit$deviance, fit$null.deviance),
    likelihood_ratios = setNames(as.list(drop1(fit, test = "LRT")$LRT[-1]), features),
    alone = setNames(alone, features), crude = exp(coef(logistic(features[1]))[[2]]),
    first_probabilities = unname(fitted(fit)[1:5])))
}

firth <- function(table, features, settings) {
  fit <- glm(model(features, TRUE), binomial, get(table), method = brglm2::brglmFit,
             type = "AS_mean", epsilon = 1e-11, maxit = 1000)
  stopifnot(fit$converged)
  case(table, features, c(settings, "method=firth", "intervals=wald"), list(
    results = list(coefficients = by_term(coef(fit)), standard_errors = by_term(SE(fit)))))
}

elastic_net <- function(table, features, settings) {
  data <- na.omit(get(table)[c("y", "o", features)])
  # glmnet never returns if the offset alone is far from a fit.
  level <- qlogis(mean(data$y)) - mean(data$o)
  fit <- glmnet::glmnet(model.matrix(model(features), data)[, -1], data$y, "binomial",
                        offset = data$o + level, alpha = 0.5, lambda = 0.02, thresh = 1e-20)
  b <- coef(fit)[, 1]
  b[1] <- b[1] + level
  case(table, features, c(settings, "lambda=0.02", "l1_ratio=0.5"),
       list(results = list(coefficients = by_term(b))))
}

ordered_offset <- function() {
  data <- transform(titanic[c(aboard, "Embarked", "o")], rank = ordered(Class, c("third", "second", "first")))
  fitted <- function(features) {
    ordinal::clm(model(features, TRUE, "rank"), data = na.omit(data), gradTol = 1e-9, relTol = 1e-9)
  }
  fit <- fitted(c("Sex", "Age", "Embarked"))
  settings <- c("target=Class", "multiclass=ordinal", paste0("order=", levels(data$rank)), by_fare)
  case("titanic", c("Sex", "Age", "Embarked"), settings, list(
    results = list(coefficients = by_term(fit$beta), cutpoints = unname(fit$alpha),
                   standard_errors = by_term(SE(fit)[names(fit$beta)])),
    deviances = -2 * c(logLik(fit), logLik(fitted("1")))))
}

people <- c("Age", "Sex", "Ethnicity")
cholesterol <- "target=High+cholesterol&positive=yes"
strata <- "survey_strata=Stratum&cluster=Unit"
whole <- c("survey_weights=Sampling+weight", strata)
national <- function(data = nhanes, weights = ~Sampling.weight) {
  svydesign(~Unit, strata = ~Stratum, weights = weights, nest = TRUE, data = data)
}
pupils <- c("type", "meals", "ell", "mobility")
met <- "target=met&positive=yes"
by_type <- "survey_weights=weight&survey_strata=type"
state <- function(ids = ~1, strata = ~type, data = schools) {
  svydesign(ids, strata = strata, weights = ~weight, nest = TRUE, data = data)
}
aboard <- c("Sex", "Age", "Class")
by_fare <- "column.o=log(Fare%2B1)&offset=o"
survived <- c("target=Survived&positive=yes", by_fare)
applicants <- c("Seniority", "Home", "Income")
bad <- "target=Status&positive=bad&column.o=log(Amount)&offset=o"

cases <- list(
  "nhanes" = surveyed("nhanes", people, national(), c(cholesterol, whole)),
  # Some units, and a whole stratum, have nobody in this domain.
  "nhanes, a domain" = surveyed(
    "nhanes", "Sex", subset(national(), Ethnicity == "black" & Age == "60+" & Stratum != 80),
    c(cholesterol, whole, "filter=Ethnicity==%22black%22 and Age==%2260%2B%22 and Stratum!=80")),
  "nhanes, unweighted" = surveyed("nhanes", people, national(transform(nhanes, w = 1), ~w),
                                  c(cholesterol, strata)),
  "nhanes, a lonely unit" = surveyed(
    "nhanes", people, national(transform(nhanes, Stratum = ifelse(Unit == 3, 0, Stratum))),
    c(cholesterol, whole[1], "column.s=if_else(Unit==3,0,Stratum)&survey_strata=s&cluster=Unit")),
  "nhanes, softmax" = softmax("nhanes", "Ethnicity", c("Age", "Sex"), national, whole),
  "nhanes, ordinal" = ordinal("nhanes", "Age", sort(levels(nhanes$Age)), c("Sex", "Ethnicity"),
                              national(), whole),
  "schools" = surveyed("schools", pupils, state(), c(met, by_type)),
  "schools, in districts" = surveyed("schools", pupils, state(~district),
                                     c(met, by_type, "cluster=district")),
  "schools, a domain" = surveyed("schools", pupils, subset(state(), meals > 30),
                                 c(met, by_type, "filter=meals>30")),
  "schools, lonely units" = surveyed("schools", pupils, state(strata = ~county),
                                     c(met, "survey_weights=weight&survey_strata=county")),
  "schools, softmax" = softmax("schools", "band", c("meals", "ell"), \(x) state(~row, data = x), by_type),
  "schools, ordinal" = ordinal("schools", "band", 1:3, c("meals", "ell"), state(), by_type),
  "schools, offset" = surveyed("schools", pupils[1:3], state(data = transform(schools, o = log(mobility))),
                               c(met, by_type, "column.o=log(mobility)&offset=o"), offset = TRUE),
  "titanic, offset" = with_offset("titanic", aboard, survived),
  "titanic, Firth" = firth("titanic", aboard, survived),
  "titanic, elastic net" = elastic_net("titanic", aboard, survived),
  "titanic, ordinal" = ordered_offset(),
  "credit, offset" = with_offset("credit", applicants, bad),
  "credit, Firth" = firth("credit", applicants, bad),
  "credit, elastic net" = elastic_net("credit", applicants, bad)
)
packages <- c("survey", "ordinal", "sandwich", "brglm2", "glmnet")
versions <- paste(packages, vapply(packages, \(x) format(packageVersion(x)), ""))
made_with <- paste(c(paste("R", getRversion()), versions), collapse = ", ")
jsonlite::write_json(list(made_with = made_with, cases = cases), file.path(here, "answers.json"),
                     auto_unbox = TRUE, digits = I(12), pretty = 1)
