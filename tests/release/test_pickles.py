import copy
import dataclasses
import pickle
from pathlib import Path

import numpy as np
import pytest

import entroplane as ep
from tests.release.results import APART, MIXED, X, results

# Version 3 is what release 0.2.0 stores. A result that came later is in none of them.
VERSIONS = 1, 2, 3
STORED = {
    (version, name): stored
    for version in VERSIONS
    for name, stored in pickle.loads(
        Path(__file__).with_name(f"version-{version}.pickle").read_bytes()
    ).items()
}
TODAY = results()


class Wall(ep.Hyperplane):
    pass


def contents(result):
    """Every stored value, through nested results."""
    for name, value in vars(result).items():
        if dataclasses.is_dataclass(value):
            yield from ((f"{name}.{inner}", v) for inner, v in contents(value))
        else:
            yield name, value


@pytest.mark.parametrize(("version", "name"), STORED)
def test_an_old_result_opens_whole(version, name):
    (old, printed), new = STORED[version, name], dict(contents(TODAY[name]))
    assert type(old) is type(TODAY[name])
    assert repr(old).startswith(printed)  # A later release may add a line of advice.
    assert repr(dataclasses.replace(old) if name != "plane" else old) == repr(old)
    for field, value in contents(old):
        if np.asarray(value).dtype.kind == "f":
            np.testing.assert_allclose(value, new[field], atol=1e-9, err_msg=field)
        else:
            np.testing.assert_array_equal(value, new[field], err_msg=field)


def test_every_result_class_is_recorded():
    classes = {kind for kind in vars(ep).values() if isinstance(kind, type)}
    assert {type(result) for result in TODAY.values()} == classes


@pytest.mark.parametrize("version", VERSIONS)
def test_old_results_still_work(version):
    old = {name: result for (v, name), (result, _) in STORED.items() if v == version}
    if version > 1:
        assert old["many"].verify(X, list("aabbcc"))
        assert old["many, no"].verify(X.a, list("abacab"))
        assert len(old["Firth"].table()["p_value"]) == 3
    assert old["yes"].verify(X, APART)
    assert old["no"].verify(X, MIXED)
    assert old["plane"] == ep.Hyperplane([1, 2], 3, names=["a", "b"])
    assert old["margin"].hyperplane.side(X).tolist() == [-1, -1, -1, 1, 1, 1]
    np.testing.assert_array_equal(old["run"].path, old["walked"].path)
    assert old["fit"].predict_proba([4, 1]) == pytest.approx(0.54244, abs=1e-5)
    assert old["fit"].table()["term"] == ["intercept", "a", "b"]
    assert old["fit"].coef_interval is None
    with pytest.raises(ValueError, match="in that order"):
        old["fit"].predict_proba(X[["b", "a"]])


def test_a_restored_result_is_still_read_only():
    restored = [result for result, _ in STORED.values()]
    for result in TODAY.values():
        restored += [pickle.loads(pickle.dumps(result)), copy.deepcopy(result)]
    arrays = [v for r in restored for _, v in contents(r) if isinstance(v, np.ndarray)]
    assert len(arrays) > 50
    assert not any(array.flags.writeable for array in arrays)


@pytest.mark.parametrize("name", TODAY)
def test_a_pickle_records_only_public_names(name):
    stored = pickle.dumps(TODAY[name])
    assert b"entroplane" in stored
    assert b"entroplane." not in stored
    assert repr(pickle.loads(stored)) == repr(TODAY[name])


@pytest.mark.parametrize("stored_as", [np.int32, np.longlong, np.uint16])
def test_integers_print_alike_whatever_platform_stored_them(stored_as):
    """In WebAssembly, dividing indices gives C's int, which prints as dtype=int32."""
    checked = 0
    for result in TODAY.values():
        for name, value in vars(result).items():
            if isinstance(value, np.ndarray) and value.dtype.kind == "i":
                foreign = object.__new__(type(result))
                foreign.__setstate__(vars(result) | {name: value.astype(stored_as)})
                for array in value, getattr(foreign, name):
                    assert array.dtype.char == np.dtype(int).char
                checked += 1
    assert checked >= 6


def test_a_subclass_is_recorded_under_its_own_name():
    assert type(pickle.loads(pickle.dumps(Wall([1], 2)))) is Wall
