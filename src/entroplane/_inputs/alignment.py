"""Notice inputs whose labels contradict their order.

Entries are always paired by position. Where labels suggest another pairing, only
the caller knows which is meant.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from .containers import column_labels, is_pandas


def check_same_rows(**given: Any) -> None:
    """Require pandas indexes to list the rows in one order.

    The numbering that pandas gives by default says nothing about the order, unless
    the other index is a shuffle of it.
    """
    indexes = {name: value.index for name, value in given.items() if is_pandas(value)}
    for name, index, other_name, other in _pairs(indexes):
        numbered = _is_default(index) or _is_default(other)
        if not (index.equals(other) or (numbered and set(index) != set(other))):
            _refuse_difference(name, index, other_name, other)


def check_same_outcomes(**given: Any) -> None:
    """Require two distributions to agree on their last axis: in pandas, exactly."""
    labels = {name: column_labels(value) for name, value in given.items()}
    if not all(map(is_pandas, given.values())):
        return check_same_columns(**labels)
    for name, index, other_name, other in _pairs(labels):
        if not index.equals(other):
            _refuse_difference(name, index, other_name, other)


def check_same_columns(**labels: Sequence | None) -> None:
    """Require a label that occurs in two lists of columns to name the same column."""
    for name, index, other_name, other in _pairs(labels):
        if "classes" in (name, other_name) and any(map(_is_default, (index, other))):
            continue
        if set(map(str, index)) == set(map(str, other)):  # polars can only hold text.
            index, other = list(map(str, index)), list(map(str, other))
        if list(index) == list(other):
            continue
        columns = {label: i for i, label in enumerate(other)}
        for i, label in enumerate(index):
            if columns.get(label, i) != i:
                fix = "put the columns in one order"
                if isinstance(other, range):
                    fix = f"if y holds these labels, pass classes={name}.columns"
                raise ValueError(
                    f"{label!r} is column {i} in {name} but {columns[label]} in "
                    f"{other_name}: {fix}. Only if the labels mean nothing, pass "
                    ".to_numpy() to pair the columns by position"
                )


def _pairs(labels: dict[str, Any]) -> Iterator[tuple[str, Any, str, Any]]:
    present = [item for item in labels.items() if item[1] is not None]
    return (first + second for first, second in combinations(present, 2))


def _is_default(index: Any) -> bool:
    return getattr(index, "start", None) == 0 and index.step == 1


def _refuse_difference(name: str, index: Any, other_name: str, other: Any) -> None:
    for i, (label, other_label) in enumerate(zip(index, other, strict=True)):
        if not (label is other_label or (label == other_label) is True):
            raise ValueError(
                f"position {i} is labelled {label!r} in {name} but {other_label!r} in "
                f"{other_name}: if they are already in the same order, as when one was "
                "rebuilt from an array and lost its labels, pass .to_numpy() to pair "
                "them by position. Only if each label means the same in both, align "
                "them with .reindex()"
            )
