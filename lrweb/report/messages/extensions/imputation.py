"""What is said about multiple imputation."""

from lrweb.translation import N_, Template

MESSAGES: dict[str, Template] = {
    "study.impute": N_("Impute blanks"),
    "blanks_imputed": N_(
        "Blanks were imputed {count} times, and the fits pooled: {blanks:list}. That is sound if "
        "the other columns and the outcome explain which cells are blank."
    ),
    "imputation.how_often": N_(
        "That was so in {n} of the {count} imputed tables. Pooled intervals are rough for the "
        "terms that it touches."
    ),
    "progress.imputing": N_("Imputing the blanks"),
    "progress.imputed_fits": N_("Fitting each imputed table"),
    # Combinations with no valid answer
    "conflict.impute_cases": N_(
        "Imputation draws one value for a row, so it cannot serve rows that stand for several "
        "cases. Give each case a row of its own, or treat blanks in another way."
    ),
    "conflict.impute_errors": N_(
        "Imputed fits are pooled by their standard errors, and a fit with a penalty, shrinkage, "
        "selection or balancing has none."
    ),
    "conflict.impute_matched": N_(
        "Imputation takes the rows as independent, so imputed values would ignore the matching."
    ),
    "conflict.impute_profile": N_(
        "Imputed fits are pooled by their standard errors, and have no one likelihood to profile."
    ),
    "imputation.separated": N_(
        "In an imputed table the classes separate so widely that only a penalised fit exists, and "
        "that cannot be pooled. Use fewer terms, or treat blanks in another way."
    ),
    "imputation.unsteady_terms": N_(
        "Only some of the imputed tables have rows that can estimate {terms:names}, so their fits "
        "cannot be pooled. Pool the rare levels, or do without the interaction."
    ),
    "imputation.small_clusters": N_(
        "{column:q} has {n:count} clusters. Imputation can allow for at most {most}, with {fewest} "
        "rows each on average. More, or smaller ones, need a multilevel imputation model, which "
        "lrweb does not have."
    ),
    "imputation.blank_cluster": N_(
        "{column:q} is blank throughout a cluster of {cluster:q}. Imputing that needs a multilevel "
        "model, which lrweb does not have."
    ),
    "imputation.same_source": N_(
        "{first:q} and {second:q} rest on the same blank cells, and imputing each would make them "
        "disagree. Leave one out. For a product of two features, add an interaction."
    ),
    "imputation.few_values": N_(
        "{column:q} has fewer than {fewest} values to impute its blanks from. Leave it out."
    ),
    "imputation.too_wide": N_(
        "The model has {n:count} coefficients, and imputation takes at most {most:count}. Use "
        "fewer columns, or pool rare levels."
    ),
    "imputation.too_long": N_(
        "Rows, times columns with blanks, times imputations come to {n:count}, and the limit is "
        "{most:count}. Ask for fewer imputations, or leave out a column with blanks."
    ),
}
