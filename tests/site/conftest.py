"""The Python that runs a block in the browser, to be tried without one."""

import sys

import pytest


@pytest.fixture
def runner(site, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(site / "_static/run")
    return __import__("runner")
