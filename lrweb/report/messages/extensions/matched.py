"""Matched sets."""

from lrweb.translation import N_, Plural, Template

MESSAGES: dict[str, Template] = {
    "maybe_matched": N_(
        "{column:q} looks like {n:count} matched sets: the {label:q} rows are spread over its "
        "values far more evenly than chance would leave them. If the rows were matched, these "
        "odds ratios are wrong, and so are the probabilities."
    ),
    "matched.use": N_("Compare within the sets of {column:q}"),
    "matched.remove": N_("Do without matched sets"),
    "matched.cases_are": N_("The cases are {label:q}"),
    "matched.outcome": N_("{column:q} is the outcome, so it cannot also name the matched sets."),
    "matched.classes": N_(
        "Matched sets compare cases with controls, but {column:q} has more than two classes. "
        "Choose the class that the cases have."
    ),
    "matched.no_sets": N_(
        "No value of {column:q} has both a {label:q} row and another, so there is nothing to "
        "compare within a set."
    ),
    "matched.large": N_(
        "The set {label:q} of {column:q} has {n:count} rows, and the limit is {most:count}. With "
        "sets so large, use the column as an ordinary category: that gives nearly the same answer."
    ),
    "matched.cells": N_(
        "With matched sets, rows times terms may be {most:count} at most, and here there are "
        "{rows:count} rows and {terms:count} terms. Leave some columns out, or pool rare levels."
    ),
    "matched.no_probabilities": N_(
        "A model of matched sets compares rows within a set, and never learns how likely a case "
        "is. So it has odds ratios, but no probabilities to predict, save or score with."
    ),
    "matched.other_sets": N_(
        "The two models do not compare rows within the same matched sets, so their likelihoods "
        "cannot be set side by side."
    ),
    "sets_dropped.no_case": Plural(
        "{n:count} set has no case (no {label:q} row that can be used).",
        "{n:count} sets have no case (no {label:q} row that can be used).",
    ),
    "sets_dropped.no_control": Plural(
        "{n:count} set has no control.", "{n:count} sets have no control."
    ),
    "sets_dropped": Plural(
        "Such a set has nothing to compare, so {n:count} row is left out.",
        "Such a set has nothing to compare, so {n:count} rows are left out.",
    ),
    "skip.matched": N_("the matched sets"),
    "skip.between_sets": N_(
        "the same throughout each matched set, and such a column's own effect cannot be "
        "estimated, although its interactions can"
    ),
    "aliased.within_sets": Plural(
        "{terms:names} cannot be estimated: within each matched set it is constant, or follows "
        "from earlier terms. Its interactions can still be.",
        "{terms:names} cannot be estimated: within each matched set they are constant, or follow "
        "from earlier terms. Their interactions can still be.",
    ),
    "separation.within_sets": N_(
        "Going by {columns:names12}, no control ever ranks above a case of its own set."
    ),
    "conflict.matched_counts": N_(
        "With matched sets, each row must be one case or one control. Counts and trials could "
        "mean more sets or larger ones: write those rows out."
    ),
    "conflict.matched_survey": N_(
        "The exact likelihood of matched sets has no place for a survey's weights or strata."
    ),
    "conflict.matched_errors": N_(
        "Matched sets already allow for rows that belong together, and their exact likelihood has "
        "no robust or clustered errors."
    ),
    "conflict.matched_firth": N_(
        "Firth's estimate is not available for matched sets. A ridge penalty also keeps estimates "
        "finite."
    ),
    "conflict.matched_balance": N_(
        "Matching has already settled how many cases and controls each set has, so the classes "
        "cannot be balanced or weighted."
    ),
    "conflict.matched_checks": N_(
        "The bootstrap, shrinkage and held-out rows judge probabilities, and a model of matched "
        "sets has none. It is checked by cross-validation, on whole sets."
    ),
    "conflict.matched_selection": N_(
        "Selection is not available for matched sets. A lasso penalty also leaves columns out."
    ),
}
