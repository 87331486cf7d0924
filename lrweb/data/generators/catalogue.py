"""Every made-up data set, by the name that links use."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lrweb.data.generators import shapes, stories
from lrweb.data.generators.draws import DECIMALS, FEWEST_IN_A_CLASS, Draw, Draws
from lrweb.translation import N_


def _numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


@dataclass(frozen=True)
class Generator:
    """A data set that a seed reproduces. Of two classes, the last is the positive one."""

    recipe: Callable[[Draws], Draw]
    features: tuple[str, ...] = ("x1", "x2")
    classes: tuple[str, ...] = ("A", "B")
    size: int = 120
    share: float = 0.5
    has_outlier: bool = False

    def draw(
        self,
        seed: int = 0,
        size: int | None = None,
        noise: float = 1.0,
        share: float | None = None,
        outlier: float | None = None,
    ) -> Draw:
        """Draw the rows, at least two of each class.

        `noise` multiplies the set's own, and `share` is the last class's part of the rows.
        In a set that has an outlier, `outlier` moves the rightmost row to that place.
        """
        size = max(self.size if size is None else size, FEWEST_IN_A_CLASS * len(self.classes))
        share = self.share if share is None else share
        features, labels = self.recipe(Draws(seed, size, noise, share))
        if self.has_outlier and outlier is not None:
            features[features[:, 0].argmax(), 0] = outlier
        return Draw(np.round(features, DECIMALS), labels)


GENERATORS = {
    "blobs": Generator(shapes.blobs),
    "overlapping": Generator(shapes.overlapping, size=200),
    "separable": Generator(shapes.separable, size=80),
    "circles": Generator(shapes.circles, size=160),
    "moons": Generator(shapes.moons, size=160),
    "xor": Generator(shapes.xor, size=160),
    "collinear": Generator(shapes.collinear),
    "badly-scaled": Generator(shapes.badly_scaled),
    "rare": Generator(shapes.rare, classes=(N_("common"), N_("rare")), size=400, share=0.05),
    "outlier": Generator(shapes.outlier, size=60, has_outlier=True),
    "one-feature": Generator(shapes.one_feature, ("x",), size=60),
    "two-valleys": Generator(shapes.two_valleys, ("x",), size=60),
    "three-classes": Generator(shapes.three_classes, classes=tuple("ABC"), size=150, share=1 / 3),
    "sparse": Generator(shapes.sparse, _numbered("x", len(shapes.SPARSE_COEF)), size=200),
    "low-rank": Generator(
        shapes.low_rank, _numbered("x", 8), tuple("ABCDEF"), size=240, share=1 / 6
    ),
    "applicants": Generator(
        stories.applicants,
        (N_("test mark"), N_("interview mark")),
        (N_("rejected"), N_("hired")),
        size=40,
    ),
    "tumours": Generator(
        stories.tumours,
        (N_("size (cm)"),),
        (N_("benign"), N_("malignant")),
        size=20,
        has_outlier=True,
    ),
    "study": Generator(
        stories.study, (N_("hours of study"),), (N_("failed"), N_("passed")), size=12
    ),
    "confounder": Generator(
        stories.confounder,
        (N_("dose"), N_("severity")),
        (N_("still ill"), N_("recovered")),
        size=300,
    ),
    "screening": Generator(
        shapes.overlapping,
        (N_("blood test 1"), N_("blood test 2")),
        (N_("healthy"), N_("ill")),
        size=200,
    ),
    "payments": Generator(
        shapes.rare,
        (N_("unusual amount"), N_("unusual place")),
        (N_("honest"), N_("fraud")),
        size=400,
        share=0.05,
    ),
    "stream": Generator(
        stories.stream,
        (N_("word {place}"),) * stories.STREAM_WORDS,
        (N_("wanted"), N_("spam")),
        size=1000,
    ),
}
