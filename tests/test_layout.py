"""The layers of the package, and what it shows to its users."""

import ast
import inspect
import pickle
import re
import subprocess
import sys
from importlib.util import resolve_name

import pytest

import entroplane as ep
from tests.checkout import ROOT

SOURCE = ROOT / "src"
LAYERS = [
    "_pickles",
    "_results",
    "_inputs",
    "_information",
    "_geometry",
    "_logistic",
]
FILES = sorted((SOURCE / "entroplane").rglob("*.py"))
PUBLIC = {name: getattr(ep, name) for name in ep.__all__}
CLASSES = [value for value in PUBLIC.values() if inspect.isclass(value)]


def imports(path):
    package = ".".join(path.parent.relative_to(SOURCE).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)


def test_each_layer_imports_only_from_those_below():
    crossings = set()
    for path in FILES:
        layer = path.relative_to(SOURCE / "entroplane").parts[0].removesuffix(".py")
        for module, _ in imports(path) if layer in LAYERS else []:
            if module.startswith("entroplane"):
                crossings.add((layer, module.split(".")[1]))
    assert ("_logistic", "_information") in crossings
    assert all(LAYERS.index(low) <= LAYERS.index(high) for high, low in crossings)


def test_no_private_name_crosses_a_module():
    for path in FILES:
        for module, name in imports(path):
            is_module = (SOURCE / module.replace(".", "/") / f"{name}.py").exists()
            assert is_module or not name.startswith("_"), f"{path.name} imports {name}"
        for node in ast.walk(tree := ast.parse(text := path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and "teaching" not in path.parts:
                name, own = node.attr, ast.unparse(node.value) in ("self", "cls")
                if name.startswith("_") and not name.startswith(
                    ("__", "_replace", "_make", "_fields")
                ):
                    assert own or re.search(rf"(def |  ){name}[(:]", text), (
                        f"{path.name} reads {name}"
                    )
        assert ast.get_docstring(tree), f"{path.name} does not say what it is for"


def test_no_public_function_returns_any():
    methods = [
        method
        for kind in CLASSES
        for name, method in inspect.getmembers(kind, inspect.isfunction)
        if not name.startswith("_")
    ]
    functions = [*filter(inspect.isfunction, PUBLIC.values()), *methods]
    returned = [str(inspect.get_annotations(f)["return"]) for f in functions]
    assert len(returned) > 25
    assert "typing.Any" not in returned


@pytest.mark.parametrize("kind", CLASSES)
def test_a_public_class_shows_its_source(kind):
    assert f"class {kind.__name__}(" in inspect.getsource(kind)


WITHOUT_SCIPY = """
import pickle, sys
import numpy
before = set(sys.modules)
import entroplane as ep

p, z = [[0.9, 0.1], [0.2, 0.8]], [[2.0, 0], [1, 3]]
ep.entropy(p), ep.cross_entropy(p, p), ep.kl_divergence(p, p)
ep.gaussian_cross_entropy(0, 1, 2, 3)
ep.bin_probabilities([1], ep.shared_edges([0, 2]))
ep.binary_cross_entropy([0, 1], p[0]), ep.categorical_cross_entropy([0, 1], p)
ep.sigmoid_cross_entropy([0, 1], z[0]), ep.sigmoid_cross_entropy_grad([0, 1], z[0])
ep.softmax_cross_entropy([0, 1], z), ep.softmax_cross_entropy_grad([0, 1], z)
ep.softmax(z), ep.log_softmax(z), ep.softmax_kl_divergence(z, z)
plane = ep.perceptron(z, [0, 1]).hyperplane
plane.side(z), plane.distance(z), repr(plane)
fit = pickle.load(sys.stdin.buffer)
fit.predict_proba([1, 2]), fit.table(), repr(fit)

loaded = {name.split(".")[0] for name in set(sys.modules) - before}
print(*sorted(loaded - sys.stdlib_module_names - {"numpy"}))
"""


def test_formulas_planes_and_predictions_load_only_numpy():
    fit = pickle.dumps(ep.fit_logistic([0, 1, 2], [0, 1, 0], confidence=0.9))
    command = [sys.executable, "-c", WITHOUT_SCIPY]
    run = subprocess.run(command, input=fit, capture_output=True)
    assert run.stdout.split() == [b"entroplane"], run.stderr


def test_type_checkers_see_the_same_names_and_arguments():
    stub = ast.parse((SOURCE / "entroplane/__init__.pyi").read_text("utf-8"))
    seen = set()
    for node in stub.body:
        if isinstance(node, ast.ImportFrom):
            seen.update(alias.asname for alias in node.names if alias.asname)
        else:
            seen.add(node.name)
            arguments = [arg.arg for arg in node.args.args + node.args.kwonlyargs]
            assert arguments == list(inspect.signature(PUBLIC[node.name]).parameters)
    assert seen == set(PUBLIC)


def test_the_map_of_the_code_names_real_files_and_every_logistic_one():
    text = (ROOT / "book/appendix/code-map.md").read_text("utf-8")
    named = set(re.findall(r"`([\w/]+\.py)`", text))
    of_the_site = set(re.findall(r"`(_(?:ext|static)/[\w/.]+)`", text))
    assert of_the_site and all((ROOT / "book" / name).exists() for name in of_the_site)
    assert all(any(path.match(name) for path in FILES) for name in named - of_the_site)
    logistic = {path.name for path in FILES if path.parent.name == "_logistic"}
    assert logistic - {name.split("/")[-1] for name in named} == {"__init__.py"}
