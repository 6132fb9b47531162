"""Cross entropy that keeps every digit, and separability with a proof either way."""

from ._geometry.hyperplane import Hyperplane
from ._geometry.many_classes import multiclass_separability
from ._geometry.margin import max_margin
from ._geometry.perceptron import perceptron
from ._geometry.results import (
    MaxMargin,
    MulticlassSeparability,
    MulticlassWitness,
    PerceptronRun,
    Separability,
    Witness,
)
from ._geometry.separability import separability
from ._information.binning import bin_probabilities, shared_edges
from ._information.calibration import Calibration, calibration
from ._information.comparison import LossComparison, compare_losses
from ._information.entropy import (
    cross_entropy,
    entropy,
    gaussian_cross_entropy,
    kl_divergence,
)
from ._information.log_loss import binary_cross_entropy, categorical_cross_entropy
from ._information.logit_loss import (
    sigmoid_cross_entropy,
    sigmoid_cross_entropy_grad,
    softmax_cross_entropy,
    softmax_cross_entropy_grad,
)
from ._information.softmax import log_softmax, softmax
from ._information.softmax_divergence import softmax_kl_divergence
from ._information.temperature import fit_temperature
from ._inputs.rows import as_arrays
from ._logistic.diagnosis import diagnose_separation
from ._logistic.fit import fit_logistic, likelihood_ratio_test
from ._logistic.results import LikelihoodRatioTest, LogisticFit, Separation

__all__ = [
    "Calibration",
    "Hyperplane",
    "LikelihoodRatioTest",
    "LogisticFit",
    "LossComparison",
    "MaxMargin",
    "MulticlassSeparability",
    "MulticlassWitness",
    "PerceptronRun",
    "Separability",
    "Separation",
    "Witness",
    "as_arrays",
    "bin_probabilities",
    "binary_cross_entropy",
    "calibration",
    "categorical_cross_entropy",
    "compare_losses",
    "cross_entropy",
    "diagnose_separation",
    "entropy",
    "fit_logistic",
    "fit_temperature",
    "gaussian_cross_entropy",
    "kl_divergence",
    "likelihood_ratio_test",
    "log_softmax",
    "max_margin",
    "multiclass_separability",
    "perceptron",
    "separability",
    "shared_edges",
    "sigmoid_cross_entropy",
    "sigmoid_cross_entropy_grad",
    "softmax",
    "softmax_cross_entropy",
    "softmax_cross_entropy_grad",
    "softmax_kl_divergence",
]
