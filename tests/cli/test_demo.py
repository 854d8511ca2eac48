import shlex

import pytest

from tests.docs.manual import blocks, shows


@pytest.mark.long
def test_the_demo_answers_as_the_readme_shows_and_its_next_step_works(lore):
    demo = lore("demo")
    assert demo.code == 0
    (excerpt,) = blocks("README.md", "text")
    assert shows(demo.out, excerpt.text)
    (step,) = (line for line in demo.out.splitlines() if "Ask it yourself:" in line)
    _, *arguments = shlex.split(step.partition(":")[2])
    assert lore(*arguments).code == 0


def test_the_demo_leaves_a_folder_with_files_alone(lore, tmp_path):
    (tmp_path / "novel.md").write_text("Mine.")
    assert lore("demo", ".").code == 1
    assert [path.name for path in tmp_path.iterdir()] == ["novel.md"]
