"""A recipe gives a tensor the answer that it gives an array."""

import numpy as np
import pytest

from tests.site.recipes import follow

pytestmark = [pytest.mark.usefixtures("site"), pytest.mark.full]

ARRAYS = {
    "log-loss-from-probabilities": "y p",
    "several-labels-for-each-row": "y p",
    "log-loss-with-named-classes": "P",
    "masks-with-a-void-label": "logits",
    "the-distillation-loss": "teacher student",
    "compare-two-samples": "observed modelled",
    "is-one-model-really-better": "y p_new",
    "compare-models-with-many-classes-or-grouped-rows": "P_old P_new",
    "is-one-language-model-really-better": "nats_old nats_new sizes",
    "calibration-error": "P",
    "choose-a-threshold-from-the-costs": "y p",
    "what-to-report-beside-log-loss": "y p",
    "focal-loss": "logits",
    "which-rows-stand-in-the-way": "X",
    "the-widest-margin": "X new",
    "probe-embeddings": "X",
    "a-held-out-probe-for-many-classes": "X",
    "the-contrastive-loss": "A B",
}


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize("title", ARRAYS)
def test_a_tensor_that_needs_a_gradient(title, dtype):
    import torch

    own, tensors, arrays = vars(follow(title)), {}, {}
    for name in ARRAYS[title].split():
        values = np.array(own[name], float)
        if name.startswith("P"):  # Rows that sum to 1 in both types.
            values = np.round(values * 61 + 1) / 64
            values[:, -1] = np.maximum(1 - values[:, :-1].sum(axis=1), 1 / 64)
            values[range(len(values)), values.argmax(1)] += 1 - values.sum(axis=1)
        if name == "p_new":
            values = values.clip(0.01, 0.99)
        if title.startswith("masks"):
            values = np.moveaxis(values, -1, 1)
        tensors[name] = torch.tensor(values).to(getattr(torch, dtype)).requires_grad_()
        arrays[name] = tensors[name].detach().float().numpy()
    assert follow(title, **tensors).printed == follow(title, **arrays).printed
