"""Tests marked `long` run only with `--long`, as they do in CI."""

import pytest


def mostly_long(seeds, quick):
    """Parameters of which only the first few are in every run."""
    return [*seeds[:quick], *(pytest.param(seed, marks=pytest.mark.long) for seed in seeds[quick:])]


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="Run the long tests as well.")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: it runs only with --long")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("long"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]
