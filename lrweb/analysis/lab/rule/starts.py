"""Well-known optimisers as rules, to start from. A line fits the box on a phone."""

from lrweb.settings.lab_optimizers import USUAL_RULE

STARTS = {
    "gd": "w = w - rate * g",
    "momentum": USUAL_RULE,
    "nesterov": """\
ahead = w - rate * 0.9 * m
m = 0.9 * m + gradient(ahead)
w = w - rate * m""",
    "adagrad": """\
v = v + g**2
size = sqrt(v) + 1e-8
w = w - rate * g / size""",
    "rmsprop": """\
v = 0.9 * v + 0.1 * g**2
size = sqrt(v) + 1e-8
w = w - rate * g / size""",
    "adam": """\
m = 0.9 * m + 0.1 * g
v = 0.999 * v + 0.001 * g**2
mean = m / (1 - 0.9**t)
square = v / (1 - 0.999**t)
size = sqrt(square) + 1e-8
w = w - rate * mean / size""",
    "newton": """\
move = -solve(H, g)
w = search(w, move)""",
}
