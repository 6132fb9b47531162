"""The troubleshooting page quotes real messages, and its PyTorch fixes work."""

import re
import warnings

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import linear_model, metrics, svm

from tests.chapters.source import run_cells
from tests.checkout import ROOT
from tests.recipes import reader
from tests.recipes.frameworks import frameworks
from tests.site.cells import parsed

PAGE = (ROOT / "book/troubleshooting.md").read_text("utf-8")
X, y = np.arange(6.0)[:, None], np.arange(6) // 3
A = sm.add_constant(X)


def strict_logit():
    model = sm.Logit(y, A)
    model.raise_on_perfect_prediction = True
    return model.fit()


# For each library, the calls that give the messages of its table, in their order.
CALLS = {
    "NumPy": [
        "np.log(0.0)",
        "np.log(-2.0)",
        "np.exp(1000.0)",
        "0 * np.log([0.0])",
        "np.exp([1000.0]) / np.exp([1000.0]).sum()",
    ],
    "PyTorch": [
        "F.cross_entropy(torch.zeros(1, 3), torch.tensor([3]))",
        "F.cross_entropy(torch.zeros(2, 3), torch.tensor([[1], [1]]))",
        "F.cross_entropy(torch.zeros(1, 3), torch.tensor([1.0]))",
        "F.cross_entropy(torch.zeros(2, 4, 3), torch.zeros(2, 4).long())",
        "F.binary_cross_entropy_with_logits(torch.zeros(2, 1), torch.zeros(2))",
        "F.binary_cross_entropy(torch.zeros(2), torch.zeros(2).long())",
        "F.binary_cross_entropy(torch.tensor([np.nan]), torch.ones(1))",
        "F.binary_cross_entropy(torch.ones(1), torch.tensor([255.0]))",
    ],
    "Keras": [
        "losses.categorical_crossentropy(np.zeros(2), np.ones((2, 3)) / 3)",
        "losses.sparse_categorical_crossentropy(np.eye(3), np.ones((3, 3)) / 3)",
        "losses.categorical_crossentropy(np.ones((2, 1)), np.ones((2, 1)))",
    ],
    "scikit-learn": [
        "linear_model.LogisticRegression(max_iter=2).fit(X, y)",
        "svm.LinearSVC(max_iter=1).fit(X, y)",
        "svm.SVC(kernel='linear', C=1e10, max_iter=100).fit(X, np.arange(6) % 2)",
        "linear_model.Perceptron(max_iter=2).fit(X, y)",
        "metrics.precision_score([0, 1], [0, 0])",
        "metrics.log_loss([1, 1], [0.5, 0.5])",
        "metrics.log_loss([0, 1], [[0.5, 0.2], [0.1, 0.1]])",
        "linear_model.LogisticRegression().fit(X * np.nan, y)",
        "metrics.log_loss([0, 1], [0.5, np.nan])",
        "linear_model.LogisticRegression().fit(np.array([['a'], ['b']], 'O'), [0, 1])",
    ],
    "statsmodels": [
        "sm.Logit(y, A).fit()",
        "strict_logit()",
        "sm.Logit([0, 1, 0, 1, 1, 1], sm.add_constant(y)).fit().summary()",
        "sm.Logit([0, 1, 0, 1, 1, 1], sm.add_constant(y)).fit()",
        "sm.Logit([0, 1, 0, 1, 1, 1], np.c_[A, X]).fit()",
        "sm.Logit(y + 1, A)",
    ],
}
FRAMEWORKS = "PyTorch", "Keras"


def quoted(library):
    table = PAGE.split(f"### {library} messages")[1].split("###")[0]
    return [text for _, text in re.findall(r"(?m)^\| (`+)(.+?)\1 \|", table)]


def all_that_is_said(call, names):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = eval(call, names)
        except Exception as error:
            result = error
    things = [result, *(warning.message for warning in caught)]
    return "\n".join(f"{type(thing).__name__}: {thing}" for thing in things)


@pytest.mark.parametrize(
    ("library", "message", "call"),
    [
        pytest.param(name, *pair, marks=[pytest.mark.full] * (name in FRAMEWORKS))
        for name, calls in CALLS.items()
        for pair in zip(quoted(name), calls, strict=True)
    ],
)
def test_a_library_still_says_what_the_page_quotes(library, message, call):
    names = {"linear_model": linear_model, "metrics": metrics, "svm": svm}
    names |= globals() | (frameworks() if library in FRAMEWORKS else {})
    pattern = ".+".join(map(re.escape, message.split("…")))
    assert re.search(pattern, all_that_is_said(call, names))


