"""`lore check`."""

import json
import subprocess
import sys

import pytest

from tests.worlds import findings, sketch

pytestmark = pytest.mark.long


def check(desk, *options):
    command = [sys.executable, "-m", "lore_engine", "check", "--world", desk.root, *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_errors_fail_and_are_listed_in_the_order_of_the_files(mardonari):
    run = check(mardonari)
    *lines, total = run.stdout.splitlines()
    assert [line.split(": ")[1] for line in lines] == [
        "error secrecy-honors-npc-tier",
        "warning parent-too-young",
        "warning unlinked-entity",
        "error incompatible-relations",
        "error acts-after-death",
        "error wrong-subject-type",
        "error wrong-object-type",
    ]
    assert lines[2].startswith("mistakes.yaml:4: ")
    assert (total, run.returncode) == ("Found 5 errors and 2 warnings.", 1)


def test_warnings_pass_and_json_is_uncut(build):
    desk = build(sketch("; ".join(f"stray{number} rank: 1" for number in range(60))))
    run = check(desk, "--json")
    result = json.loads(run.stdout)
    assert (result["count"], run.returncode) == (60, 0)
    assert sorted(result["violations"], key=lambda one: one["id"]) == findings(desk.world)


def test_an_unreadable_file_fails_even_without_findings(desk):
    desk.write({"lore.yaml": "", "bad.yaml": "entities: [{name: Ann, born: 3th_age.year_1}]"})
    run = check(desk)
    assert run.returncode == 1
    assert "bad.yaml:1" in run.stdout + run.stderr


def test_it_repeats_the_warnings_of_files_that_were_read_before(desk):
    (warning,) = desk.write({"lore.yaml": "", "cast.csv": "name,born\nAnn,Blorp 7\n"})["warnings"]
    assert check(desk).stderr.strip() == warning
