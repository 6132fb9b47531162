"""The recipes that get arrays from a model agree with the model, and feed the rest."""

import math

import numpy as np
import pandas as pd
import pytest

import entroplane as ep
from tests.site.recipes import follow

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("site")]

CLASSIFIER, EMBEDDINGS = "a-text-classifier-s-logits", "sentence-embeddings"
SURPRISE = "each-token-s-surprise"
THINGS = "film", "long meal", "book that I read last week", "hotel", "song"
WORDS = "superb", "awful", "lovely", "dull", "a real delight", "a mess", "fun", "bad"
TEXTS = [f"The {thing} was {word}." for thing in THINGS for word in WORDS]
LABELS = ["POSITIVE", "NEGATIVE"] * 20


def test_logits_are_the_pipelines_but_its_score_is_not_the_second_class():
    from transformers import pipeline

    got = follow(CLASSIFIER, texts=pd.Series(TEXTS, range(40, 0, -1)), y=LABELS)
    top = pd.DataFrame(pipeline("text-classification", got.name)(TEXTS))
    np.testing.assert_allclose(got.P.max(axis=1), top["score"], atol=1e-5)
    assert [got.classes[i] for i in got.P.argmax(axis=1)] == list(top["label"])
    positive = np.array(LABELS) == got.classes[1]
    assert ep.calibration(positive, got.P[:, 1]).error < 0.05
    assert ep.calibration(positive, top["score"]).error > 0.45
    follow("calibration-error", y=got.y, P=got.P, classes=got.classes)


def test_an_embedding_does_not_depend_on_its_batch_and_feeds_a_probe():
    import torch

    got = follow(EMBEDDINGS, texts=[*TEXTS, "Penguins swim. " * 400])
    for row in 0, 17, 39:
        with torch.no_grad():
            alone = got.model(**got.tokenizer(TEXTS[row], return_tensors="pt"))
        mean = alone.last_hidden_state[0].mean(dim=0)
        np.testing.assert_allclose(got.X[row], mean / mean.norm(), atol=1e-5)
    assert "p = 0.05" in follow("probe-embeddings", X=got.X[:40], y=LABELS).printed


@pytest.mark.parametrize("data", [{}, {"text": "Adélie 企鹅 <|endoftext|>\n walk."}])
def test_each_tokens_surprise_is_the_models_own_loss_on_that_token(data):
    import torch

    got = follow(SURPRISE, **data)
    ids = torch.tensor([[50256, *got.ids]])
    assert got.tokenizer.decode(got.ids) == got.text and 50256 not in got.ids
    for k in 0, 3, len(got.ids) - 1:
        labels = torch.where(torch.arange(ids.shape[1]) == k + 1, ids, -100)
        own = got.model(ids, labels=labels).loss.item() / math.log(2)
        assert got.bits[k] == pytest.approx(own, abs=1e-3)
    assert data or got.printed.splitlines()[1].endswith("' volcano'")


@pytest.mark.parametrize(
    ("title", "data"),
    [
        (EMBEDDINGS, {"texts": "One text."}),
        (SURPRISE, {"text": ""}),
        (SURPRISE, {"text": ["Two", "texts"]}),
        (SURPRISE, {"text": "Penguins swim. " * 400}),
    ],
)
def test_the_wrong_kind_of_text_is_named(title, data):
    with pytest.raises(ValueError, match="text"):
        follow(title, **data)
