import pytest
from hypothesis import given
from hypothesis import strategies as st

from lore_engine.formats.chunks import count_tokens, cut

texts = st.lists(st.sampled_from(["word ", "End. ", "\n\n", "\n", "龍", "x" * 300]), min_size=1).map("".join)


@pytest.mark.long
@given(texts)
def test_every_word_is_in_one_stretch_and_none_is_too_long(text):
    parts = [text[start:end] for start, end in cut(text, 20)]
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert max(map(count_tokens, parts)) <= 20


def test_paragraphs_are_kept_whole_where_they_fit():
    text = "One two. Three four.\n\nFive six. Seven eight.\n\n" + "Nine ten. " * 4
    parts = [text[start:end].strip() for start, end in cut(text, 8)]
    assert parts == ["One two. Three four.", "Five six. Seven eight.", *["Nine ten. Nine ten."] * 2]


def test_an_overlap_repeats_the_last_words():
    text = "a b c d. e f g h. i j k l."
    assert [text[start:end].strip() for start, end in cut(text, 8, 3)] == [
        "a b c d.",
        "c d. e f g h.",
        "g h. i j k l.",
    ]
