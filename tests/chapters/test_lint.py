"""The lint of the pages' cells."""

from tests.chapters.lint import faults


def test_a_fault_is_placed_on_its_line_of_the_page():
    page = "# A page\n\n```{code-cell}\n:tags: [hide-input]\n\nimport os\n```\n"
    assert faults({"a/page": page}).startswith("book/a/page.md:6:8: F401")
    assert faults({"a/page": page + "```{code-cell}\nos.sep\n```\n"}) == ""
