"""The language model and its coder, on input other than the page's."""

import numpy as np
import pandas as pd
import pytest

from tests.chapters.source import CELL, run_cells
from tests.checkout import ROOT


@pytest.fixture(scope="module")
def page():
    marks = "class Model", "def compress", "def decompress", "def perplexity"
    return run_cells("language-models", *marks)


@pytest.mark.parametrize(
    "text",
    [
        b"a",
        bytes(2000) + b"\xff",
        "naïve 企鹅 🐧".encode() * 20,
        np.random.default_rng(0).bytes(500),
    ],
    ids=["one byte", "a late surprise", "not English", "noise"],
)
def test_a_file_is_its_surprise_and_five_bytes_at_most(page, text):
    model, bits = page["Model"](), 0
    for n, byte in enumerate(text):
        context = model.context(text, n)
        bits -= np.log2(model.predict(context)[byte])
        model.learn(context, byte)
    packed = page["compress"](text)
    assert page["decompress"](packed) == text
    assert len(packed) < bits / 8 + 5.01


@pytest.mark.parametrize("discount", [0, 1.5])
def test_a_discount_that_gives_no_distribution_is_refused(page, discount):
    with pytest.raises(ValueError, match="discount"):
        page["Model"](discount=discount)


@pytest.mark.parametrize("form", [list, np.float16, pd.Series])
def test_perplexity(page, form):
    assert page["perplexity"](form([1 / 2, 1 / 2, 1 / 2, 1 / 32] * 20_000)) == 4
    assert page["perplexity"](form([1 / 2, 0])) == np.inf


@pytest.mark.parametrize("bad", [[-0.7, -2.3], [[0.5, 0.5], [0.9, 0.1]], [np.nan]])
def test_perplexity_refuses_logarithms_and_whole_rows(page, bad):
    with pytest.raises(ValueError, match="one probability"):
        page["perplexity"](bad)


def test_a_string_is_not_taken_for_an_unseen_context(page):
    followers = run_cells("language-models", "def followers")["followers"]
    with pytest.raises(TypeError, match="encoding"):
        followers("th", b"the")
    with pytest.raises(TypeError, match="encoding"):
        page["Model"]().predict("th")


@pytest.mark.parametrize(
    "text",
    [b"one line, again and again\n" * 12, np.random.default_rng(0).bytes(300)],
    ids=["repeats", "noise"],
)
def test_the_unfolded_cells_run_on_a_file_of_the_readers_own(text, capsys):
    source = (ROOT / "book/cross-entropy/language-models.md").read_text("utf-8")
    names = {"text": text}
    for cell in CELL.finditer(source):
        if "hide-input" not in cell[0] and "help_text =" not in cell[1]:
            exec(cell[1], names)
    assert names["original"] == text
    assert "20 more copies" in capsys.readouterr().out
