"""Labels that say which rows belong together."""

from typing import Any

import numpy as np

from .arrays import Indices, as_array, one_per_sample
from .errors import require


def as_groups(groups: Any, samples: tuple[int, ...]) -> Indices:
    """Each sample's group, numbered from 0. Without groups, each is its own."""
    if groups is None:
        return np.arange(np.prod(samples, dtype=np.intp))
    labels = one_per_sample(
        "groups",
        as_array("groups", groups),
        samples,
        f"the rows have shape {samples}",
        "give each row one label, such as its patient or its document",
    )
    require(labels == labels, "groups", labels, "give every row a group")
    numbers: dict[Any, int] = {}
    found = [numbers.setdefault(x, len(numbers)) for x in labels.ravel().tolist()]
    return np.array(found, np.intp)
