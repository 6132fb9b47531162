"""The losses that the logits chapter offers, on input other than the page's."""

import mpmath
import numpy as np
import pandas as pd
import pytest

from tests.chapters.source import run_cells


@pytest.fixture(scope="module")
def page():
    marks = "def mended_loss", "the package:  ", "For labels of 0 or 1."
    return run_cells("logits", *marks)


@mpmath.workdps(400)
def exact(z, c):
    return float(mpmath.log(sum(mpmath.exp(float(x)) for x in z)) - float(list(z)[c]))


@pytest.mark.parametrize("c", [0, 1])
@pytest.mark.parametrize(
    "z",
    [
        [40, 0, 0],
        [1, 0, -np.inf],
        [1e6, 1e6 - 600],
        np.int8([100, -100]),
        np.float16([30, 0]),
        pd.Series([2.0, 1.0], index=[1, 0]),
    ],
)
def test_mended_loss_keeps_its_digits(page, z, c):
    np.testing.assert_allclose(page["mended_loss"](z, c), exact(z, c), rtol=1e-12)


@pytest.mark.parametrize("y", [[1, 0], [True, False], pd.Series([1, 0])])
@pytest.mark.parametrize("form", [list, np.uint8, pd.DataFrame])
def test_binary_loss_on_raw_input(page, y, form):
    expected = exact([0, 40], 1), exact([0, 200], 0)
    np.testing.assert_allclose(page["binary_loss"](y, form([40, 200])), expected)
