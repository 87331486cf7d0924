"""Matrix products that are quick both natively and in WebAssembly, which has no BLAS.

Without BLAS, `@` is a plain triple loop, while `einsum` has vectorised inner loops.
"""

import sys

import numpy as np

from lrweb.core.arrays import Matrix, Vector

HAS_BLAS = sys.platform != "emscripten"

_CACHED_NUMBERS = 100_000
_PANEL = 4


def combine(coefficients: Matrix, columns: Matrix) -> Matrix:
    """`coefficients @ columns`, for shapes (..., terms) and (terms, rows)."""
    if HAS_BLAS:
        return coefficients @ columns
    combined: Matrix = np.einsum("...j,jn->...n", coefficients, columns)
    return combined


def inner(values: Matrix, columns: Matrix) -> Matrix:
    """`values @ columns.T`, for shapes (..., rows) and (terms, rows)."""
    if HAS_BLAS:
        return values @ columns.T
    products: Matrix = np.einsum("...n,jn->...j", values, columns)
    return products


def row_blocks(terms: int, rows: int) -> list[slice]:
    """Stretches of rows small enough to stay in the processor's cache."""
    size = max(256, _CACHED_NUMBERS // terms)
    return [slice(start, start + size) for start in range(0, rows, size)]


def weighted_gram(columns: Matrix, weights: Vector) -> Matrix:
    """`(columns * weights) @ columns.T`. In the browser only the upper triangle is computed."""
    terms = len(columns)
    panel = terms if HAS_BLAS else _PANEL
    gram = np.zeros((terms, terms))
    for rows in row_blocks(*columns.shape):
        block = columns[:, rows]
        for first in range(0, terms, panel):
            weighted = block[first : first + panel] * weights[rows]
            gram[first : first + panel, first:] += inner(weighted, block[first:])
    return gram if terms <= panel else np.triu(gram) + np.triu(gram, 1).T


def solve_damped(matrix: Matrix, right: Matrix, damping: float = 1e-13) -> Matrix:
    """Solve with a positive semi-definite matrix, nudged so that a singular one has an answer."""
    damped = matrix.copy()
    diagonal = damped.reshape(-1)[:: len(matrix) + 1]
    diagonal += damping * diagonal + 1e-30
    return np.asarray(np.linalg.solve(damped, right))
