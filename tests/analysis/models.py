"""Small tables and fits that the tests of the analysis share."""

import numpy as np

from lrweb.analysis.inference.fit import fitting
from lrweb.analysis.study.plan import plan_study
from lrweb.core.work import finish
from lrweb.data.io.reading import table_from_columns
from lrweb.settings.classify import Settings


def patients(rows=300, seed=0):
    """Made-up columns of each kind, with a binary outcome `y` and a three-class one, `grade`."""
    random = np.random.RandomState(seed)
    age = random.normal(50, 12, rows).round(1)
    dose = random.lognormal(1, 0.6, rows).round(2)
    smoker = random.binomial(1, 0.4, rows)
    site = random.choice(["east", "north", "west"], rows, p=[0.25, 0.5, 0.25])
    score = 0.05 * (age - 50) - 0.1 * dose + 0.9 * smoker + 0.7 * (site == "west")
    y = (score + random.logistic(size=rows) > 0.3).astype(int)
    grade = np.array(["a", "b", "c"])[np.digitize(score + random.logistic(size=rows), [0, 1.4])]
    return {"age": age, "dose": dose, "smoker": smoker, "site": site, "y": y, "grade": grade}


MAIN = "target=y&feature=age&feature=dose&feature=smoker&feature=site"
GRADES = MAIN.replace("target=y", "target=grade")


def fit(table, settings=None):
    return finish(fitting(table, settings or Settings()))


def fitted(columns, link="target=y"):
    return fit(table_from_columns(columns), Settings.from_link(link))


def planned(columns, link="target=y"):
    return finish(plan_study(table_from_columns(columns), Settings.from_link(link)))


def notice(result, code):
    """The one notice with this code."""
    (found,) = [each for each in result.notices if each.code == code]
    return found


def codes(result):
    return {each.code for each in result.notices}


def with_remedy(settings, remedy):
    return settings.replace(**settings.changes_in(remedy.link))


def blanked(values, rows):
    cells = np.asarray(values).astype(object)
    cells[rows] = None
    return cells.tolist()
