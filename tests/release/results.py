"""One result of each kind.

To record a release's pickles, run this file with that release installed:
``python tests/release/results.py tests/release/version-3.pickle``.
"""

import pickle
import sys
from pathlib import Path

import pandas as pd

import entroplane as ep

X = pd.DataFrame({"a": [0.0, 1, 2, 3, 4, 5], "b": [1.0, 0, 1, 0, 0, 1]})
APART, MIXED = list("nnnyyy"), list("nynnyy")


def results():
    walked = ep.perceptron(X, APART)
    assert len(walked.path)  # A path that has been read is stored too.
    return {
        "plane": ep.Hyperplane([1, 2], 3, names=["a", "b"]),
        "yes": ep.separability(X, APART),
        "no": ep.separability(X, MIXED),
        "witness": ep.separability(X, MIXED).witness,
        "run": ep.perceptron(X, APART),
        "walked": walked,
        "margin": ep.max_margin(X, APART),
        "diagnosis": ep.diagnose_separation(X, APART),
        "fit": ep.fit_logistic(X, MIXED),
        "many": ep.multiclass_separability(X, list("aabbcc")),
        "many, no": ep.multiclass_separability(X.a, list("abacab")),
        "contests": ep.multiclass_separability(X.a, list("abacab")).witness,
        "table": ep.fit_logistic(X, MIXED, confidence=0.9),
        "Firth": ep.fit_logistic(X, APART, firth=True, confidence=0.95),
        "through zero": ep.fit_logistic(X, MIXED, fit_intercept=False, confidence=0.9),
        "shifted": ep.fit_logistic(X, MIXED, offset=X.a**2 / 9),
        "test": ep.likelihood_ratio_test(X, MIXED, ["a", "b"]),
        "three classes": ep.diagnose_separation(X, list("aabbcc")),
        "no intercept": ep.diagnose_separation(X, APART, fit_intercept=False),
        "comparison": ep.compare_losses(X.a + 1, X.b),
        "calibration": ep.calibration(MIXED, X.a / 5, classes=["n", "y"]),
    }


if __name__ == "__main__":
    stored = {name: (result, repr(result)) for name, result in results().items()}
    Path(sys.argv[1]).write_bytes(pickle.dumps(stored, protocol=4))
