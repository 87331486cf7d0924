"""A fit with its validation: what `lrweb fit --json` prints and Download results saves."""

import json
from dataclasses import replace

from lrweb.analysis.inference.result import Result
from lrweb.analysis.validation.validate import Validation
from lrweb.settings.classify import Settings

AFTER_THE_FIT = ("threshold", "cost_fp", "cost_fn", "sensitivity", "exposure", "subgroup")


def as_decided(result: Result, settings: Settings) -> Result:
    """The same fit, under the threshold and the costs that have been set since."""
    decided = result.study.settings.replace(**{k: getattr(settings, k) for k in AFTER_THE_FIT})
    return replace(result, study=replace(result.study, settings=decided))


def results_json(result: Result, validation: Validation, **more: object) -> str:
    results = Result.to_dict(result)  # Without the risks that Python's own result adds.
    key = "test_file" if validation.test else "cross_validation"
    results[key] = validation.to_dict(result.study.settings.threshold)
    results["bootstrap"] = validation.bootstrap and validation.bootstrap.to_dict()
    results["notices"] = [each.to_dict() for each in (*result.notices, *validation.notices)]
    return as_json(results | more)


def scores_json(validation: Validation, threshold: float) -> str:
    """What `lrweb validate --json` prints."""
    notices = [each.to_dict() for each in validation.notices]
    return as_json({**(validation.to_dict(threshold) or {}), "notices": notices})


def as_json(results: object) -> str:
    return json.dumps(results, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