PRINTED = {
    "loss-floor": [np.log1p(9 / np.e), 0, np.log(2 + 2 / np.e) / 2, 0],
    "loss-nan": [np.inf, 200, np.nan, 0, np.nan, 0],
    "loss-negative": [-0.953, 0.049, 0.049 - 254 * 3 / 2, 0.049],
    "labels-refused": [np.log(3), np.log(2)],
}


@pytest.mark.full
@pytest.mark.parametrize("entry", PRINTED)
def test_the_pytorch_lines_show_each_fault_and_its_fix(entry, capsys):
    assert PAGE.count("```python") == len(PRINTED)
    exec(re.search(rf"(?s)\({entry}\)=.*?```python\n(.*?)```", PAGE)[1], {})
    numbers = [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]
    np.testing.assert_allclose(numbers, PRINTED[entry], atol=1e-3)


@pytest.mark.full
def test_keras_gives_one_softmax_output_the_loss_that_the_page_quotes():
    with pytest.warns(SyntaxWarning):
        loss = frameworks()["losses"].CategoricalCrossentropy()([[1.0]], [[1.0]])
    assert f"`{float(loss):.4e}`" in PAGE


@pytest.mark.full
def test_the_pages_adam_is_pytorchs():
    import torch

    page = run_cells("troubleshooting", 'name == "Adam"')
    x, labels = (torch.tensor(page[name]).double() for name in "xy")
    w = torch.zeros((), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([w], weight_decay=0.01)
    for _ in range(1000):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(w * x, labels).backward()
        optimiser.step()
    assert w.item() == pytest.approx(page["sizes"]["Adam", 0.01][1])


def tiny_transformer(family):
    """A function from tokens to logits, and the model with random weights behind it."""
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = getattr(transformers, f"{family}Config")(initializer_range=0.5, **sizes)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()

    def logits(tokens, mask=None):
        mask = mask and torch.tensor([mask])
        return model(torch.tensor([tokens]), attention_mask=mask).logits[0].detach()

    return logits, model


@pytest.mark.full
@pytest.mark.parametrize("family", ["GPT2", "Bert"])
def test_new_last_tokens_expose_only_a_model_that_sees_ahead(family):
    logits, _ = tiny_transformer(family)
    moved = (logits([1, 2, 3, 4]) - logits([1, 2, 7, 8]))[:2].abs().max()
    assert moved > 0.01 if family == "Bert" else moved < 1e-5


@pytest.mark.full
def test_a_padded_text_keeps_its_logits_only_with_the_mask_and_eval():
    logits, model = tiny_transformer("Bert")
    alone, padded, mask = logits([1, 2, 3]), [1, 2, 3, 0, 0], [1, 1, 1, 0, 0]
    assert (logits(padded, mask)[:3] - alone).abs().max() < 1e-4
    assert (logits(padded)[:3] - alone).abs().max() > 0.01
    model.train()
    assert (logits(padded, mask)[:3] - alone).abs().max() > 0.01


@pytest.mark.full
def test_a_text_padded_on_the_left_needs_the_pages_positions_as_well_as_its_mask():
    import torch

    logits, model = tiny_transformer("GPT2")
    alone, padded, mask = logits([1, 2, 3]), [0, 0, 1, 2, 3], [0, 0, 1, 1, 1]
    assert (logits(padded, mask)[2:] - alone).abs().max() > 0.01
    padded, mask = torch.tensor([padded]), torch.tensor([mask])
    positions = eval(re.search(r"`position_ids=(.+?)`", PAGE)[1], {"mask": mask})
    fixed = model(padded, attention_mask=mask, position_ids=positions).logits[0]
    assert (fixed[2:] - alone).abs().max() < 1e-4


@pytest.mark.parametrize(
    "entry", ["stuck", "floor", "rises", "starts-high", "nan", "changes-with-batch"]
)
def test_the_reader_of_the_planted_faults_can_answer_every_row(entry):
    for question, _, _ in reader.rows(PAGE, f"loss-{entry}"):
        assert sum(words in question for words in reader.ANSWERS) == 1, question


def test_the_ten_row_test_passes_a_working_model_whatever_the_labels():
    train = run_cells("troubleshooting", "def train")["train"]
    for seed in range(10):
        rng = np.random.default_rng(seed)
        assert train(rng.normal(size=(10, 20)), rng.random(10) < 0.5, 1) < 0.02


def test_each_entry_is_in_the_opening_table_and_links_to_a_chapter(site):
    page = parsed("troubleshooting")
    listed = [link["href"] for link in page.article.table.select("a")]
    entries = page.select("article section section:has(> .cell):not(:has(figure))")
    assert listed == [f"#{entry['id']}" for entry in entries]
    for entry in entries:
        assert entry.select("a.internal[href*='/']"), entry["id"]
    assert parsed("index").select(".ways-in a")[1]["href"].startswith("troubleshooting")
