"""What the search is given."""


def test_only_our_own_index_is_shipped(site):
    assert not (site / "searchindex.js").exists()
    assert (site / "_static/search/passages.js").read_text("utf-8").count("…") < 20
