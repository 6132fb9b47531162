"""The language-model chapter's coder on the whole manual: too slow for the build."""

import bz2
import math

import pytest

from tests.chapters.source import run_cells


@pytest.mark.full
def test_the_whole_manual_round_trips_at_its_cross_entropy():
    marks = "help_text =", "class Model", "def compress", "def decompress"
    page = run_cells("language-models", *marks)
    text, model, bits = page["text"], page["Model"](), 0
    for n, byte in enumerate(text):
        context = model.context(text, n)
        bits -= math.log2(model.predict(context)[byte])
        model.learn(context, byte)

    packed = page["compress"](text)
    assert len(text) > 300_000 and page["decompress"](packed) == text
    assert abs(len(packed) - bits / 8) < 0.001 * bits / 8 + 6
    assert len(packed) < len(bz2.compress(text))
