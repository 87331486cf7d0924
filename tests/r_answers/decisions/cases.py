"""Each example fitted on its odd rows and scored on its even ones, natively or in the browser."""

import json
from pathlib import Path

from tests.reference_cases import assert_close

CASES = json.loads(Path(__file__).with_name("answers.json").read_text(encoding="utf-8"))
del CASES["made_with"]
_GIVEN = ("target", "positive", "features", "fewer", "threshold", "thresholds")


def judged(name, case):
    from dataclasses import replace

    import numpy as np

    import lrweb
    from lrweb.analysis.validation.paired import paired_aucs
    from lrweb.core.inference.calibration import calibration_line
    from lrweb.core.work import finish
    from lrweb.data.examples.catalogue import EXAMPLES

    header, *lines = EXAMPLES[name].content().decode().splitlines()
    lines = [f"{line},{n // 180},{n % 180 // 20},{1 + n % 7}" for n, line in enumerate(lines, 1)]
    train, test = ("\n".join([f"{header},stratum,unit,w", *lines[at::2]]).encode() for at in (0, 1))
    outcome = lrweb.Settings(target=case["target"], positive=case["positive"])
    current, pinned = (
        lrweb.fit(lrweb.read_table(train), outcome.replace(feature=case[each]))
        for each in ("features", "fewer")
    )
    validation = lrweb.validate(current, test)
    ranking, rows = validation.ranking, validation.pooled
    delong = finish(paired_aucs(pinned, current, validation.test_file)).test
    # The same model, as if its study had been a survey.
    design = {"survey_weights": "w", "survey_strata": "stratum", "cluster": "unit"}
    survey = lrweb.fit(current.study.source, current.study.settings.replace(**design))
    sampled = lrweb.validate(replace(current, study=survey.study), test)

    def rates(threshold):
        return [ranking.confusion(threshold).recall, ranking.confusion(threshold).specificity]

    return {
        "scores": validation.to_dict(case["threshold"]),
        "sampled": sampled.to_dict(case["threshold"]),
        "line": calibration_line(rows),
        "curve_ends": np.array(validation.calibration[0].curve).T[[0, -1]].tolist(),
        "youden": rates(ranking.youden_threshold()),
        "sensitivity_90": rates(ranking.threshold_for_sensitivity(0.9)),
        "net_benefit": ranking.net_benefit(np.array(case["thresholds"]))[0].tolist(),
        "delong": {
            "aucs": [delong.first, delong.second],
            "interval": delong.difference.interval,
            "p_value": delong.p_value,
        },
    }


def check(found, case):
    """The results hold more than R was asked for."""

    def asked(ours, theirs):
        return {k: asked(ours[k], theirs[k]) for k in theirs} if type(theirs) is dict else ours

    expected = {key: each for key, each in case.items() if key not in _GIVEN}
    assert_close(asked(found, expected), expected, 1e-6)
