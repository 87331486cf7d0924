"""The questions and notices that only the page raises."""

from lrweb.translation import N_, Template

MESSAGES: dict[str, Template] = {
    "outcome.which": N_("Which column do you want to predict?"),
    "outcome.successes": N_("Which column counts the successes out of {trials:q}?"),
    "outcome.not_successes": "{refusal}",
    "outcome.trials": N_(
        "{column:q} has {n:count} different values, too many for classes. If it counts successes, "
        "which column holds the number of trials? If not, choose another outcome."
    ),
    "remedy.no_trials": N_("None: use no trials"),
    "not_linear": N_("The log-odds seem to bend along {columns:names}."),
    "test_file_unused": N_("The test file was not used. {refusal}"),
    "linked_table": N_("Table from the link"),
    "no_model.yet": N_("There is no model yet."),
    "no_model.file": N_("This address stands for a model file. Load that file to use it."),
    "no_model.link": N_("The model in this link cannot be used. {refusal}"),
}
