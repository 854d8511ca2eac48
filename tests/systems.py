"""Tests marked `posix` or `linux` say why they are skipped on other systems. So do those that may make no link."""

import sys

import pytest

_NEEDS = {
    "posix": (sys.platform != "win32", "it needs signals, fork, modes, links or sh, which Windows lacks"),
    "linux": (sys.platform == "linux", "it needs /proc, or something else that only Linux has"),
}
_PRIVILEGE_NOT_HELD = 1314


def pytest_configure(config):
    for name, (_, reason) in _NEEDS.items():
        config.addinivalue_line("markers", f"{name}: {reason}")


def pytest_runtest_setup(item):
    for name, (is_met, reason) in _NEEDS.items():
        if not is_met and item.get_closest_marker(name):
            pytest.skip(reason)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except OSError as error:
        if getattr(error, "winerror", None) == _PRIVILEGE_NOT_HELD:
            pytest.skip("making links takes a privilege on Windows")
        raise
