"""What is said about the bootstrap, shrinkage and held-out rows."""

from lrweb.translation import N_, Plural, Template

MESSAGES: dict[str, Template] = {
    "progress.bootstrap": N_("Repeating the analysis on resamples"),
    "not_bootstrapped": N_("The scores could not be corrected by the bootstrap. {reason}"),
    "bootstrap.too_few": N_(
        "Only {fitted:count} of the {asked:count} resamples had every class and could be fitted."
    ),
    "fewer_resamples": N_(
        "The bootstrap used {fitted:count} of its {asked:count} resamples. The others lacked a "
        "class or could not be fitted."
    ),
    "bootstrap_flatters": N_(
        "The bootstrap's AUC of {corrected:fixed2} is well above cross-validation's "
        "{folds:fixed2}. The bootstrap corrects too little where a model is badly overfitted, so "
        "trust the lower one."
    ),
    "overfitted": N_(
        "The bootstrap puts the calibration slope on new rows at {slope:fixed2}, so the "
        "probabilities are too extreme. Shrinking the coefficients by that factor mends this."
    ),
    "remedy.shrink": N_("Shrink by {slope:fixed2}"),
    "remedy.shrink_by_bootstrap": N_("Shrink the coefficients"),
    "remedy.tune": N_("Choose the penalty by cross-validation"),
    "remedy.no_shrinkage": N_("Do not shrink"),
    "shrunk": N_(
        "Each coefficient was multiplied by {factor:fixed}, from the bootstrap's calibration "
        "slope, and the intercept was fitted again."
    ),
    "shrink.no_slope": N_(
        "The model cannot be shrunk: the bootstrap finds no calibration slope above 0. Either the "
        "columns predict nothing in new rows, or they tell the classes apart perfectly."
    ),
    "shrink.separated": N_(
        "The model cannot be shrunk, since some of its coefficients have no finite estimate."
    ),
    "conflict.shrink_classes": N_(
        "Shrinking goes by the calibration slope, which only a model with one probability for "
        "each row has."
    ),
    "conflict.shrink_penalty": N_("A penalty shrinks the coefficients already."),
    "conflict.shrink_balanced": N_(
        "Shrinking aims at probabilities that are real rates, which balancing and class weights "
        "give up."
    ),
    "conflict.shrink_offset": N_(
        "The calibration slope takes in the offset, which must stay as it is, so it is not the "
        "factor to shrink the coefficients by."
    ),
    "preparation.failed_holdout": N_("The rule for holding out rows cannot be used."),
    "holdout.none": N_("The rule for holding out rows is true of no row. Change it, or drop it."),
    "holdout.all": N_(
        "The rule for holding out rows is true of every row, so none is left to fit."
    ),
    "holdout.one_class": N_(
        "The rows that are not held out have fewer than two values of {column:q}, so there is "
        "nothing to learn from them. Change the rule."
    ),
    "holdout_undecided": Plural(
        "The rule for holding out rows is blank for {n:count} row, which is not held out.",
        "The rule for holding out rows is blank for {n:count} rows, which are not held out.",
    ),
    "holdout_splits": Plural(
        "{n:count} value of {column:q} has both held-out and fitted rows, so the scores may not "
        "hold for a new one.",
        "{n:count} values of {column:q} have both held-out and fitted rows, so the scores may not "
        "hold for new ones.",
    ),
    "holdout_unscored": N_(
        "The scores are from the test file. The held-out rows are neither fitted nor scored."
    ),
    "holdout_unusable": N_(
        "The held-out rows could not be scored, so the others were cross-validated. {reason}"
    ),
    "source.holdout": Plural(
        "{n:count} case held out by a rule ({rule})", "{n:count} cases held out by a rule ({rule})"
    ),
}
