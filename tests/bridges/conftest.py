import os
import shutil

import pytest

from tests.cli.conftest import lore  # noqa: F401


@pytest.fixture(scope="session")
def program():
    """Finds one of those that `.ci/servers` installs."""

    def program(name):
        if not (found := shutil.which(name)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH; see .ci/servers")
        return found

    return program
