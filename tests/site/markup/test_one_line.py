"""Formulas as plain text that can be read."""

import pytest

from book._ext.markup.one_line import on_one_line


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"-\log p_i", "− log pᵢ"),
        (r"p = \frac{1}{1 + e^{-z}}", "p = 1/(1+e^(−z))"),
        (r"\sqrt{x_1^2 + 1} \le 10^{-15}", "√(x₁²+1) ≤ 10⁻¹⁵"),
        (r"\mathbf{a} \cdot \mathbf{x} > b", "a⋅x > b"),
        (r"\frac{(a + b)(c + d)}{2}", "((a+b)(c+d))/2"),
    ],
)
def test_a_formula_on_one_line(latex, text):
    assert on_one_line(latex) == text
