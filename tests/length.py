"""Long tests run only with `--long`, as they do in CI. Mark one `long` if it takes most of a second."""

import pytest

_SLOW_FIXTURES = {"browser", "cluster", "program", "real_embedder", "shared"}
"""These start a server or a model, or hold real books and vaults. A test that uses one is long without a mark."""


def mostly_long(seeds):
    """Parameters of which only the first is in every run."""
    return [seeds[0], *(pytest.param(seed, marks=pytest.mark.long) for seed in seeds[1:])]


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="Run the long tests as well.")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: it runs only with --long")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("long"):
        config.hook.pytest_deselected(items=list(filter(_is_long, items)))
        items[:] = [item for item in items if not _is_long(item)]


def _is_long(item):
    return item.get_closest_marker("long") or _SLOW_FIXTURES.intersection(item.fixturenames)
