# What type checkers see. A loss is a float, unless reduction is "none".

from typing import Literal, overload

from numpy.typing import ArrayLike, NDArray

from ._geometry.hyperplane import Hyperplane as Hyperplane
from ._geometry.many_classes import multiclass_separability as multiclass_separability
from ._geometry.margin import max_margin as max_margin
from ._geometry.perceptron import perceptron as perceptron
from ._geometry.results import MaxMargin as MaxMargin
from ._geometry.results import MulticlassSeparability as MulticlassSeparability
from ._geometry.results import MulticlassWitness as MulticlassWitness
from ._geometry.results import PerceptronRun as PerceptronRun
from ._geometry.results import Separability as Separability
from ._geometry.results import Witness as Witness
from ._geometry.separability import separability as separability
from ._information.binning import bin_probabilities as bin_probabilities
from ._information.binning import shared_edges as shared_edges
from ._information.calibration import Calibration as Calibration
from ._information.calibration import calibration as calibration
from ._information.comparison import LossComparison as LossComparison
from ._information.comparison import compare_losses as compare_losses
from ._information.entropy import cross_entropy as cross_entropy
from ._information.entropy import entropy as entropy
from ._information.entropy import gaussian_cross_entropy as gaussian_cross_entropy
from ._information.entropy import kl_divergence as kl_divergence
from ._information.logit_loss import (
    sigmoid_cross_entropy_grad as sigmoid_cross_entropy_grad,
)
from ._information.logit_loss import (
    softmax_cross_entropy_grad as softmax_cross_entropy_grad,
)
from ._information.softmax import log_softmax as log_softmax
from ._information.softmax import softmax as softmax
from ._information.softmax_divergence import (
    softmax_kl_divergence as softmax_kl_divergence,
)
from ._information.temperature import fit_temperature as fit_temperature
from ._inputs.rows import as_arrays as as_arrays
from ._logistic.diagnosis import diagnose_separation as diagnose_separation
from ._logistic.fit import fit_logistic as fit_logistic
from ._logistic.fit import likelihood_ratio_test as likelihood_ratio_test
from ._logistic.results import LikelihoodRatioTest as LikelihoodRatioTest
from ._logistic.results import LogisticFit as LogisticFit
from ._logistic.results import Separation as Separation

@overload
def binary_cross_entropy(
    y: ArrayLike,
    p: ArrayLike,
    *,
    weights: ArrayLike | None = ...,
    clip: float = ...,
    reduction: Literal["mean", "sum"] = ...,
) -> float: ...
@overload
def binary_cross_entropy(
    y: ArrayLike,
    p: ArrayLike,
    *,
    weights: ArrayLike | None = ...,
    clip: float = ...,
    reduction: Literal["none"],
) -> NDArray: ...
@overload
def categorical_cross_entropy(
    y: ArrayLike,
    p: ArrayLike,
    *,
    classes: ArrayLike | None = ...,
    weights: ArrayLike | None = ...,
    clip: float = ...,
    reduction: Literal["mean", "sum"] = ...,
) -> float: ...
@overload
def categorical_cross_entropy(
    y: ArrayLike,
    p: ArrayLike,
    *,
    classes: ArrayLike | None = ...,
    weights: ArrayLike | None = ...,
    clip: float = ...,
    reduction: Literal["none"],
) -> NDArray: ...
@overload
def sigmoid_cross_entropy(
    y: ArrayLike,
    logits: ArrayLike,
    *,
    weights: ArrayLike | None = ...,
    reduction: Literal["mean", "sum"] = ...,
) -> float: ...
@overload
def sigmoid_cross_entropy(
    y: ArrayLike,
    logits: ArrayLike,
    *,
    weights: ArrayLike | None = ...,
    reduction: Literal["none"],
) -> NDArray: ...
@overload
def softmax_cross_entropy(
    y: ArrayLike,
    logits: ArrayLike,
    *,
    classes: ArrayLike | None = ...,
    weights: ArrayLike | None = ...,
    ignore: object = ...,
    reduction: Literal["mean", "sum"] = ...,
) -> float: ...
@overload
def softmax_cross_entropy(
    y: ArrayLike,
    logits: ArrayLike,
    *,
    classes: ArrayLike | None = ...,
    weights: ArrayLike | None = ...,
    ignore: object = ...,
    reduction: Literal["none"],
) -> NDArray: ...
