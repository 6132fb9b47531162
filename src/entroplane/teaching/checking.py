"""Check a reader's function by what it does, and say what went wrong.

Only NumPy is needed, so the same check runs on the page and in a notebook.
"""

import copy
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

Function = Callable[..., Any]
MOST_LINES = 300_000  # That one call in a lab may run. Its cases are small.
A_LIST = "Later steps calculate with this result, so turn your list into an `np.array`."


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
    judge: Function | None = None,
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
        An ordinary case is one with no note.
    slips
        For each known mistake, its message and a function that makes it.
    judge
        For a task with many right answers. It gets a result that has the shape of the
        reference's, as arrays, and then the arguments. It returns what is wrong with
        that result, or None.
    """
    _announce(Step(reference, cases, slips or {}, judge).fault(function))


class Step(NamedTuple):
    """One function for a reader to write.

    The fields are those of `compare`. The `advice` is for a fault that no slip, note or
    judge explains.
    """

    reference: Function
    cases: Sequence[Case]
    slips: Mapping[str, Function]
    judge: Function | None = None
    advice: str = ""

    def fault(self, function: Function) -> str | None:
        """What is wrong with a function: a sentence, and then a call that shows it."""
        right = _outcomes(self.reference, self.cases)
        known = {why: _outcomes(slip, self.cases) for why, slip in self.slips.items()}
        for why, outcomes in known.items():  # The check is itself checked.
            if why not in (_explain(self, outcomes, right, known) or ""):
                raise ValueError(f"no case tells this slip from the others: {why}")
        return _explain(self, _outcomes(function, self.cases), right, known)


class Lab:
    """The checks of a lab's steps, in order. Call it as ``check(name, function)``.

    It gives a verdict as `compare` does. It also stops a function that never ends, and
    says when the fault lies in an earlier step's function, which this one has called.
    """

    def __init__(self, **steps: Step) -> None:
        self.steps = steps

    def __call__(self, name: str, function: Function) -> None:
        if not callable(function):
            _announce(f"`{name}` must be a function. Keep the line with `def`.")
        watched = _Watched(function)
        fault = self.steps[name].fault(watched)
        earlier = list(self.steps)[: list(self.steps).index(name)]
        for number, other in enumerate(earlier if fault else [], 1):
            used = watched.names.get(other)
            is_used = getattr(used, "__code__", None) in watched.called
            if not (used and is_used):
                continue
            cause = self.steps[other].fault(again := _Watched(used))
            if cause := cause or (A_LIST if again.gave_a_list else None):
                _announce(
                    f"This calls your `{other}`, so mend step {number} first, or use "
                    f"the book's answer to it. There the check says: {cause}"
                )
        _announce(fault, A_LIST if watched.gave_a_list else "")


class _Endless(BaseException):
    """Not an Exception, so that the reader's own `except` lets it through."""


class _Watched:
    """A reader's function, with a count of the lines that each call runs."""

    def __init__(self, function: Function) -> None:
        self.function, self.lines, self.gave_a_list = function, 0, False
        self.names: dict[str, Any] = getattr(function, "__globals__", {})
        self.called: set[CodeType] = set()

    def __call__(self, *arguments: Any) -> Any:
        if self.lines > MOST_LINES:  # One such wait is enough.
            raise _Endless
        before, self.lines = sys.gettrace(), 0
        sys.settrace(self.count)
        try:
            result = self.function(*arguments)
        except Exception as error:
            for frame, line in traceback.walk_tb(error.__traceback__):
                text = linecache.getline(frame.f_code.co_filename, line).strip()
                if frame.f_globals is self.names and text:
                    error.add_note(f"in the line: {text}")
            raise
        finally:
            sys.settrace(before)
        parts = result if isinstance(result, tuple) else [result]
        self.gave_a_list |= any(isinstance(part, list) for part in parts)
        return result

    def count(self, frame: FrameType, event: str, value: Any) -> Any:
        if frame.f_globals is not self.names:
            return None
        self.called.add(frame.f_code)
        self.lines += 1
        if self.lines > MOST_LINES:
            raise _Endless
        return self.count


class _Outcome(NamedTuple):
    result: Any  # What a call returned or raised.
    changed: list[str]  # The arguments that it changed.


def _announce(fault: str | None, remark: str = "") -> None:
    if fault:
        raise AssertionError(f"Not yet. {fault}")
    print(f"Correct. {remark}".strip())


