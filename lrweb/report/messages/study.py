"""What is said about the outcome, the features and the rows of a study."""

from lrweb.translation import N_, Plural, Template

MESSAGES: dict[str, Template] = {
    # The outcome
    "target_needed": N_(
        "Name the outcome, the column to predict. It could be {columns:names_or12}."
    ),
    "target_needed.none": N_(
        "No column looks like the outcome: it needs a few classes, such as yes and no. If each row "
        "counts cases out of a total, choose the column of cases."
    ),
    "outcome.blank": N_("{column:q} is blank in every row. Choose another outcome."),
    "outcome.constant": Plural(
        "{column:q} has only one value ({label:q}) in {n:count} row.",
        "{column:q} has only one value ({label:q}) in {n:count} rows.",
    ),
    "outcome.needs_two": N_("An outcome needs at least two classes."),
    "outcome.limit": N_(
        "{column:q} has {n:count} different values, and the limit is {most} classes."
    ),
    "outcome.sparse": N_("{column:q} has {distinct} different values in {n:count} rows."),
    "outcome.not_amounts": N_(
        "Logistic regression predicts classes, not amounts. Cut this outcome in two, choose "
        "another or, if it counts successes, name the column of trials."
    ),
    "outcome.cutoff": N_("Model whether {column:q} is over {cutoff}"),
    "outcome.regroup": N_("Choose another outcome, or group its values into fewer classes."),
    "outcome.all_successes": N_("Every trial counted in {column:q} is a success."),
    "outcome.all_failures": N_("Every trial counted in {column:q} is a failure."),
    "outcome.needs_both": N_("A model needs both successes and failures."),
    "class_lost": N_(
        "No row with {labels:names_or} is left to fit, so the model knows only {classes} classes "
        "of {column:q}."
    ),
    "class_lost.all": N_("No row is complete."),
    "class_lost.one_left": Plural(
        "{column:q} has only one value ({label:q}) in the {n:count} complete row.",
        "{column:q} has only one value ({label:q}) in the {n:count} complete rows.",
    ),
    "doubtful_classes.amounts": N_(
        "The {classes} values of {column:q} are modelled as separate classes. An ordinal model "
        "uses their order, and gives one odds ratio for each term."
    ),
    "doubtful_classes.rare": Plural(
        "{column:q} is modelled as {classes} classes, though {labels:names} has fewer than {few} "
        "cases. If that is a slip in the file, correct it there.",
        "{column:q} is modelled as {classes} classes, though {labels:names} each have fewer than "
        "{few} cases. If that is a slip in the file, correct it there.",
    ),
    "stray_class": N_(
        "Beside its large classes, {column:q} has {found:list}. Is that a class to model, or "
        "something else, such as a total or a slip?"
    ),
    "stray_class.rows": Plural("{label:q} in {n:count} row", "{label:q} in {n:count} rows"),
    "stray_class.drop": N_("Leave out the rows with {labels:names_or}"),
    "stray_class.keep": Plural("It is a class", "They are classes"),
    # The order of the classes
    "ordered_classes": N_(
        "The classes of {column:q} seem to run in order, from {low:q} to {high:q}. If they do, an "
        "ordinal model uses that, and gives one odds ratio for each term."
    ),
    "order": N_(
        "An ordinal model needs the classes of {column:q} from low to high, and {labels:names12} "
        'have no evident order. What is it? The setting "order" takes each in turn, lowest first.'
    ),
    "order.invents": N_('The setting "order" names {label:q}, but {column:q} has no such value.'),
    "order.repeats": N_('The setting "order" names {label:q} twice.'),
    "order.omits": N_('The setting "order" leaves out {labels:names}.'),
    "order.advice": N_("Name each of {labels:names12} once, lowest first."),
    "order.rising": N_("Low to high: {labels:names12}"),
    "order.none": N_("They have no order"),
    "order.use": N_("Use an ordinal model"),
    # Counts and weights
    "counts.text.weights": N_("{column:q} cannot be the weights: it does not hold numbers."),
    "counts.text.survey_weights": N_(
        "{column:q} cannot be the sampling weights: it does not hold numbers."
    ),
    "counts.text.trials": N_("{column:q} cannot be the trials: it does not hold numbers."),
    "counts.text.successes": N_("{column:q} cannot be the successes: it does not hold numbers."),
    "counts.negative.weights": N_(
        "{column:q} is {value:short6} in row {row}, but weights cannot be negative."
    ),
    "counts.negative.survey_weights": N_(
        "{column:q} is {value:short6} in row {row}, but sampling weights cannot be negative."
    ),
    "counts.negative.trials": N_(
        "{column:q} is {value:short6} in row {row}, but trials cannot be negative."
    ),
    "counts.negative.successes": N_(
        "{column:q} is {value:short6} in row {row}, but successes cannot be negative."
    ),
    "counts.fraction": N_(
        "{column:q} is {value:short6} in row {row}, but a count must be a whole number."
    ),
    "counts.excess": N_(
        "{column:q} is {value:short6} in row {row}, but successes cannot exceed {trials:q}."
    ),
    "counts.correct": N_("Correct the file, or choose another column."),
    "fractional_weights": N_(
        "{column:q} has fractions, and is read as counts of cases, as you chose. Intervals and "
        "p-values therefore depend on its scale."
    ),
    "weights.both": N_("A model takes counts or sampling weights, and both are set."),
    "conflict.without": N_("Do without {setting:q}"),
    "conflict.reset": N_("Set {setting:q} to {to:q}"),
    "weights": N_("What are the weights in {column:q}?"),
    "weights.fractions": N_(
        "The column runs from {low:short4} to {high:short4} and has fractions, which counts do not."
    ),
    "weights.large": N_(
        "The column runs from {low:short4} to {high:short4} and would make {cases:count} cases of "
        "{n:count} rows."
    ),
    "weights.kinds": N_(
        "A count says how many cases were observed. A sampling weight says how much of a "
        "population one observed case stands for, and reading it as a count makes p-values wrong."
    ),
    "weights.are_sampling": N_("Sampling weights, as in a survey"),
    "weights.are_counts": N_("Counts of cases"),
    # Rows
    "rows_dropped.blank": Plural(
        "{column:q} is blank in {n:count} row.", "{column:q} is blank in {n:count} rows."
    ),
    "rows_dropped.zero": Plural(
        "{column:q} is blank or 0 in {n:count} row.", "{column:q} is blank or 0 in {n:count} rows."
    ),
    "study.still_predicted": N_("Such rows are left out of the fit, but still get a prediction."),
    "rows_dropped.features": Plural(
        "{n:count} row ({share:percent}) is left out of the fit for blanks: {blanks:list}.",
        "{n:count} rows ({share:percent}) are left out of the fit for blanks: {blanks:list}.",
    ),
    "study.rates": N_(
        "The rate of {label:q} is {rate:percent} among them and {rest:percent} among the rest."
    ),
    "study.rates_differ": N_(
        "The rate of {label:q} is {rate:percent} among them and {rest:percent} among the rest, "
        "which risks bias."
    ),
    "blanks_filled": N_(
        "Blanks were filled with the median or the commonest level: {blanks:list}. Intervals treat "
        "the filled values as if they had been measured."
    ),
    "study.blanks_to_blame": N_(
        "The rows left out have blanks: {blanks:list}. Leave {column:q} out, or fill the blanks."
    ),
    "study.blanks_in": N_("{n:count} in {column:q}"),
    "study.no_usable_row": N_(
        "No row has a usable value in {columns:names}. Choose another column."
    ),
    "study.fill": N_("Fill the blanks"),
    # Columns that are no features. Each reason is a label, in a table or after a colon.
    "column_skipped": Plural(
        "{columns:names} is not used: {reason}.", "{columns:names} are not used: {reason}."
    ),
    "skip": N_("{column:q} ({reason})"),
    "skip.outcome": N_("the outcome"),
    "skip.weights": N_("the weights"),
    "skip.survey_weights": N_("the sampling weights"),
    "skip.trials": N_("the trials"),
    "skip.clusters": N_("the clusters"),
    "skip.groups": N_("the groups"),
    "skip.left_out": N_("left out"),
    "skip.not_chosen": N_("not chosen"),
    "skip.dates": N_("dates"),
    "skip.serial": N_("a row number or identifier"),
    "skip.names": N_("a different value in every row, like a name or an identifier"),
    "skip.many_levels": N_("{n:count} different values, with too few rows of each to learn from"),
    "skip.blank": N_("blank in every row"),
    "skip.often_blank": N_("blank in {share:percent} of the rows"),
    "skip.class_blank": N_("blank in every row with {label:q}"),
    "skip.constant": N_("only one value"),
    "skip.blank_in_filter": N_("blank in every row that passes the filter"),
    "skip.constant_in_filter": N_("only one value in the rows that pass the filter"),
    "skip.all_rare": N_("every level has fewer than {least}, so pooling leaves only one"),
    "skip.constant_in_rows": N_("only one value in the rows used"),
    "skip.constant_for_blanks": N_(
        "only one value is left once the rows with a blank {columns:names_or} are gone"
    ),
    "no_features": N_("There is no column to predict {column:q} from. Not used: {items:list}."),
    "no_features.alone": N_(
        "There is no column to predict {column:q} from. The table has no other column."
    ),
    "study.use_dates": N_(
        "A new column can take the year or the month from a date, or the days between two dates, "
        "as in year({name})."
    ),
    "study.leave_out": N_("Leave out {column:q}"),
    "study.use_anyway": N_("Use {column:q} anyway"),
    # Features
    "maybe_category": Plural(
        "{columns:names} has only a few whole values, used as amounts: each step up counts the "
        "same. Codes of groups are better used as categories.",
        "{columns:names} have only a few whole values, used as amounts: each step up counts the "
        "same. Codes of groups are better used as categories.",
    ),
    "study.categorise": N_("Treat {column:q} as categories"),
    "interaction_skipped": N_(
        "The interaction {interaction:q} is left out: it needs {columns:names}."
    ),
    "study.bad_interaction": N_(
        "The interaction {interaction:q} must name two different columns, as A:B."
    ),
    "study.no_logarithm": N_(
        "{column:q} goes down to {low:short}, and a negative number has no logarithm. Choose "
        "another shape for it."
    ),
    "study.too_small": N_(
        "{names:names} has values too small to compute with: the limits are 1e-100 and 1e100."
    ),
    "study.too_large": N_(
        "{names:names} has values too large to compute with: the limits are 1e-100 and 1e100."
    ),
    "study.magnitudes": N_("Change the units, or leave the column out."),
    "size.limit": N_("The model would have more than the limit of {n:count} coefficients."),
    "size.classes": N_("With {classes} classes, that allows {n:count} terms."),
    "size.levels": N_("{column:q} alone has {n:count} levels."),
    "size.advice": N_("Leave out some columns, powers or interactions."),
    # Rare levels
    "pooled": N_(
        "In {column:q}, {n:count} levels have fewer than {least} each, and are pooled as "
        "{other:q}: {labels:names12}. A level never seen goes there too."
    ),
    "not_pooled": N_("Nothing is pooled in {column:q}: no level has fewer than {least}."),
    "not_pooled.one": N_(
        "Nothing is pooled in {column:q}: only {labels:names} has fewer than {least}, and pooling "
        "takes two levels."
    ),
    "pooled.rows": Plural("{n:count} row", "{n:count} rows"),
    "pooled.cases": Plural("{n:count} case", "{n:count} cases"),
    "pooled.trials": Plural("{n:count} trial", "{n:count} trials"),
    "pooled.offer": N_("Pool the levels of {column:q} with fewer than {least}"),
    "pooled.undo": N_("Do not pool {column:q}"),
    # Settings
    "study.no_such_level": N_(
        "{column:q} has no value {label:q} in the rows used. Choose {levels:names_or10}."
    ),
    "study.no_such_column": N_(
        "The setting {setting:q} cannot be used: the table has no column {column:q}."
    ),
    "study.not_amounts": N_(
        "The setting {setting:q} cannot be used: {column:q} does not hold amounts."
    ),
    "study.columns": N_("The table's columns are {names:names}."),
    "setting_unused.trials": N_(
        "The setting {setting:q} has no effect: the outcome counts successes."
    ),
    "setting_unused.categories": N_(
        "The setting {setting:q} has no effect: the column is used as categories."
    ),
    "setting_unused.amounts": N_(
        "The setting {setting:q} has no effect: the column is used as amounts."
    ),
    "setting_unused.order": N_("The setting {setting:q} has no effect: the model is not ordinal."),
    "setting_unused.baseline": N_("The setting {setting:q} has no effect: the model is ordinal."),
    "setting_unused.role": N_(
        "The setting {setting:q} has no effect: the column is the outcome or the weights."
    ),
}
