import pytest

from tests.formats.books.making import hits, scenes, shelve, who_finds
from tests.story.outlines import outline_of

BOOK = """红楼梦
目录
第一回 甄士隐
第二回 冷子兴

楔子
\u3000\u3000很久以前。
第一回\u3000甄士隐
\u3000\u3000林黛玉进了贾府。
\u3000\u3000第二回合他输了。后来天黑了。
第二回\u3000冷子兴
\u3000\u3000宝玉睡着了。
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_chinese_text_with_a_paragraph_to_each_line(desk, encoding):
    shelve(desk, {"书.txt": BOOK.encode(encoding)})
    assert [one[:2] for one in scenes(desk)] == [
        ("prologue", ""),
        ("chapter 1", "甄士隐"),
        ("chapter 2", "冷子兴"),
    ]
    assert outline_of(desk).scenes[2].words == 5
    assert not hits(desk.world.viewed_as(upto="第一回"), "宝玉")


def test_starts_may_quote_half_a_chinese_sentence(desk):
    shelve(desk, {"书.txt": BOOK, "scenes.yaml": "scenes: [{scene: chapter 1, starts: 后来}]"})
    assert scenes(desk)[2] == ("chapter 1 scene 2", "甄士隐", "后来天黑了。")


def test_bare_chinese_numbers_and_a_line_that_only_begins_like_a_heading(desk):
    shelve(desk, {"书.txt": "一\n翠翠在渡口。\n第一回见他\uff0c是在端午\n那一天。\n二\n船走了。\n"})
    assert [address for address, *_ in scenes(desk)] == ["chapter 1", "chapter 2"]


@pytest.mark.parametrize("mark", ["#", "# # #", "###", "***"])
@pytest.mark.parametrize("heading", ["## GM notes", "\nGM NOTES"])
def test_no_scene_break_ends_a_secret_section(desk, heading, mark):
    text = f"# Chapter 1\n\nRain.\n\n{mark}\n\nA heron.\n\n{heading}\n\nPlans.\n\n{mark}\n\nA walrus.\n\n"
    shelve(desk, {"salt.md": f"{text}# Chapter 2\n\nAn egret."})
    assert [who_finds(desk, word) for word in ("heron", "walrus", "egret")] == ["all", "author", "all"]
    assert [first for *_, first in scenes(desk)] == ["Rain.", "A heron.", "An egret."]


def test_project_gutenbergs_header_and_licence_are_left_out(desk):
    start, end = (f"\n\n*** {word} OF THE PROJECT GUTENBERG EBOOK SALT ***\n\n" for word in ("START", "END"))
    story = "By a heron\n\nCHAPTER I.\n\nRain fell.\n\nCHAPTER II.\n\nAn egret flew."
    shelve(desk, {"salt.txt": f"The Project Gutenberg eBook of a walrus{start}{story}{end}A narwhal."})
    found = [who_finds(desk, word) for word in ("walrus", "heron", "egret", "narwhal")]
    assert found == ["nobody", "all", "all", "nobody"]
