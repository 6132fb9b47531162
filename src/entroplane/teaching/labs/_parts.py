"""What the labs' checks share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..checking import Case

Array = NDArray[Any]
Given = dict[str, Any]  # Arguments that several cases share.


def case(note: str = "", **arguments: Any) -> Case:
    """A case whose lists become arrays."""
    arrays = {k: np.array(v) for k, v in arguments.items() if isinstance(v, list)}
    return Case(arguments | arrays, note)


def sigmoid(z: Array) -> Array:
    return np.exp(-np.logaddexp(0, -z))


def logistic_loss(z: Array, y: Array) -> float:
    return np.logaddexp(0, np.where(y == 1, -z, z)).mean()
