"""What is said about validation."""

from lrweb.translation import N_, Plural, Template

MESSAGES: dict[str, Template] = {
    "source.folds": N_("stratified {folds}-fold cross-validation"),
    "source.grouped_folds": N_(
        "stratified {folds}-fold cross-validation, with the rows of each {group:q} kept together"
    ),
    "source.test_none_seen": Plural(
        "a separate test file ({n:count} case)", "a separate test file ({n:count} cases)"
    ),
    "source.test_some_seen": N_(
        "a test file ({n:count} cases) with {seen:count} of its rows already seen in training"
    ),
    "source.test_all_seen": Plural(
        "a test file ({n:count} case) with all of its rows already seen in training",
        "a test file ({n:count} cases) with all of its rows already seen in training",
    ),
    "giveaway": N_(
        "{name:q} alone predicts {outcome:q} almost perfectly (AUC {auc:fixed}). If it is only "
        "known once the outcome is, it gives the answer away, and the scores will not hold for "
        "new rows."
    ),
    "rare_class": N_(
        "Only {rate:percent} of the rows are {label:q}, so few reach a probability of 0.5 and "
        "most are missed. A lower threshold finds more."
    ),
    "remedy.lower_threshold": N_("Lower it to {threshold:short}"),
    "remedy.class_weights": N_("Weight the classes instead"),
    # Folds. There are always at least two.
    "not_validated": N_("The model could not be cross-validated. {reason}"),
    "no_folds.rows": N_("That needs at least two rows with each class, and {label:q} has too few."),
    "no_folds.groups": N_(
        "That needs at least two values of {columns:names} with each class, and {label:q} has "
        "too few."
    ),
    "fewer_folds.row": N_(
        "Cross-validation used {n} folds, not {asked}, since the rarest class has only {n} rows. "
        "Its scores are rough."
    ),
    "fewer_folds.group": N_(
        "Cross-validation used {n} folds, not {asked}, since the rarest class has only {n} "
        "groups. Its scores are rough."
    ),
    "class_not_validated.row": N_(
        "The scores leave out {classes:names}: a class with one row cannot be both learnt from "
        "and tested on."
    ),
    "class_not_validated.group": N_(
        "The scores leave out {classes:names}: a class with one group cannot be both learnt from "
        "and tested on."
    ),
    "fold_separation": N_(
        "In {separated} of the {folds} cross-validation folds, though not in the whole table, "
        "some training rows could be told apart perfectly. Those folds were fitted as a file "
        "like that would be."
    ),
    # A test file.
    "test_file": N_("Test file: {notice}"),
    "test_no_outcomes": N_(
        "No test row has {classes:names_or} in {column:q}. To score rows without outcomes, use "
        "Predict."
    ),
    "test_no_rows": N_("No row of the test file passes the filter: {expression}"),
    "test_rows_filtered": N_("The filter keeps {kept:count} of the test file's {n:count} rows."),
    "test_rows_seen.all": Plural(
        "The one test row is also among the training rows, so these scores flatter the model. "
        "Test on other rows, or cross-validate.",
        "All the {n:count} test rows are also among the training rows, so these scores flatter "
        "the model. Test on other rows, or cross-validate.",
    ),
    "test_rows_seen.some": N_(
        "{seen:count} of the {n:count} test rows are also among the training rows, so these "
        "scores flatter the model. Test on other rows, or cross-validate."
    ),
    "test_rows_dropped": Plural(
        "The scores leave out {n:count} test row with no weight, or with a {column:q} that is "
        "blank or that the model does not know.",
        "The scores leave out {n:count} test rows with no weight, or with a {column:q} that is "
        "blank or that the model does not know.",
    ),
    "test_rows_guessed": N_("Scoring the test rows took guesses."),
    "test_unweighted": N_("The test file has no {column:q}, so each of its rows counts once."),
    # What if.
    "rows_help.hardly": N_(
        "Hardly. The model does about as well on new rows as on its own, so further rows would "
        "add little."
    ),
    "rows_help.perhaps": N_(
        "Perhaps. The AUC is {gap:fixed} higher on the model's own rows than on new ones, and "
        "more rows would narrow that gap."
    ),
    "penalty_needed": N_(
        "Yes. With no penalty, some mix of the columns separates the classes in the rows fitted, "
        "so the coefficients have no finite estimate."
    ),
    "penalty_helps.no": N_(
        "No. The best penalty does not lower the log loss on new rows: it goes from "
        "{without:fixed} with no penalty to {best:fixed}."
    ),
    "penalty_helps.hardly": N_(
        "Hardly. The best penalty takes the log loss on new rows from {without:fixed} with no "
        "penalty to {best:fixed}."
    ),
    "penalty_helps.yes": N_(
        "Yes. The best penalty lowers the log loss on new rows from {without:fixed} with no "
        "penalty to {best:fixed}."
    ),
    "path.no_strengths": N_("A path needs penalty strengths, each a number above 0."),
}
