"""What the package tells its caller: results that print as words, and its progress."""

import logging
import time
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._pickles import Public, upgraded

T = TypeVar("T")

# Work reports its progress this often, and not before it has run so long.
_SECONDS = 2.0


class Result(metaclass=Public):
    """A result whose arrays are still read-only after a copy or a pickle.

    Old pickles must keep loading, so a field that is added needs a default.
    """

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in upgraded(state).items():
            is_array = isinstance(value, np.ndarray)
            vars(self)[name] = frozen(value, None) if is_array else value


def frozen(values: ArrayLike, dtype: DTypeLike | None = np.float64) -> NDArray:
    """A read-only copy. Integers get NumPy's default type, which prints no dtype."""
    array = np.array(values, dtype=dtype)
    if array.dtype.kind in "iu":  # np.array would keep another type of the same size.
        array = array.astype(int)
    array.flags.writeable = False
    return array


def count(number: int, noun: str) -> str:
    """Write "1 row" or "2 rows"."""
    plural = "es" if noun.endswith("s") else "s"
    return f"{number} {noun}{'' if number == 1 else plural}"


def listing(items: Iterable[Any], limit: int = 8) -> str:
    """Join items with commas, and cut a long list short."""
    words = list(map(str, items))
    more = f" and {len(words) - limit} more" if len(words) > limit else ""
    return ", ".join(words[:limit]) + more


def column_titles(names: tuple[str, ...] | None, features: int) -> list[str]:
    """What to call the columns in a message."""
    return list(names or (f"x[{j}]" for j in range(features)))


def rounding_note(decided: bool) -> str:
    """A line to print after a verdict that the stored values alone would not give."""
    if not decided:
        return ""
    return (
        "\nfloat32 rounding decided this. To take the stored values as exact, "
        "pass X.astype(float)."
    )


def logged(what: str, items: Collection[T]) -> Iterator[T]:
    """Yield the items, and now and then log how many are done, at the level INFO."""
    last = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - last >= _SECONDS:
            logging.getLogger("entroplane").info("%s: %d of %d", what, done, len(items))
            last = time.monotonic()
        yield item
