"""Check a reader's function by what it does, and say what went wrong.

Only NumPy is needed, so the same check runs on the page and in a notebook.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

Function = Callable[..., Any]


class Case(NamedTuple):
    """The arguments of one call, and what to say if only this call goes wrong."""

    arguments: dict[str, Any]
    note: str = ""


def agree(got: Any, expected: Any) -> bool:
    """Whether two results are the same numbers, however they are held."""
    if isinstance(expected, tuple):
        is_whole = isinstance(got, tuple | list) and len(got) == len(expected)
        return is_whole and all(map(agree, got, expected))
    if isinstance(expected, Exception) or expected is None:
        return type(got) is type(expected)
    try:
        numbers, wanted = (
            np.asarray(got, dtype=float),
            np.asarray(expected, dtype=float),
        )
    except (TypeError, ValueError):
        return False
    if got is None or numbers.shape != wanted.shape:
        return False
    return np.allclose(numbers, wanted, rtol=1e-6, atol=1e-12, equal_nan=True)


def compare(
    function: Function,
    reference: Function,
    cases: Sequence[Case],
    slips: Mapping[str, Function] | None = None,
) -> None:
    """Print "Correct", or raise an AssertionError that begins with "Not yet".

    Parameters
    ----------
    function
        The reader's function. It gets each case's arguments by position.
    reference
        A right one.
    cases
        The calls to try. Put ordinary ones first, since the first to fail is shown.
    slips
        For each known mistake, its message and a function that makes it.
    """
    slips = slips or {}
    for message, slip in slips.items():  # The check is itself checked.
        if message not in (_fault(slip, reference, cases, slips) or ""):
            raise ValueError(f"no case tells this slip from the others: {message}")
    if fault := _fault(function, reference, cases, slips):
        raise AssertionError(f"Not yet. {fault}")
    print("Correct.")


def _outcome(function: Function, case: Case) -> tuple[Any, list[str]]:
    """What a call returns or raises, and which of its arguments it changed."""
    given = copy.deepcopy(case.arguments)
    try:
        with np.errstate(all="ignore"):
            result = function(*given.values())
    except Exception as error:
        result = error
    arrays = [name for name in given if isinstance(given[name], np.ndarray)]
    return result, [n for n in arrays if not agree(given[n], case.arguments[n])]


def _fault(
    function: Function,
    reference: Function,
    cases: Sequence[Case],
    slips: Mapping[str, Function],
) -> str | None:
    results = [_outcome(function, case) for case in cases]
    for case, (got, changed) in zip(cases, results, strict=True):
        expected, _ = _outcome(reference, case)
        if agree(got, expected) and not changed:
            continue
        if agree(got, expected):
            why = f"Your function changes its argument {changed[0]}. Work on a copy."
        else:
            known = (
                message
                for message, slip in slips.items()
                if all(
                    agree(result, _outcome(slip, each)[0])
                    for each, (result, _) in zip(cases, results, strict=True)
                )
            )
            why = next(known, None) or _symptom(got, expected) or case.note
        lines = [why or "Your function gives another result."]
        lines += [_line(f"{name} =", value) for name, value in case.arguments.items()]
        return "\n".join([*lines, _line("expected:", expected), _line("yours:", got)])
    return None


def _symptom(got: Any, expected: Any) -> str | None:
    if isinstance(got, Exception):
        return "Your function stopped with an error."
    if got is None or got is Ellipsis:
        return "Your function returns nothing yet. Give its result with `return`."
    if isinstance(expected, tuple):
        if isinstance(got, tuple | list) and len(got) == len(expected):
            return next(filter(None, map(_symptom, got, expected)), None)
        return f"Return {len(expected)} things, with commas between them."
    shape, wanted = (np.array(each, dtype=object).shape for each in (got, expected))
    if shape != wanted:
        kind = f"have the shape {wanted}" if wanted else "be one number"
        return f"The result should {kind}, and yours has the shape {shape}."
    return None


def _line(label: str, value: Any) -> str:
    return f"{label} {_written(value)}".replace("\n", "\n " + " " * len(label))


def _written(value: Any) -> str:
    if isinstance(value, Exception):
        return f"{type(value).__name__}: {value}"
    if isinstance(value, tuple):
        return ", ".join(map(_written, value))
    if isinstance(value, float | np.floating):
        return f"{value:.7g}"
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=7, separator=", ", threshold=60)
    return getattr(value, "__name__", None) or str(value)
