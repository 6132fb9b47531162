"""How often `compare_losses` and `calibration` find something, rightly or not."""

import numpy as np

import entroplane as ep
from tests.benchmarks.harness import write_table
from tests.information import worlds


def wins(case, world, trials=4000):
    rng, ours, plain = np.random.default_rng(0), [], []
    for _ in range(trials):
        data = world(rng)
        ours.append(ep.compare_losses(**data).winner)
        gain = data["old"] - data["new"]
        plain.append(abs(gain.mean()) > 2 * gain.std(ddof=1) / np.sqrt(gain.size))
    return {
        "Case": case,
        "Old wins": f"{ours.count('old') / trials:.1%}",
        "New wins": f"{ours.count('new') / trials:.1%}",
        "Either wins by two standard errors": f"{np.mean(plain):.1%}",
    }


def alarms(truth, case, world, trials=500):
    rng = np.random.default_rng(0)
    results = [ep.calibration(**world(rng)) for _ in range(trials)]
    share = np.mean([result.error > result.chance for result in results])
    return {"Model": truth, "Case": case, "Alarms": f"{share:.1%}"}


def run():
    equal = worlds.EQUAL_MODELS | worlds.SKEWED_GAINS
    write_table("equal-models", [wins(*case) for case in equal.items()])
    write_table("better-models", [wins(*case) for case in worlds.BETTER_MODELS.items()])
    rows = [alarms("calibrated", *case) for case in worlds.CALIBRATED.items()]
    rows += [alarms("not calibrated", *case) for case in worlds.MISCALIBRATED.items()]
    write_table("calibration-alarms", rows)
