"""The training loop reports true losses, and its two checks suit other models."""

import re

import pytest

import entroplane as ep
from tests.recipes.reader import CHECK, LOOP, WATCH, execute

pytestmark = pytest.mark.full


@pytest.fixture
def torch():
    import torch

    torch.manual_seed(0)
    return torch


def problems(model, X, y):
    execute(CHECK, names := {})
    said = execute("check(*given)", names | {"given": (model, X, y)})
    return re.findall(r"PROBLEM (.+?):", said)


def test_the_loop_prints_the_held_out_loss_and_its_baseline():
    lines = execute(LOOP, names := {}).splitlines()
    X, y, rows = names["X"], names["y"], names["held_out"]
    assert not set(rows.tolist()) & set(names["train"].tolist())
    loss = ep.softmax_cross_entropy(y[rows], names["model"](X[rows]))
    assert lines[-1].endswith(f"held out {loss:.3f}") and names["trained"] < 0.3
    shares = y[names["train"]].bincount().double() / len(names["train"])
    baseline = ep.categorical_cross_entropy(y[rows], shares.expand(len(rows), -1))
    assert lines[0] == f"baseline {baseline:.3f}" and round(baseline, 1) == 2.3


def test_the_examples_show_the_faults_that_the_page_names():
    assert re.findall(r"PROBLEM (.+?):", execute(CHECK, {})) == ["outputs"]
    assert re.findall(r"\d+", execute(WATCH, {})) == ["10", "9", "2", "2"]


def sound_models(torch):
    nn = torch.nn
    images, tokens = torch.rand(16, 1, 8, 8), torch.randint(9, (16, 5))
    rows, three, two = torch.randn(16, 4), torch.arange(16) % 3, torch.arange(16) % 2
    convolution = nn.Conv2d(1, 4, 3), nn.BatchNorm2d(4), nn.ReLU()
    attention = nn.Embedding(9, 8), nn.TransformerEncoderLayer(8, 2, batch_first=True)
    return [
        (nn.Sequential(*convolution, nn.Flatten(), nn.Linear(144, 3)), images, three),
        (nn.Sequential(*attention, nn.Flatten(), nn.Linear(40, 3)), tokens, three),
        (nn.Sequential(nn.Linear(4, 3), nn.LogSoftmax(1)), rows, three),
        (nn.Linear(4, 1), rows, two[:, None].float()),
        (nn.Sequential(nn.Linear(4, 1), nn.Flatten(0)), rows, two.bool()),
    ]


def test_a_sound_model_passes_and_is_left_as_it_was(torch):
    for model, X, y in sound_models(torch):
        kept = {name: W.clone() for name, W in model.eval().state_dict().items()}
        assert problems(model, X, y) == [], model
        assert all(W.equal(kept[name]) for name, W in model.state_dict().items())
        assert not model.training and all(W.grad is None for W in model.parameters())


@pytest.mark.parametrize(
    "y", [[1, 2, 3], [-1, 0, 1], [[0], [1], [2]], [0, 1], [0, 0.5, 1], [[1, 0, 0]] * 3]
)
def test_wrong_labels_are_named(torch, y):
    model, X = torch.nn.Linear(4, 3), torch.randn(3, 4)
    assert problems(model, X, torch.tensor(y)) == ["labels"]


def test_large_inputs_and_a_frozen_model_are_named(torch):
    model, X, y = torch.nn.Linear(4, 3), torch.randn(30, 4), torch.arange(30) % 3
    assert problems(model, 255 * X, y) == ["first loss"]
    assert problems(model, X * torch.nan, y)[0] == "first loss"
    assert problems(model.requires_grad_(False), X, y) == ["gradients"]


@pytest.mark.parametrize(
    ("step", "counts"),
    [
        ("optimiser.zero_grad(); back(); optimiser.step()", [4, 0, 2]),
        ("back(); optimiser.step(); optimiser.zero_grad(set_to_none=False)", [4, 0, 2]),
        ("optimiser.zero_grad(); back(); back(); optimiser.step()", [8, 4, 2]),
        ("optimiser.zero_grad(); optimiser.step()", [0, 0, 0]),
    ],
)
def test_watching_counts_what_a_loop_does(torch, step, counts):
    execute(WATCH, names := {})
    model = names["model"] = torch.nn.Linear(4, 3)
    names["optimiser"] = torch.optim.Adam(model.parameters())
    names["back"] = lambda: model(torch.randn(8, 4)).square().mean().backward()
    said = execute(f"report = watch(model)\nfor _ in range(4): {step}\nreport()", names)
    assert [*map(int, re.findall(r"\d+", said))] == [*counts, 2]
