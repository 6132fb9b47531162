"""Faults planted in the book's loop lead, through the page, to a cause and a cure."""

from typing import NamedTuple

import pytest

import entroplane as ep
from tests.recipes import reader
from tests.recipes.reader import LOOP, TRAINING, before, edited

pytestmark = pytest.mark.full
SEEDS = range(3)

SPLIT, MODEL, OPTIMISER = "held_out, train =", "model = nn", "optimiser = "
LOSS, SCORE = "F.cross_entropy(logits, y[rows])", "        loss = "
CLEAR = "        optimiser.zero_grad()"
STEP = "        optimiser.step()"
BATCHES = "train[torch.randperm(len(train))].split(64)"
RATE = "lr=0.05, momentum=0.9"


def last_layer(layer):
    return before(OPTIMISER, f"model.append({layer})")


def weights(action):
    return before(OPTIMISER, f"for W in model.parameters():\n    {action}")


BINARY = [
    before(SPLIT, "y, M = y % 2, 2"),
    ("nn.Linear(64, M)", "nn.Linear(64, 1)"),
    ("F.cross_entropy(", "binary("),
    before(
        MODEL,
        "def binary(z, y, **how):\n"
        "    return F.binary_cross_entropy_with_logits(z[:, 0], y.float(), **how)",
    ),
]
RARE = [  # About 2% are positive.
    before(SPLIT, "y, M = ((y == 0) & (torch.rand(len(y)) < 0.2)).long(), 2"),
]
COSINE = before(
    OPTIMISER,
    "class Cosine(nn.Linear):\n"
    "    def forward(self, h):\n"
    "        return F.normalize(h) @ F.normalize(self.weight).T / 1\n"
    "model[-1] = Cosine(64, M, bias=False)",
)
FOCAL = before(
    MODEL,
    "def focal(z, y):\n"
    "    each = F.cross_entropy(z, y, reduction='none')\n"
    "    return torch.mean((1 - torch.exp(-each)) ** 2 * each)",
)
DISTANCES = (
    "loss = loss + 0.001 * (logits[:, None] - logits).square().sum(-1).sqrt().mean()"
)
MASKED = [  # One wrong class is ruled out for each row.
    before(
        SCORE,
        "logits = logits.masked_fill(F.one_hot((y[rows] + 1) % M, M) > 0, -torch.inf)",
    ),
    (LOSS, "F.cross_entropy(logits, F.one_hot(y[rows], M).float())"),
]
SCHEDULE = "schedule = torch.optim.lr_scheduler.StepLR(optimiser, 12, gamma=0.5)"
STANDARDISE = before(SPLIT, "X = (X - X.mean()) / X.std()")


class Fault(NamedTuple):
    cause: str  # Words that the page's diagnosis must hold.
    edits: list
    cure: object = None  # The page's fix. None if it only undoes the edits.
    task: list = ()  # Edits that are no fault.


def best_rate(script):
    tried = [reader.with_rate(script, factor) for factor in (0.01, 0.1, 10, 100)]
    return min(tried, key=lambda each: reader.run(each).end)


def fix(*edits):
    return lambda script: edited(script, *edits)


