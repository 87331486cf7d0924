"""Spares Bokeh's models work that gives the same answer every time.

Left alone, Bokeh copies and validates a default each time it is read, and reads them all to make,
send or search a model. That is over a third of the time to build a view.
"""

from collections.abc import Callable
from typing import Any

from bokeh.core.has_props import HasProps
from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.core.serialization import Serializer
from bokeh.document.models import DocumentModelManager
from bokeh.model import Model, util


class ModelIndex(DocumentModelManager):
    """Searches its document for models once a patch, and not whenever one is added or removed."""

    _outdated = False

    def recompute(self) -> None:
        self._outdated = True

    def catch_up(self) -> None:
        if self._outdated:
            self._outdated = False
            super().recompute()

    def is_in_page(self, model: object) -> bool:
        return isinstance(model, Model) and model.id in self and model not in self._new_models


class PatchSerializer(Serializer):
    """Asks which models the page has, since listing them adds a sixth to a turn of the Lab."""

    def __init__(self, index: ModelIndex) -> None:
        super().__init__()
        self._index = index

    def get_ref(self, obj: Any) -> Any:
        return obj.ref if self._index.is_in_page(obj) else super().get_ref(obj)


def adapt_models(patch: Callable[[Any, str, Any], None]) -> None:
    _judge_defaults_once(patch)
    _read_only_own_values(patch)


def _judge_defaults_once(patch: Callable[[Any, str, Any], None]) -> None:
    """An unstable default, such as a list, is one of which each model needs its own."""
    judge, verdicts = PropertyDescriptor.has_unstable_default, dict[object, bool]()

    def has_unstable_default(self: Any, model: HasProps) -> bool:
        key = type(model), self.name
        if key not in verdicts:
            verdicts[key] = judge(self, model)
        return verdicts[key]

    patch(PropertyDescriptor, "has_unstable_default", has_unstable_default)


def _read_only_own_values(patch: Callable[[Any, str, Any], None]) -> None:
    """A stable default holds no model and is never sent. lrweb uses no themes."""
    query, visit = HasProps.query_properties_with_values, util.visit_immediate_value_references

    def own_values(model: HasProps) -> dict[str, Any]:
        return model._unstable_default_values | model._property_values

    def query_own(self: HasProps, wanted: Callable[[Any], bool], **options: bool) -> Any:
        if options.get("include_defaults", True):
            return query(self, wanted, **options)
        own = own_values(self)
        return query(self, lambda each: each.name in own and wanted(each), **options)

    def visit_own(value: Any, visitor: Callable[[Any], None]) -> None:
        if not isinstance(value, HasProps):
            visit(value, visitor)
            return
        own = own_values(value)
        for name in value.properties_with_refs():
            if child := own.get(name):
                util.visit_value_and_its_immediate_references(child, visitor)

    patch(HasProps, "query_properties_with_values", query_own)
    patch(util, "visit_immediate_value_references", visit_own)
