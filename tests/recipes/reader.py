"""A reader who trains the book's loop, and follows the troubleshooting page.

The loop, the two checks and the order of each table's rows come from the pages.
Each question in a table has a function here that answers it as a reader would: by
printing something, or by changing the script and running it again.
"""

import contextlib
import functools
import io
import math
import re
import textwrap
from types import SimpleNamespace

import numpy as np

from tests.checkout import ROOT

PAGE = (ROOT / "book/troubleshooting.md").read_text("utf-8")
RECIPES = (ROOT / "book/recipes/train.md").read_text("utf-8")
LOOP, CHECK, WATCH = re.findall(r"(?s)```python\n(.*?)```", RECIPES)
TRAINING = "for epoch in"
AFTER_A_STEP = "        trained +="


def edited(script, *edits):
    for old, new in edits:
        assert old in script, old
        script = script.replace(old, new)
    return script


def before(mark, lines):
    """The edit that puts some lines before the line that begins with `mark`."""
    indent = mark[: len(mark) - len(mark.lstrip())]
    return mark, textwrap.indent(lines, indent) + "\n" + mark


def execute(source, names):
    """What the source prints."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, names)
    return printed.getvalue()


@functools.lru_cache(maxsize=32)
def run(script):
    """Train until the end or the first loss that is not finite, and note each step."""
    steps, names, error = [], {}, None

    def note(logits, labels, loss):
        steps.append(SimpleNamespace(logits=logits.detach(), y=labels, loss=loss))
        if not math.isfinite(loss):
            raise FloatingPointError

    names["note"], names["epochs"] = note, []
    script = edited(
        script,
        before(AFTER_A_STEP, "note(logits, y[rows], loss.item())"),
        before('    print(f"epoch', "epochs.append((trained, unseen))"),
    )
    try:
        execute(script, names)
    except FloatingPointError:
        pass
    except IndexError as refusal:
        error = f"IndexError: {refusal}"
    losses = np.array([step.loss for step in steps])
    trained, unseen = np.reshape(names["epochs"], (-1, 2)).T
    finished = not error and np.isfinite(losses).all()
    return SimpleNamespace(
        names=names,
        error=error,
        steps=steps,
        losses=losses,
        trained=trained,
        finished=finished,
        end=trained[-1] if finished else math.inf,
        unseen=unseen[-1] if finished else math.inf,
    )


def baseline(got):
    shares = got.names["y"].unique(return_counts=True)[1] / len(got.names["y"])
    return -(shares @ shares.log()).item()


def guess(got):
    return math.log(got.names["M"])


def ran_away(got):
    return got.losses[:-1].max(initial=0) > 3 * got.losses[0]


def steady(got):
    """Whether the mean over each epoch never climbs far above its best so far."""
    means = np.r_[got.losses[0], got.trained]
    return got.finished and (means < 1.1 * np.minimum.accumulate(means) + 0.1).all()


def held_out_loss(script, size):
    lines = script[script.index("    total = 0.0") : script.index('    print(f"epoch')]
    names = dict(run(script).names)
    execute(textwrap.dedent(lines).replace("split(64)", f"split({size})"), names)
    return names["unseen"]


def symptoms(script):
    """The entries whose lines in the opening table fit what went wrong first."""
    got = run(script)
    if got.error:
        return ["messages"]
    if got.losses[0] == 0:
        return ["loss-zero"]
    if 2 * guess(got) < got.losses[0] < math.inf:
        return ["loss-starts-high"]
    if (got.losses < 0).any():
        return ["loss-negative"]
    if not got.finished:
        return ["loss-nan"] + ["loss-rises"] * int(ran_away(got))
    stuck = max(got.end, got.unseen) > 0.8 * baseline(got)
    changes = abs(held_out_loss(script, 64) / held_out_loss(script, 350) - 1) > 1e-4
    fits = {
        "loss-stuck": stuck and min(got.end, got.unseen) < 2 * guess(got),
        "loss-floor": not stuck and got.end > 0.25,
        "loss-rises": not steady(got),
        "loss-changes-with-batch": changes,
    }
    return [entry for entry in fits if fits[entry]]


def untrained(script):
    names = {}
    execute(script[: script.index(TRAINING)], names)
    return names


def problems(script):
    """What the check of a model complains of."""
    names = untrained(script)
    execute(CHECK[: CHECK.index("torch.manual_seed")], tools := {})
    rows = names["train"][:64]
    tools |= {"batch": (names["model"], names["X"][rows], names["y"][rows])}
    return re.findall(r"PROBLEM (.+?):", execute("check(*batch)", tools))


def watched(script):
    """Passes that added to an old gradient, and weights that never moved."""
    start = WATCH[: WATCH.index("model = ")] + "report = watch(model)"
    script = edited(script, before(TRAINING, start))
    script = re.sub(r"range\(1, \d+\)", "range(1, 2)", script)
    said = execute(script + "report()", {}).split("backward passes")[1]
    _, old, moved, weights = map(int, re.findall(r"\d+", said))
    return old, weights - moved


def with_rate(script, factor):
    return re.sub(r"lr=([\d.e-]+)", lambda m: f"lr={float(m[1]) * factor:g}", script)


def better_rate(script, factors=(0.1, 0.01, 10, 100)):
    """The first factor that halves the loss, and ends well below the baseline."""
    target = min(run(script).end / 2, 0.8 * baseline(run(script)))
    return next((k for k in factors if run(with_rate(script, k)).end < target), None)


def plain_is_better(script):
    plain = re.sub(r", (label_smoothing|weight_decay|weight)=[\w.]+", "", script)
    plain = plain.replace("loss = focal(", "loss = F.cross_entropy(")
    return run(plain).unseen < 0.7 * run(script).unseen


def ten_rows_stay_stuck(script):
    ten = "train = held_out = torch.cat([(y == c).nonzero()[:5, 0] for c in (0, 1)])"
    script = edited(script, before(TRAINING, ten), ("range(1, 13)", "range(200)"))
    return run(script).end > 0.3


def gradient_was_nan(script):
    got = run(script)
    look = "bad.append(any(W.grad.isnan().any() for W in model.parameters()))"
    again = run(
        edited(script, before(TRAINING, "bad = []"), before(AFTER_A_STEP, look))
    )
    return len(got.steps) > 1 and again.names["bad"][-2]


def logits_change(script):
    names = run(script).names
    model, X = names["model"], names["X"]
    return (model(X[:64])[:2] - model(X[:2])).abs().max() > 1e-3


def masked_targets(script):
    """The targets at the logits of -inf."""
    got = run(script)
    targets = got.names["F"].one_hot(last(script).y, got.names["M"])
    return targets[last(script).logits.isneginf()]


def last(script):
    return run(script).steps[-1]


def rate_dies(script):
    names = run(script).names
    return "schedule" in names and names["optimiser"].param_groups[0]["lr"] < 1e-4


def differ_from_the_raw_data(script):
    """The raw data are X and y as they were before the line that parted them."""
    raw = untrained(re.sub(r".*# Parted.*", "", script))
    return (raw["y"][:20] != run(script).names["y"][:20]).any()


def never(script):
    """The loop has no attention, padding or measured outcome."""
    return False


# Words from the first cell of a row, and how to answer it.
ANSWERS = {
    "None of these": lambda s: True,
    "checking the model": problems,
    "old gradients, or weights that never move": lambda s: any(watched(s)),
    "find old gradients?": lambda s: watched(s)[0],
    "Turn off smoothing": plain_is_better,
    "sorted by class": lambda s: (
        np.diff(np.concatenate([step.y for step in run(s).steps[:20]])).min() >= 0
    ),
    "10 and 100 times lower, and higher": better_rate,
    "10 and 100 times lower.": lambda s: better_rate(s, (0.1, 0.01)),
    "fall almost to 0": rate_dies,
    "in the raw data": differ_from_the_raw_data,
    "just ten rows": ten_rows_stay_stuck,
    "Each row sums to 1": lambda s: (last(s).logits.sum(1) - 1).abs().max() < 1e-4,
    "All lie between 0 and 1": lambda s: (
        (last(s).logits - 0.5).abs().max() <= 0.5
        and (last(s).logits == 0).float().mean() < 0.25
    ),
    "do not look like logits": lambda s: "outputs" in problems(s),
    "You smooth the labels": lambda s: "label_smoothing" in s,
    "each epoch fall steadily": lambda s: steady(run(s)) and run(s).end < 0.25,
    "rise even at those rates": lambda s: (
        np.diff(run(with_rate(s, 0.01)).trained[[0, -1]]) > 0.005
    ),
    "spread well above 1": lambda s: run(s).steps[0].logits.std() > 2,
    "times the number of rows": lambda s: (
        abs(run(s).losses[0] / guess(run(s)) / len(run(s).steps[0].y) - 1) < 0.2
    ),
    "input or a label not finite": lambda s: not run(s).names["X"].isfinite().all(),
    "grow fast": lambda s: ran_away(run(s)),
    "gradient `nan` in the step before": gradient_was_nan,
    "Does attention mask": never,
    "logit `nan` or `+inf`": lambda s: not (last(s).logits < math.inf).all(),
    "every label padding": never,
    "where the target is above 0": lambda s: masked_targets(s).any(),
    "are the targets probabilities": lambda s: (
        len(masked_targets(s)) and "one_hot" in s
    ),
    "call `log` or `exp` yourself": lambda s: ".exp()" in s,
    "label below 0 or above 1": lambda s: (
        "binary" in s and not set(last(s).y.tolist()) <= {0, 1}
    ),
    "input of `NLLLoss` above 0": lambda s: (
        "nll_loss" in s and run(s).steps[0].logits.max() > 0
    ),
    "outcome a measurement": never,
    "from the first step": lambda s: run(s).losses[0] == 0,
    "when you run it twice": logits_change,
    "when it is padded": never,
}


def rows(text, label):
    """The cells of the first table after a label."""
    table = re.search(rf"(?s)\({label}\)=.*?\n\|---[-|]*\n(.*?)\n\n", text)[1]
    return [line[2:-2].split(" | ") for line in table.splitlines()]


def sent_to(cell):
    return re.findall(r"\(#(loss-[\w-]+)\)", cell)


def follow(entry, script):
    """The cause that the page gives, for a reader who starts at this entry."""
    if entry == "messages":
        for message, meaning in re.findall(r"(?m)^\| `(.+?)` \| (.+?) \|", PAGE):
            pattern = ".+".join(map(re.escape, message.split("…")))
            if re.match(pattern, run(script).error):
                return meaning
        return "no message fits"
    for question, cause, fix in rows(PAGE, entry):
        (answer,) = [ANSWERS[words] for words in ANSWERS if words in question]
        if not (found := answer(script)):
            continue
        if answer is problems:
            meaning = dict(rows(RECIPES, "recipe-check-model"))[found[0]]
            if found[0] == "gradients":
                return meaning
            return follow(sent_to(meaning)[0], script)
        return follow(sent_to(fix)[0], script) if sent_to(fix) else cause
    return "no row fits"
