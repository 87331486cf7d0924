"""The labels of odds ratios, and what is said of comparisons, subgroups and the sample's size."""

from lrweb.translation import N_, Template

MESSAGES: dict[str, Template] = {
    "change.value": "{value:short6}",
    "change.against": N_("{end} against {start}"),
    "change.along_curve": N_("{end:short12} against {start:short12}"),
    "change.step": N_("per {step:short6}"),
    "change.deviation": N_("per standard deviation ({step:short})"),
    "change.doubling": N_("per doubling"),
    "change.shifted_doubling": N_("per doubling (after adding 1)"),
    "change.both": "{first} × {second}",
    "change.held": N_("{change} (at {held:list30})"),
    "change.held_level": "{column} = {value}",
    "change.held_number": "{column} = {value:short4}",
    "change.whole_curve": N_("the curve as a whole"),
    "change.whole_interaction": N_("the interaction as a whole"),
    "pinned.other_table": N_(
        "The pinned model is of another table, so the two cannot be compared."
    ),
    "pinned.other_cases": N_(
        "The pinned model cannot be compared with this one: they must have the same outcome, "
        "classes and weights, and share rows of every class."
    ),
    "progress.describing": N_("Describing the sample"),
    "progress.subgroups": N_("Fitting the subgroups"),
    "subgroup.all": N_("All rows"),
    "half.lower": N_("below {cut:short12}"),
    "half.upper": N_("{cut:short12} or more"),
    "subgroup.no_exposure": N_(
        "The exposure must be a column of the model, and {column:q} is not. Try {names:names_or}."
    ),
    "subgroup.many_exposures": N_(
        "As an exposure, {column:q} has too many levels: the most is {n}. Merge some under Prepare."
    ),
    "subgroup.has_role": N_(
        "{column:q} cannot make subgroups: it is the exposure, a weight, or tied to the outcome."
    ),
    "subgroup.many_levels": N_(
        "{column:q} would make more than {n} subgroups. Merge some of its levels under Prepare."
    ),
    "subgroup.one_value": N_("{column:q} has only one value in these rows, and so no subgroups."),
    "subgroup.too_sparse": N_(
        "The subgroups of {column:q} have too few cases for an estimate with standard errors."
    ),
    "subgroup.no_test": N_(
        "A test of interaction needs two subgroups in which the exposure varies."
    ),
    "sample_size.enough": N_(
        "By Riley's criteria, a sample of {cases:count} is enough for a prediction model with "
        "{terms}: it needs {needed:count}."
    ),
    "few_events.riley": N_(
        "By Riley's criteria, a sample of {cases:count} is too small for a prediction model with "
        "{terms}: it needs {needed:count}."
    ),
}
