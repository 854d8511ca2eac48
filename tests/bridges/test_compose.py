"""The compose file, as the real `docker-compose` reads it. No container is run."""

import json
import os
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
PASSWORDS = ("POSTGRES_PASSWORD", "S3_PASSWORD", "NEO4J_PASSWORD")


@pytest.fixture
def config(program, tmp_path):
    def config(*options, **changes):
        settings = {name: f"p@ss:{name}" for name in PASSWORDS} | {"LORE_FOLDER": str(tmp_path)} | changes
        command = [
            program("docker-compose"),
            "--env-file",
            os.devnull,
            *options,
            "config",
            "--format",
            "json",
        ]
        given = {name: text for name, text in settings.items() if text is not None} | {"HOME": str(tmp_path)}
        return subprocess.run(command, cwd=CHECKOUT, env=given, capture_output=True, text=True, check=False)

    return config


def test_the_stack_is_valid_checked_and_on_loopback(config):
    assert json.loads(config().stdout)["services"].keys() == {"lore", "postgres", "s3"}
    services = json.loads(config("--profile", "neo4j").stdout)["services"]
    assert {port["host_ip"] for one in services.values() for port in one.get("ports", ())} == {"127.0.0.1"}
    assert {name for name, one in services.items() if "healthcheck" in one} == {"postgres", "s3", "neo4j"}
    lore = services["lore"]["environment"]
    assert lore["PGPASSWORD"] == services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert lore["LORE_S3_SECRET"] == services["s3"]["environment"]["AWS_SECRET_ACCESS_KEY"]
    assert lore["LORE_S3_KEY"] == services["s3"]["environment"]["AWS_ACCESS_KEY_ID"]
    assert f"neo4j/{lore['LORE_NEO4J_PASSWORD']}" == services["neo4j"]["environment"]["NEO4J_AUTH"]


@pytest.mark.parametrize("name", PASSWORDS)
@pytest.mark.parametrize("value", [None, ""])
def test_no_password_has_a_default(config, name, value):
    refusal = config(**{name: value})
    assert refusal.returncode != 0
    assert name in refusal.stderr
