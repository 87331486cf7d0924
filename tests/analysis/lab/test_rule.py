"""An update rule that the visitor writes."""

import random
import time

import numpy as np
import pytest

from lrweb.analysis.lab.experiment import Experiment
from lrweb.analysis.lab.race import current, unsuitable
from lrweb.analysis.lab.rule.reading import FUNCTIONS, read_rule
from lrweb.analysis.lab.rule.starts import STARTS
from lrweb.analysis.lab.standing import standing
from lrweb.core.work import finish
from lrweb.expressions import ExpressionError
from lrweb.notices import Refusal
from lrweb.settings.lab import LabSettings

CURVED = [
    "",
    "lambda=0.3",
    "data=moons&degree=3",
    "data=rare&balance=weights",
    "data=three-classes",
    "data=three-classes&multiclass=ovr&lambda=0.01",
    "data=three-classes&loss=square",
    "loss=exponential&lambda=0.01",
]
UNCURVED = ["loss=hinge", "loss=sigmoid-square&data=three-classes"]
LONG_RULE = "b=g*g+g/t-g*t+g*g+g/t-g*t+g*g+g/t;" * 28 + "w=w-1e-9*g"


def experiment(rule, link="", rivals=()):
    settings = LabSettings.from_link(link)
    return Experiment(settings.replace(optimizer=["custom", *rivals], rule=rule))


def raced(rule, link="", rivals=()):
    return finish(current(experiment(rule, link, rivals)))


@pytest.mark.parametrize("name", ["gd", "momentum", "adam", "newton"])
def test_a_starting_rule_is_its_built_in_optimiser(name):
    for link in CURVED if name == "newton" else [*CURVED, *UNCURVED, "rate=0.07"]:
        ours, theirs = raced(STARTS[name], link, [name]).racers
        assert (ours.optimizer, theirs.optimizer) == ("custom", name)
        assert (ours.run.status, ours.run.rate) == (theirs.run.status, theirs.run.rate)
        assert np.array_equal(ours.run.passes, theirs.run.passes)
        np.testing.assert_allclose(ours.run.coef, theirs.run.coef, rtol=0, atol=1e-12)


def test_nesterov_adagrad_and_rmsprop_follow_their_published_updates():
    objective = raced(STARTS["gd"]).problem.objective
    nesterov = adagrad = rmsprop = velocity = total = mean = np.zeros(3)
    for _ in range(20):
        velocity = 0.9 * velocity - 0.1 * objective.value_and_gradient(nesterov + 0.9 * velocity)[1]
        nesterov = nesterov + velocity
        total = total + (g := objective.value_and_gradient(adagrad)[1]) ** 2
        adagrad = adagrad - 0.1 * g / (np.sqrt(total) + 1e-8)
        mean = 0.9 * mean + 0.1 * (g := objective.value_and_gradient(rmsprop)[1]) ** 2
        rmsprop = rmsprop - 0.1 * g / (np.sqrt(mean) + 1e-8)
    for name, weights in {"nesterov": nesterov, "adagrad": adagrad, "rmsprop": rmsprop}.items():
        reached = raced(STARTS[name], "start=0&rate=0.1&steps=20").weights
        np.testing.assert_allclose(reached, weights, rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    "rule",
    [
        "w -= rate * g  # downhill; no more",
        "\n# a remark\n w ← w − rate × g ;; ",
        "w <- w – rate * dot(I, g)",
        "w = w - rate * sign(g) * abs(g)",
        "w = w - rate * g * norm(g)**2 / dot(g, g) * sum(g**2) / sum(g * g)",
        "A = 2 * I - I; w = w - rate * solve(A, gradient(w)) / diag(A)",
        "n += 1; w = if_else(n == t and loss(w) > 0, w - rate * g, 0)",
    ],
)
def test_other_ways_to_write_gradient_descent(rule):
    ours, theirs = raced(rule, "rate=0.5&steps=10", ["gd"]).racers
    np.testing.assert_allclose(ours.run.coef, theirs.run.coef, atol=1e-10)


