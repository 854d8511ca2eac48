"""The demo questions, put to a real model.

Name it in LORE_TEST_LLM_URL and LORE_TEST_LLM_MODEL. `local_model/serve.sh FOLDER` serves a small one at
http://127.0.0.1:8080/v1.
"""

import json
import os
import subprocess
import sys

import pytest

from tests.agent.demo import QUESTIONS

URL = os.environ.get("LORE_TEST_LLM_URL")


@pytest.mark.skipif(not URL, reason="LORE_TEST_LLM_URL names no real model")
@pytest.mark.parametrize("question", QUESTIONS, ids=["who", "when", "lineage", "images", "consistency"])
def test_a_real_model_answers(mardonari, question):
    model = {"LORE_LLM_URL": URL, "LORE_LLM_MODEL": os.environ.get("LORE_TEST_LLM_MODEL", "local")}
    command = [sys.executable, "-m", "lore_engine", "ask", question.text, "--json", "--world", mardonari.root]
    # A small model has no room for the templates' tools as well.
    command += ["--tools", "core,lineage,images,checks", "--steps", "3"]
    ran = subprocess.run(
        command, env={"LORE_LLM_TIMEOUT": "1800", **os.environ, **model}, capture_output=True, check=False
    )
    print(ran.stdout.decode())
    assert ran.returncode == 0, ran.stdout
    assert question.faults(json.loads(ran.stdout)) == []
