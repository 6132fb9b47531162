"""The package's way in, for code that goes on to use NumPy itself."""

from numpy.typing import ArrayLike, NDArray

from .alignment import check_same_rows
from .arrays import as_array
from .errors import require


def as_arrays(**given: ArrayLike) -> tuple[NDArray, ...]:
    """Turn lists, tables and tensors that describe the same rows into NumPy arrays.

    Unlike ``np.asarray``, it reads tensors that need a gradient or are bfloat16. It
    refuses missing entries, unequal lengths, and pandas indexes that are out of step.
    The other functions do this themselves, so it is only for your own NumPy code.

    Parameters
    ----------
    **given : array_like
        Numbers or labels, with one entry or row for each sample. The names appear in
        the errors.

    Returns
    -------
    tuple of ndarray
        One for each argument, in order. It may share the argument's memory.

    Examples
    --------
    >>> from entroplane import as_arrays
    >>> as_arrays(y=["no", "yes"], p=(0.2, 0.9))[1]
    array([0.2, 0.9])
    """
    arrays = {name: as_array(name, value) for name, value in given.items()}
    for name, array in arrays.items():
        if not (array.ndim and array.size):
            raise ValueError(f"{name} has shape {array.shape}: pass one or more rows")
        require(array == array, name, array, "drop or fill in the missing values")
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(a)}" for name, a in arrays.items())
        raise ValueError(f"the numbers of rows differ ({lengths}): pass the same rows")
    check_same_rows(**given)
    return tuple(arrays.values())
