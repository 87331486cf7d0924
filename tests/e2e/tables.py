"""A table whose words occur nowhere else, so that a test can look for traces of it."""

import numpy as np

SECRETS = ["zq_relapse", "zq_dose", "zq_ward", "zq_north", "zq_south"]

# Drops or pastes a table on the page.
GIVE = """([kind, text]) => {
  const data = new DataTransfer();
  if (kind === "drop") data.items.add(new File([text], "dropped.csv"));
  else data.setData("text/plain", text);
  const event = kind === "drop"
    ? new DragEvent("drop", { dataTransfer: data, bubbles: true, cancelable: true })
    : new ClipboardEvent("paste", { clipboardData: data, bubbles: true });
  document.body.dispatchEvent(event);
  return document.documentElement.dataset.state;
}"""


def patients(rows=200):
    random = np.random.RandomState(0)
    dose = random.normal(size=rows).round(3)
    ward = random.choice(["zq_north", "zq_south"], rows)
    relapse = random.uniform(size=rows) < 1 / (1 + np.exp(-dose))
    lines = (f"{d},{w},{int(r)}" for d, w, r in zip(dose, ward, relapse, strict=True))
    return "\n".join(["zq_dose,zq_ward,zq_relapse", *lines])
