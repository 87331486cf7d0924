"""A table whose words occur nowhere else, so that a test can look for traces of it."""

import numpy as np

SECRETS = ["zq_relapse", "zq_dose", "zq_ward", "zq_north", "zq_south"]


def patients(rows=200):
    random = np.random.RandomState(0)
    dose = random.normal(size=rows).round(3)
    ward = random.choice(["zq_north", "zq_south"], rows)
    relapse = random.uniform(size=rows) < 1 / (1 + np.exp(-dose))
    lines = (f"{d},{w},{int(r)}" for d, w, r in zip(dose, ward, relapse, strict=True))
    return "\n".join(["zq_dose,zq_ward,zq_relapse", *lines])