@pytest.mark.parametrize(
    ("rule", "place", "words"),
    [
        ("m = g\nw = w - lr * m", "lr", "Did you mean rate?"),
        ("W = 1; w = w - rat * g", "rat", "Did you mean rate?"),
        ("w = W - g", "W", "Did you mean w?"),
        ("w = w - q", "q", "Add a line that begins q ="),
        ("w = w - sqr(g)", "sqr(g)", "Did you mean sqrt?"),
        ("w = w - rate g", "rate g", "An operator is missing, such as"),
        ("w = w - rate(g)", "rate(g)", "An operator is missing, such as"),
        ("w = w - (g\nm = 1", "", "closing bracket"),
        ("w - g", "w - g", "Each line sets one name"),
        ("rate = 1; w = g", "rate", "is given"),
        ("m = g", "", "never move"),
        ("w = w - g / H", "g / H", "solve(H, g)"),
        ("w = w - solve(H + 1, g)", "H + 1", "0.1 * I"),
        ("w = solve(g, H)", "solve(g, H)", "solve(H, g)"),
        ("w = H", "w", "matrix"),
        ("w = min(g)", "min(g)", "min(g, 1)"),
        ("w = 'os'", "'os'", "A number is needed"),
        ("w = " + "+".join(5 * ["gradient(w)"]), "", "4 times"),
        ("w = " + 99 * "(", "(", "Split the line"),
        ("w = __import__(g)", "__import__(g)", "There is no function"),
    ],
)
def test_a_mistake_is_placed_and_explained(rule, place, words):
    with pytest.raises(ExpressionError) as caught:
        read_rule(rule)
    assert rule[slice(*caught.value.span)] == place
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("name", "link", "reason"),
    [
        ("gd", "lambda=0.1&l1_ratio=0.5", "l1_corner"),
        ("gd", "data=three-classes&lambda=0.1&nuclear=true", "nuclear_corners"),
        ("newton", "loss=hinge", "no_curvature"),
        ("newton", "loss=sigmoid-square", "not_convex"),
    ],
)
def test_a_rule_sits_out_where_it_would_be_wrong(name, link, reason):
    assert unsuitable(experiment(STARTS[name], link))["custom"].code == f"unsuitable.{reason}"
    assert raced(STARTS[name], link).racer.optimizer == "gd"


@pytest.mark.parametrize("rule", ["w = w - g / 0", "w = sqrt(-1)", "w = w * 1e31", "w = 9**9**9"])
def test_a_rule_that_leaves_the_numbers_has_diverged(rule):
    now = raced(rule, "data=separable&start=0,1,1")
    assert "division by zero" in str(standing(now, now.racer).advice)
    assert np.abs(now.racer.run.coef).max() < 1e30


@pytest.mark.parametrize(
    ("rule", "label"),
    [("w = -w", "oscillating"), ("w = w + rate * g", "going uphill"), ("w = 0", "standing still")],
)
def test_a_rule_that_gets_nowhere_is_told_why(rule, label):
    now = raced(rule, "steps=20")
    assert str(standing(now, now.racer).label) == label


def test_a_long_rule_or_a_dear_run_is_refused_at_once():
    assert "at most 1,000 characters" in LabSettings.read_link(f"rule={'w' * 1001}")[1][0]
    dear = experiment("w = w + 0 * solve(H, g)", "data=low-rank&size=2000&steps=5000")
    started = time.process_time()
    with pytest.raises(Refusal, match="Lower Steps to"):
        finish(current(dear))
    assert time.process_time() - started < 5


def test_the_limit_leaves_room_for_every_starting_rule_but_not_for_a_long_wait():
    for rule in STARTS.values():
        assert raced(rule, "data=low-rank").racer.optimizer == "custom"
    with pytest.raises(Refusal, match="Lower Steps to"):
        raced(LONG_RULE, "steps=500")


def random_rule(draw):
    def value(depth):
        if depth == 0 or draw.random() < 0.25:
            return draw.choice([*"wwgggtmvHI", "rate", "0", "-1", "0.5", "1e308", "1e-320"])
        if draw.random() < 0.4:
            name = draw.choice(list(FUNCTIONS))
            args = [value(depth - 1) for _ in FUNCTIONS[name].split(",")]
            return f"{name}({', '.join(args)})"
        op = draw.choice([*"+-*/<", "**", "==", "and", "or not"])
        return f"({value(depth - 1)} {op} {value(depth - 1)})"

    text = ";".join(f"{name} = {value(draw.randint(0, 3))}" for name in draw.sample("wmv", 3))
    if draw.random() < 0.3:
        at, odd = draw.randrange(len(text)), [*"\n\0\r`'\"#;.[]{}\\=²٣\ud800", "not", " in ", "<b>"]
        text = text[:at] + draw.choice(odd) + text[at + draw.randint(0, 2) :]
    return text


@pytest.mark.filterwarnings("error")
def test_any_text_is_refused_at_a_place_or_runs_to_a_finite_path():
    draw, ran = random.Random(0), 0
    links = ["", "data=three-classes", "loss=exponential", "data=separable&lambda=0.1"]
    problems = [experiment("", f"{link}&size=20&steps=4") for link in links]
    for _ in range(3000):
        text = random_rule(draw)
        try:
            read_rule(text)
        except ExpressionError as error:
            assert 0 <= error.span[0] <= error.span[1] <= len(text) and str(error), text
            continue
        run = finish(current(draw.choice(problems).then(rule=text))).racer.run
        assert all(np.isfinite(x).all() for x in (run.coef, run.losses, run.gradients)), text
        ran += 1
    assert ran > 300
