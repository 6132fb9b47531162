"""The recipe that reads a file gives the clean answer, or names what is wrong."""

import csv
import re

import pytest

from tests.site.recipes import follow

CLEAN = "depth,flipper,kind\n18.7,181,Adélie\n17.4,186,Adélie\n13.2,211,Gentoo\n"


@pytest.fixture
def answer(site, tmp_path):
    def for_file(text, *edits, encoding="utf-8", **data):
        path = tmp_path / "birds.csv"
        path.write_bytes(text.encode(encoding))
        return follow("is-my-csv-separable", edits, source=path, **data).printed

    return for_file


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " ,"),
        CLEAN.replace("181,Adélie", "181,Adélie "),
        CLEAN.replace("181,Adélie", '181," Adélie\xa0"'),
        CLEAN.replace(",", "; "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("depth,flipper,kind", "Depth,FLIPPER,Kind"),
        CLEAN.replace("depth,flipper,kind", " depth , flipper ,kind "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("ie\n", "ie,\n").replace("oo\n", "oo,\n"),
        re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    ],
)
def test_a_csv_as_spreadsheets_save_it(answer, text):
    assert answer(text) == answer(CLEAN)


@pytest.mark.parametrize("label", ["None", "NA", "null"])
def test_a_label_that_looks_missing(answer, label):
    assert f"class '{label}'" in answer(CLEAN.replace("Gentoo", label))


def test_na_is_missing_once_the_reader_says_so(answer):
    with pytest.raises(ValueError, match="missing"):
        answer(CLEAN.replace("Gentoo", "NA"), ('[""]', '["", "NA"]'))


def test_a_comma_in_a_header(answer):
    text = CLEAN.replace("depth", '"depth, mm"')
    said = answer(text, features=["depth, mm", "flipper"])
    assert said.replace("depth, mm", "depth") == answer(CLEAN)


def test_an_empty_row_does_not_round_nanoseconds(answer):
    text = f"t,kind\n{17 * 10**17},a\n,\n{17 * 10**17 + 1},b\n"
    with pytest.raises(ValueError, match=r"(?i)subtract"):
        answer(text, features=["t"])


@pytest.mark.parametrize(
    ("text", "encoding", "cause", "edits"),
    [
        (CLEAN, "cp1252", "decode", [("utf-8-sig", "cp1252")]),
        (CLEAN, "utf-16", "decode", [("utf-8-sig", "utf-16")]),
        ("A,,\n\n" + CLEAN, "utf-8", "has .'A'", [("sep=", "skiprows=2, sep=")]),
        (
            CLEAN.replace("d\n", "d\nmm,mm,\n"),
            "utf-8",
            "mm",
            [("sep=", "skiprows=[1], sep=")],
        ),
        (
            re.sub(r"(\d+)\.(\d)", r'"\1,\2"', CLEAN),
            "utf-8",
            "18,7",
            [('decimal="."', 'decimal=",", thousands="."')],
        ),
    ],
)
def test_each_setting_in_the_table_mends_an_error(answer, text, encoding, cause, edits):
    with pytest.raises(ValueError, match=cause):
        answer(text, encoding=encoding)
    assert answer(text, *edits, encoding=encoding) == answer(CLEAN)


def test_a_separator_of_thousands(answer):
    text = CLEAN.replace("211", '"2,110"')
    with pytest.raises(ValueError, match="2,110"):
        answer(text)
    told = answer(text, ("sep=", 'thousands=",", sep='))
    assert told == answer(CLEAN.replace("211", "2110"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("186", "", "flipper"),
        ("186", "unknown", "unknown"),
        ("Gentoo", "", "missing"),
        ("181,Adélie", "181,adelie", "adelie"),
        ("depth", "dept", r"'depth'; the file has \['dept', 'flipper', 'kind'\]"),
        ("flipper", "Depth", "need one column 'depth'"),
        ("186", "1,860", "Expected 3 fields in line 3, saw 4"),
        ("181", "1,810", "does not match length"),
    ],
)
def test_a_faulty_csv_names_the_cause(answer, old, new, cause):
    with pytest.raises((ValueError, Warning), match=cause):
        answer(CLEAN.replace(old, new))


@pytest.mark.parametrize("separator", ",;\t")
def test_a_space_inside_a_header(answer, separator):
    text = CLEAN.replace("depth", "Bill Depth").replace(",", separator)
    said = answer(text, features=["bill_depth", "flipper"])
    assert said.replace("bill_depth", "depth") == answer(CLEAN)


def test_an_empty_line_above_the_header(answer):
    with pytest.raises(csv.Error, match="Could not determine delimiter"):
        answer("\n" + CLEAN)
    assert answer("\n" + CLEAN, ("sep=", "skiprows=1, sep=")) == answer(CLEAN)


def test_excels_line_that_names_the_separator(answer):
    text = "sep=;\n" + CLEAN.replace(",", ";")
    with pytest.raises((ValueError, Warning), match="header"):
        answer(text)
    assert answer(text, ("sep=", "skiprows=1, sep=")) == answer(CLEAN)


def test_a_named_separator_settles_a_comma_in_a_header(answer):
    text = CLEAN.replace(",", ";").replace("depth", "depth, mm")
    names = {"features": ["depth, mm", "flipper"]}
    with pytest.raises(ValueError, match="the file has"):
        answer(text, **names)
    said = answer(text, ("sep=None", 'sep=";"'), **names)
    assert said.replace("depth, mm", "depth") == answer(CLEAN)
