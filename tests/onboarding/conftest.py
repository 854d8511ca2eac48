import pytest

from lore_engine.onboarding.proposal import propose


@pytest.fixture
def start(desk):
    def start(files):
        for name, text in files.items():
            (desk.root / name).parent.mkdir(parents=True, exist_ok=True)
            (desk.root / name).write_text(text, encoding="utf-8")
        desk.proposal = propose(desk.root)
        desk.report = desk.write({"lore.yaml": desk.proposal.text})
        assert desk.report["errors"] == []
        return desk

    return start
