"""Models of the example tables, with every kind of term between them."""

import functools
import io

import pandas as pd

import lrweb
from lrweb.data.examples.catalogue import EXAMPLES

TITANIC = "target=Survived&feature=Class&feature=Sex&feature=Age&feature=Fare"
LINKS = {
    "plain": ("stroke", "target=Stroke"),
    "curves": ("titanic", f"{TITANIC}&shape.Age=spline4&shape.Fare=log&missing=fill"),
    "interactions": (
        "titanic",
        f"{TITANIC}&shape.Age=spline3&interaction=Sex:Age&interaction=Class:Sex",
    ),
    "prepared": (
        "credit",
        "target=Status&column.burden=Amount / Price&cut.Age=30,50&pool.Home=100"
        "&missing=indicator&shape.Seniority=poly2",
    ),
    "blanks": ("credit", "target=Status&shape.Income=spline3"),
    "lasso": ("churn", "target=Churn&l1_ratio=1&lambda=0.01"),
    "offset": ("biopsies", "target=Diagnosis&feature=Texture&column.size=Radius / 2&offset=size"),
    "imputed": ("titanic", f"{TITANIC}&missing=impute&imputations=3"),
    "shrunk": ("stroke", "target=Stroke&shrink=true&resamples=20"),
    "ordinal": (
        "voters",
        "target=Party&multiclass=ordinal&order=Democrat&order=Independent&order=Republican&shape.Age=spline3",
    ),
    "softmax": ("voters", "target=Party&multiclass=softmax&shape.Age=spline3"),
    "ovr": ("voters", "target=Party&multiclass=ovr"),
    "two numbers": ("biopsies", "target=Diagnosis&feature=Radius&feature=Texture&degree=2"),
}
WITH_SCALES = [name for name in LINKS if name not in ("softmax", "ovr", "two numbers")]


@functools.cache
def fitted(name):
    example, link = LINKS[name]
    settings = lrweb.Settings.from_link(link)
    return lrweb.fit(lrweb.read_table(EXAMPLES[example].content(), settings), settings)


def frame(name):
    return pd.read_csv(io.BytesIO(EXAMPLES[LINKS[name][0]].content()))


@functools.cache
def predicted(name):
    return lrweb.predict(fitted(name), EXAMPLES[LINKS[name][0]].content(), reasons=True)
