"""Terms that earlier terms determine, exactly or nearly."""

from dataclasses import dataclass

import numpy as np

from lrweb.core.arrays import Indices, Matrix, Vector
from lrweb.core.design.matrix import Design
from lrweb.core.linalg import pivots
from lrweb.core.scatter import one_in

# Shares of a term's size that are left once the earlier terms have explained what they can.
_SUSPECT = 1e-3
_ALIASED = 1e-8
_ROUNDING = 1e-11
_ROWS_A_TERM = 100


@dataclass(frozen=True)
class Conditioned:
    """The same model, with each nearly determined term replaced by what is new in it."""

    kept: Indices
    design: Design
    """Still holds the terms that are not kept."""
    basis: Matrix
    """`basis @ coef` are the coefficients of the given design that score the same."""


def is_tall(design: Design) -> bool:
    """Whether a small part of the rows is likely to show the spread of every term."""
    return design.n_rows >= 5 * _ROWS_A_TERM * design.n_terms


def independent_terms(design: Design, sample_weight: Vector | None = None) -> Indices:
    """The terms to keep. Of terms that repeat each other the earliest stays, as in R."""
    sample_weight = np.ones(design.n_rows) if sample_weight is None else sample_weight
    if is_tall(design):
        # Terms that are independent on some rows are independent on all.
        rows = one_in(design.n_rows // (_ROWS_A_TERM * design.n_terms), design.n_rows)
        if clearly_independent(design.take(rows).gram(sample_weight[rows])):
            return np.arange(design.n_terms)
    return condition(design, sample_weight / sample_weight.sum()).kept


def condition(design: Design, shares: Vector) -> Conditioned:
    """Orthogonalise in column order.

    The Gram matrix squares the condition number, so it only picks the suspects. Each is then
    judged by its residual on the rows.
    """
    gram, basis = design.gram(shares), np.eye(design.n_terms)
    if clearly_independent(gram):
        return Conditioned(np.arange(design.n_terms), design, basis)
    kept: list[int] = []
    orthonormal = np.zeros_like(gram)
    for term in range(design.n_terms):
        earlier = orthonormal[: len(kept), : term + 1]
        new = np.zeros(design.n_terms)
        new[term] = 1.0
        overlaps = earlier @ gram[term, : term + 1]
        new[: term + 1] -= overlaps @ earlier
        left = gram[term, term] - overlaps @ overlaps
        if left > _SUSPECT**2 * gram[term, term]:
            orthonormal[len(kept)] = new / np.sqrt(left)
        else:
            drift = design.transpose_dot(shares * design.dot(new))[: term + 1]
            new[: term + 1] -= (earlier @ drift) @ earlier
            residual = design.dot(new)
            size = np.sqrt(shares @ residual**2)
            offset = abs(design.centre[term]) / design.scale[term]
            if size <= _ALIASED * np.sqrt(gram[term, term]) + _ROUNDING * offset:
                continue
            design = design.with_term(term, residual / size)
            gram[term] = gram[:, term] = design.transpose_dot(shares * residual / size)
            basis[:, term] = basis @ new / size
            orthonormal[len(kept), term] = 1.0
        kept.append(term)
    return Conditioned(np.array(kept, dtype=np.intp), design, basis)


def clearly_independent(gram: Matrix) -> bool:
    try:
        return bool((pivots(gram) > _SUSPECT**2 * gram.diagonal()).all())
    except np.linalg.LinAlgError:
        return False