def _outcomes(function: Function, cases: Sequence[Case]) -> list[_Outcome]:
    outcomes = []
    for case in cases:
        given = copy.deepcopy(case.arguments)
        try:
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                result = function(*given.values())
        except (Exception, _Endless) as error:
            result = error
        arrays = [name for name in given if isinstance(given[name], np.ndarray)]
        changed = [n for n in arrays if not agree(given[n], case.arguments[n])]
        outcomes.append(_Outcome(result, changed))
    return outcomes


def _explain(
    step: Step,
    outcomes: list[_Outcome],
    right: list[_Outcome],
    known: dict[str, list[_Outcome]],
) -> str | None:
    ordinary = [k for k, case in enumerate(step.cases) if not case.note]

    def slip(places: Sequence[int]) -> str | None:
        for why, theirs in known.items():
            if all(agree(outcomes[k].result, theirs[k].result) for k in places):
                return why
        return None

    for k, case in enumerate(step.cases):
        (got, changed), expected = outcomes[k], right[k].result
        symptom, judged = _symptom(got, expected), None
        if step.judge and not symptom and expected is not None:
            with np.errstate(all="ignore"):
                judged = step.judge(_as_arrays(got, expected), *case.arguments.values())
            is_right = judged is None
        else:
            is_right = agree(got, expected)
        if is_right and not changed:
            continue
        if is_right:
            why = f"Your function changes its argument `{changed[0]}`. Work on a copy."
        else:
            # A second mistake, seen only in a hard case, must not hide the first.
            partly = slip(ordinary) if k in ordinary and len(ordinary) > 1 else None
            why = slip(range(len(outcomes))) or partly or ""
        if not why:
            if symptom and got is None and k > 0:
                symptom = "Your function returns `None` for this call."
            is_plain = judged or got is None or isinstance(got, NameError)
            advice = case.note or ("" if is_plain else step.advice)
            if not (symptom or judged or case.note):
                symptom = "Your function gives another result."
            why = " ".join(filter(None, [symptom, judged, advice]))
        lines = [_line(f"{name} =", value) for name, value in case.arguments.items()]
        lines += [_line("one answer:" if step.judge else "expected:", expected)]
        return "\n".join([why, *lines, _line("yours:", got)])
    return None


def _as_arrays(got: Any, expected: Any) -> Any:
    if isinstance(expected, tuple):
        return tuple(map(_as_arrays, got, expected))
    return np.asarray(got, dtype=float)


def _symptom(got: Any, expected: Any) -> str | None:
    """What is wrong with a result's form, whatever its values."""
    if isinstance(got, _Endless):
        return "Your function ran so long that it was stopped. Does a loop never end?"
    if isinstance(got, NameError):
        return (
            f"Nothing on this page has defined `{got.name}`. Define it, or import it."
        )
    if isinstance(got, Exception):
        return "Your function stopped with an error."
    if expected is None or isinstance(expected, Exception):
        return None
    if got is None or got is Ellipsis:
        return "Your function returns nothing yet. Give its result with `return`."
    if isinstance(expected, tuple):
        if isinstance(got, tuple | list) and len(got) == len(expected):
            return next(filter(None, map(_symptom, got, expected)), None)
        return f"Return {len(expected)} things, with commas between them."
    try:
        shape, wanted = np.asarray(got, dtype=float).shape, np.shape(expected)
    except (TypeError, ValueError):
        return "The result should be a number, or one array of numbers."
    if shape != wanted:
        one = "True or False" if isinstance(expected, bool) else "one number"
        kind = f"have the shape {wanted}" if wanted else f"be {one}"
        yours = f"has the shape {shape}" if shape else "is one number"
        return f"The result should {kind}, and yours {yours}."
    return None


def _line(label: str, value: Any) -> str:
    return f"{label} {_written(value)}".replace("\n", "\n " + " " * len(label))


def _written(value: Any) -> str:
    if isinstance(value, _Endless):
        return f"no result after {MOST_LINES:,} lines"
    if isinstance(value, Exception):
        places = getattr(value, "__notes__", [])[:3]
        return "\n".join([f"{type(value).__name__}: {value}", *places])
    if isinstance(value, tuple):
        parts = list(map(_written, value))
        return (",\n" if "\n" in "".join(parts) else ", ").join(parts)
    if isinstance(value, float | np.floating):
        return f"{value:.7g}"
    if isinstance(value, np.ndarray):
        return np.array2string(value, precision=7, separator=", ", threshold=60)
    return getattr(value, "__name__", None) or str(value)
