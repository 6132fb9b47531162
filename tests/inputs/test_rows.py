"""`as_arrays` gives plain arrays of the same rows, or names the fault."""

import numpy as np
import pandas as pd
import pytest

import entroplane as ep


def test_values_and_shapes_are_kept():
    table = pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}, [7, 3]).convert_dtypes()
    arrays = ep.as_arrays(X=table[["a"]], y=table["b"], groups=range(2))
    assert [type(array) for array in arrays] == [np.ndarray] * 3
    assert [array.tolist() for array in arrays] == [[[1], [2]], ["x", "y"], [0, 1]]


@pytest.mark.parametrize(
    ("p", "cause"),
    [
        ([0.1], "y has 2, p has 1"),
        ([], "one or more rows"),
        (0.1, "one or more rows"),
        ([0.1, np.nan], r"p\[1\] is nan"),
        (["a", None], r"p\[1\] is None"),
        (pd.Series([0.1, 0.2], [1, 0]), "labelled"),
    ],
)
def test_a_fault_is_named(p, cause):
    with pytest.raises(ValueError, match=cause):
        ep.as_arrays(y=pd.Series([0, 1]), p=p)