FAULTS = {
    "steps too large": Fault(
        "too large",
        [("lr=0.05", "lr=0.3"), (BATCHES, BATCHES.replace("64", "16"))],
        best_rate,
    ),
    "steps far too large": Fault("too large", [("lr=0.05", "lr=5")], best_rate),
    "steps too small": Fault("too small", [("lr=0.05", "lr=0.0005")], best_rate),
    "a schedule stepped for each batch": Fault(
        "too soon",
        [
            before(TRAINING, SCHEDULE),
            (STEP, f"{STEP}\n        schedule.step()"),
        ],
    ),
    "no zero_grad": Fault(
        "never cleared|proper steps", [(CLEAR, "        ")], task=[(RATE, "lr=0.3")]
    ),
    "no step": Fault("proper steps", [(STEP, "")]),
    "zero_grad before step": Fault("proper steps", [(STEP, f"{CLEAR}\n{STEP}")]),
    "another model's optimiser": Fault(
        "proper steps", [before(TRAINING, "import copy\nmodel = copy.deepcopy(model)")]
    ),
    "uphill": Fault("uphill", [(RATE, f"{RATE}, maximize=True")]),
    "sorted rows": Fault(
        "not shuffled", [(BATCHES, "train[y[train].argsort()].split(64)")]
    ),
    "zero weights": Fault("cannot learn", [weights("nn.init.zeros_(W)")]),
    "dead ReLUs": Fault(
        "cannot learn", [before(OPTIMISER, "nn.init.constant_(model[0].bias, -5)")]
    ),
    "frozen layers": Fault(
        "cannot learn", [before(OPTIMISER, "model[:3].requires_grad_(False)")]
    ),
    "inputs rounded to zero": Fault("cannot learn", [("X / 16", "X // 255")]),
    "inputs scaled twice": Fault(
        "look alike", [("X / 16", "X / 255 / 255")], fix(STANDARDISE)
    ),
    "raw inputs": Fault("too large", [("X / 16", "X * 16")], fix(STANDARDISE)),
    "labels shuffled alone": Fault(
        "joined apart", [before(SPLIT, "y = y[torch.randperm(len(y))]  # Parted.")]
    ),
    "a fifth of the labels wrong": Fault(
        "say little", [before(SPLIT, "y[::5] = torch.randint(M, y[::5].shape)")]
    ),
    "softmax twice": Fault("Softmax twice", [last_layer("nn.Softmax(1)")]),
    "sigmoid twice": Fault("Sigmoid twice", [last_layer("nn.Sigmoid()")], task=BINARY),
    "tanh": Fault("limits the logits", [last_layer("nn.Tanh()")]),
    "cosine": Fault("limits the logits", [COSINE], fix((".T / 1", ".T / 0.1"))),
    "ReLU before a binary loss": Fault(
        "limits the logits|ReLUs are all zero", [last_layer("nn.ReLU()")], task=BINARY
    ),
    "smoothing": Fault(
        "Label smoothing", [(LOSS, f"{LOSS[:-1]}, label_smoothing=0.1)")]
    ),
    "smoothing a rare class": Fault(
        "on purpose", [(LOSS, f"{LOSS[:-1]}, label_smoothing=0.1)")], task=RARE
    ),
    "focal loss on a rare class": Fault(
        "on purpose", [FOCAL, (LOSS, "focal(logits, y[rows])")], task=RARE
    ),
    "strong weight decay": Fault("on purpose", [(RATE, f"{RATE}, weight_decay=0.1")]),
    "a summed loss": Fault("a sum", [(LOSS, f"{LOSS[:-1]}, reduction='sum')")]),
    "a constant column": Fault(
        "constant column",
        [before(SPLIT, "X = (X - X.mean(0)) / X.std(0)")],
        fix(before(SPLIT, "X = X[:, X.isfinite().all(0)]")),
    ),
    "the root of zero": Fault(
        "no finite slope",
        [before(CLEAR, DISTANCES)],
        fix((".sqrt()", ".add(1e-12).sqrt()")),
    ),
    "a mask with probability targets": Fault(
        "target of 0", MASKED, fix(("-torch.inf", "-1e4"))
    ),
    "labels from 1": Fault("not below the number", [before(TRAINING, "y = y + 1")]),
    "NLLLoss of logits": Fault(
        "expects logarithms",
        [(LOSS, "F.nll_loss(logits, y[rows])")],
        fix(("nll_loss(logits", "nll_loss(logits.log_softmax(1)")),
    ),
    "labels of -1 and 1": Fault(
        "needs 0 and 1", [before(TRAINING, "y = 2 * y - 1")], task=BINARY
    ),
    "softmax of one output": Fault(
        "one output",
        [
            (
                "loss = binary(logits, y[rows])",
                "loss = F.cross_entropy(logits, y[rows, None].float())",
            )
        ],
        task=BINARY,
    ),
    "no eval": Fault("training mode", [("model.eval()", "")]),
    "a mean of means": Fault(
        "wrong count",
        [
            (', reduction="sum")', ")"),
            ("total.item() / len(held_out)", "total.item() / len(held_out.split(64))"),
        ],
    ),
}


def seeded(seed, *edits):
    return edited(LOOP, ("manual_seed(0)", f"manual_seed({seed})"), *edits)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("task", [[], BINARY], ids=["ten classes", "one logit"])
def test_the_healthy_loop_is_found_healthy(task, seed):
    script = seeded(seed, *task)
    assert reader.symptoms(script) == [] and reader.run(script).unseen < 0.3
    assert reader.problems(script) == [] and reader.watched(script) == (0, 0)
    assert "harder than others" in reader.follow("loss-rises", script)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", FAULTS)
def test_each_symptom_leads_to_the_cause_and_the_fix_cures_it(name, seed):
    fault = FAULTS[name]
    script = seeded(seed, *fault.task, *fault.edits)
    entries = reader.symptoms(script)
    assert entries, "the fault does not show"
    for entry in entries:
        cause = reader.follow(entry, script)
        assert any(words in cause for words in fault.cause.split("|")), (entry, cause)
    cured = fault.cure(script) if fault.cure else seeded(seed, *fault.task)
    assert reader.symptoms(cured) == []


def test_a_low_rate_hides_a_missing_zero_grad_but_not_from_the_check():
    script = seeded(0, (CLEAR, "        "), (RATE, "lr=0.003"))
    assert reader.steady(reader.run(script)) and reader.watched(script)[0] > 20


@pytest.mark.parametrize("seed", SEEDS)
def test_ten_rows_are_learnt_with_steps_that_are_too_large(seed):
    script = seeded(seed, *FAULTS["steps too large"].edits)
    assert not reader.ten_rows_stay_stuck(script)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_lowest_calmed_loss_picks_a_checkpoint_that_is_better_on_new_rows(seed):
    script = seeded(
        seed,
        before(TRAINING, "train, fresh, kept = train[:192], train[192:], []"),
        before(TRAINING, "y[train[::4]] = torch.randint(M, (48,))"),
        ("range(1, 13)", "range(1, 121)"),
        before("    total = 0.0", "kept.append(model(X).detach())"),
    )
    names = reader.run(script).names
    y, held_out, fresh = names["y"], names["held_out"], names["fresh"]

    def loss(logits, rows):
        return ep.softmax_cross_entropy(y[rows], logits[rows])

    kept = names["kept"][9::10]
    calmed = [Z / ep.fit_temperature(y[held_out], Z[held_out]) for Z in kept]
    assert loss(kept[-1], held_out) > 1.1 * min(loss(Z, held_out) for Z in kept)
    best = min(calmed, key=lambda Z: loss(Z, held_out))
    assert loss(best, fresh) < 0.9 * loss(calmed[-1], fresh)
