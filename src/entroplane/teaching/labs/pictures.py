"""A picture made of text, which needs no library for plotting."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ._parts import Array

COLUMNS, ROWS = 35, 17  # About square, and narrow enough for a phone.


def text_map(score: Callable[[Array], ArrayLike], X: ArrayLike, y: ArrayLike) -> str:
    """Draw points in the plane, over the region where a classifier says yes.

    Parameters
    ----------
    score
        Takes a table of points, and gives a score for each. Dots mark where it is
        positive.
    X
        The samples, with two columns.
    y
        Their labels. A sample is ``A`` if its label is positive, and ``o`` if not.
    """
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or X.shape[1] != 2:
        raise ValueError(f"X must have two columns, but its shape is {X.shape}")
    centre = (X.min(axis=0) + X.max(axis=0)) / 2
    reach = 1.15 * np.abs(X - centre).max() or 1.0
    across = centre[0] + np.linspace(-reach, reach, COLUMNS)
    down = centre[1] + np.linspace(reach, -reach, ROWS)
    places = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
    marks = np.where(np.reshape(score(places), (ROWS, COLUMNS)) > 0, ".", " ")
    for (x1, x2), label in zip(X, np.ravel(y), strict=True):
        place = np.abs(down - x2).argmin(), np.abs(across - x1).argmin()
        marks[place] = "A" if label > 0 else "o"
    edge = f"+{'-' * COLUMNS}+"
    return "\n".join([edge, *(f"|{''.join(row)}|" for row in marks), edge])
