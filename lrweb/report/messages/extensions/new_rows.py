"""What is said about a saved model on new rows, and about recalibrating it."""

from lrweb.translation import N_, Plural, Template

MESSAGES: dict[str, Template] = {
    "source.test_unknown": Plural(
        "a test file ({n:count} case), taken to be new to the model",
        "a test file ({n:count} cases), taken to be new to the model",
    ),
    "source.recalibration": N_(
        "the {n:count} cases that the model was recalibrated on, which are not held out"
    ),
    "test_rows_recalibrated": N_(
        "These rows recalibrated the model, so its calibration, Brier score, log loss and calls "
        "here flatter it. Only its ranking (the AUC) is as it was. Check it on other rows."
    ),
    "model_recalibrated": N_(
        "The model was recalibrated on {n:count} cases. It holds no rows, so it cannot tell "
        "whether some of those are among these, which would flatter its calibration."
    ),
    "test_rows_unanswered": Plural(
        "The scores leave out {n:count} row with a blank or an unknown level, for which the "
        "model has no answer.",
        "The scores leave out {n:count} rows with a blank or an unknown level, for which the "
        "model has no answer.",
    ),
    "test_no_answers": N_(
        "Every row of the test file has a blank or an unknown level, for which the model has no "
        "answer."
    ),
    "test_no_events": N_(
        "The model gives the probability that {column:q} is {label:q}, but the test file has only "
        "{levels:names} there. Name the outcome as the file does."
    ),
    "test_other_labels": N_("In {column:q}, {levels:names} all count as not {label:q}."),
    "recalibrate.classes": N_("Only a model of two classes can be recalibrated."),
    "recalibrate.offset": N_(
        "A new slope would also stretch the offset, {column:q}. Recalibrate the intercept alone."
    ),
    "recalibrate.no_intercept": N_(
        "These rows cannot recalibrate the model. That takes cases of both classes."
    ),
    "recalibrate.no_slope": N_(
        "These rows give no calibration slope, since the two classes' probabilities do not "
        "overlap, or do not vary. Recalibrate the intercept alone."
    ),
    "recalibrate.bad_slope": N_(
        "The calibration slope is {slope:short}, so a new slope would not mend this model. Fit "
        "one to these rows instead."
    ),
}
