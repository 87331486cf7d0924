"""How a survey's sample was drawn, for the methods paragraph."""

from collections.abc import Iterator

from lrweb.analysis.study.design.survey import Survey
from lrweb.analysis.study.study import Study
from lrweb.translation import N_, Plural
from lrweb.wording import say

_SAMPLED_ROWS = N_(
    "Rows had the sampling weights in {weights:q}, with the rows as sampling units drawn with "
    "replacement from one stratum."
)
_SAMPLED_CLUSTERS = N_(
    "Rows had the sampling weights in {weights:q}, with the values of {cluster:q} as sampling "
    "units drawn with replacement from one stratum."
)
_STRATIFIED_ROWS = Plural(
    "The {units:count} rows were sampling units, drawn with replacement from the {n:count} "
    "stratum of {strata:q}.",
    "The {units:count} rows were sampling units, drawn with replacement within the {n:count} "
    "strata of {strata:q}.",
)
_STRATIFIED_CLUSTERS = Plural(
    "The {units:count} sampling units ({cluster:q}) were taken as drawn with replacement from the "
    "{n:count} stratum of {strata:q}.",
    "The {units:count} sampling units ({cluster:q}) were taken as drawn with replacement within "
    "the {n:count} strata of {strata:q}.",
)
_LONELY = Plural(
    "In {n:count} stratum there was only one unit, which was centred at the overall mean.",
    "In {n:count} strata there was only one unit, which was centred at the overall mean.",
)


def survey_sentences(study: Study, survey: Survey) -> Iterator[str]:
    cluster, strata = study.settings.cluster, survey.strata_column
    if strata is None:
        yield say(
            _SAMPLED_CLUSTERS if cluster else _SAMPLED_ROWS, weights=survey.column, cluster=cluster
        )
    else:
        if survey.column:
            yield say("Rows had the sampling weights in {weights:q}.", weights=survey.column)
        else:
            yield say("All rows had the same sampling weight.")
        template = _STRATIFIED_CLUSTERS if cluster else _STRATIFIED_ROWS
        yield say(template, units=survey.n_units, n=survey.n_strata, cluster=cluster, strata=strata)
    if lonely := survey.lonely(study.rows):
        yield say(_LONELY, n=len(lonely))
    if study.prepared.n_passing < study.source.n_rows:
        yield say("The rows that passed the filter were analysed as a domain of the sample.")
    elif study.rows_used < study.source.n_rows:
        yield say("The rows used were analysed as a domain of the sample.")
