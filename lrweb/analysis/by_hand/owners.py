"""Which input's scale shows each effect. An interaction goes to one of its inputs, which then has a
scale for each level of the other.
"""

import math

from lrweb.analysis.contributions import Columns
from lrweb.analysis.saved.model import SavedModel
from lrweb.core.families.base import Family
from lrweb.data.features.terms import Category, Number
from lrweb.notices import Message, Refusal

MOST_SCALES, MOST_LEVELS = 60, 200

Level = str | float


def has_one_score(family: Family) -> bool:
    """Whether every probability follows from one sum."""
    return family.has_probabilities and not family.per_class


def usable_owners(model: SavedModel) -> dict[str, list[Columns]]:
    """The owners of the effects, unless no person could use their scales."""
    pipeline, curves = model.pipeline, curves_of_a_column(model)
    if not has_one_score(pipeline.family):
        raise Refusal(Message("scales.several_scores"))
    numbers = (x for x in pipeline.features.inputs if isinstance(x, Number) and not x.has_range)
    ranged = {x.name for x in pipeline.features.inputs if isinstance(x, Number) and x.has_range}
    wanted = dict.fromkeys(curves.get(each.name, each.name) for each in numbers)
    if unknown := [name for name in wanted if name not in ranged]:
        raise Refusal(Message("scales.no_range", columns=unknown))
    owned = _owners(model)
    sizes = {x: math.prod(len(levels_of(model, y)) for y in conditions(x, owned[x])) for x in owned}
    if (count := sum(sizes.values()) + len(pipeline.blank_shifts)) > MOST_SCALES:
        raise Refusal(Message("scales.too_many", n=count, most=MOST_SCALES))
    if (count := sum(sizes[x] * len(levels_of(model, x)) for x in owned)) > MOST_LEVELS:
        raise Refusal(Message("scales.too_many_levels", n=count, most=MOST_LEVELS))
    return owned


def curves_of_a_column(model: SavedModel) -> dict[str, str]:
    """A typed-in model's terms such as `age^2`, each with the column on whose scale it belongs."""
    inputs, found = model.pipeline.features.by_name, {}
    for each in inputs.values() if model.pipeline.is_typed else ():
        trees = [tree for _, tree in model.preparation.needed_for([each.name]).steps]
        source, *more = model.preparation.sources([each.name])
        if not isinstance(each, Number) or each.has_range or not trees or more:
            continue
        kinds = {model.readings[source].kind, *(tree.kind for tree in trees)}
        # A count of blanks would be 0 all along the scale.
        counted = (x.args[0].op for tree in trees for x in tree.walk() if x.op == "count")
        if kinds == {"number"} and "is_blank" not in counted:
            found[each.name] = source
    return found


def levels_of(model: SavedModel, name: str) -> tuple[Level, ...]:
    """Empty for a number with more than two values."""
    each = model.pipeline.features.needed[name]
    if isinstance(each, Category):
        return each.levels
    few = model.spacings.get(name) == each.high - each.low or not each.varies
    return tuple(dict.fromkeys((each.low, each.high))) if few else ()


def conditions(name: str, effects: list[Columns]) -> list[str]:
    return list(dict.fromkeys(other for effect in effects for other in effect if other != name))


def on_scales(effect: Columns, curves: dict[str, str]) -> Columns:
    return tuple(dict.fromkeys(curves.get(name, name) for name in effect))


def _owners(model: SavedModel) -> dict[str, list[Columns]]:
    """By input, the effects that its scales show."""
    features, coef = model.pipeline.features, model.pipeline.coefficients[0]
    active = (effect for effect, at in features.effects.items() if coef[at].any())
    curves = curves_of_a_column(model)
    effects = list(dict.fromkeys(on_scales(effect, curves) for effect in active))
    if features.offset:
        effects.append((features.offset.name,))
    owned: dict[str, list[Columns]] = {}
    for effect in (each for each in effects if len(each) > 1):
        sizes = {name: len(levels_of(model, name)) or math.inf for name in effect}
        if len(smooth := [name for name in sizes if math.isinf(sizes[name])]) > 1:
            raise Refusal(Message("scales.two_numbers", columns=smooth))
        owned.setdefault(max(sizes, key=sizes.__getitem__), []).append(effect)
    for (name,) in (each for each in effects if len(each) == 1):
        # Apart from its interaction, a main effect is that at 0, which may be far from any case.
        hosts = (owner for owner in owned if name in conditions(owner, owned[owner]))
        owned.setdefault(name if name in owned else next(hosts, name), []).append((name,))
    return owned
