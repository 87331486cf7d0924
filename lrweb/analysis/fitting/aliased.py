"""Which terms an unpenalised fit keeps, where some follow from others."""

from dataclasses import replace

import numpy as np

from lrweb.analysis.study.sample import Sample
from lrweb.core.arrays import Indices
from lrweb.core.design.aliasing import clearly_independent, independent_terms
from lrweb.core.design.far_rows import on_the_scale_of, outlying_rows
from lrweb.notices import Message, Refusal


def unaliased_terms(sample: Sample, terms: Indices) -> Indices:
    """Two columns that are both far out in one row only seem to repeat each other: a refusal."""
    whole = len(terms) == sample.design.n_terms
    if whole and sample.gram is not None and clearly_independent(sample.gram):
        return terms
    design = sample.design.select(terms)
    at = np.argsort(sample.precedence[terms])
    turn = replace(design, slots=design.slots[at], centre=design.centre[at], scale=design.scale[at])
    kept = np.sort(at[independent_terms(turn, sample.sample_weight)])
    aliased = np.delete(np.arange(len(terms)), kept)
    if len(aliased) and (far := outlying_rows(design.select(np.append(0, aliased)))).any():
        bulk = on_the_scale_of(design, ~far)
        if bulk and len(independent_terms(bulk.take(~far), sample.sample_weight[~far])) > len(kept):
            names = (name for x in terms[aliased] for name in sample.features.terms[x].columns)
            raise Refusal(Message("drowned", columns=list(dict.fromkeys(names)), n=int(far.sum())))
    return terms[kept]
