import re
import shlex
from pathlib import Path

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_a_first_world_works_as_the_readme_says(lore, tmp_path):
    assert lore("init").code == 0
    (tmp_path / "people.yaml").write_text(*blocks("yaml"))
    outcomes = [lore(*shlex.split(line, comments=True)[1:]) for line in blocks("sh")[1].splitlines()]
    assert [outcome.code for outcome in outcomes] == [0, 0, 0, 0]
    _, ruled, public, connection = outcomes
    assert ruled.json["was_true"] is True
    assert [fact["relation"] for fact in public.json["facts"]] == ["RULED"]
    assert "mcpServers" in connection.out
    exec(*blocks("python"))
