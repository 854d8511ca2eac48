import pytest

from lore_engine.model.sentences import sentences_of


@pytest.mark.parametrize(
    "sentences",
    [
        ["The letter was sent on to Mr. Reed and J. Bram. ", "It never came."],
        ["“Is that the ferry coming in?” she asked him\nagain. ", "It was."],
        ["Yes. No. The ferry has not come.\n", "Wait."],
        ["Ann: is that the ferry coming in\n", "Bram: no it is only a barge\n", "- an item"],
        ["A title that has no full stop\n\n", "Text."],
        ["渡し船は夜明けに岸を離れて、二度と戻っては来なかった。", "雨だ。"],
        [""],
    ],
)
def test_a_text_is_cut_where_its_sentences_end(sentences):
    assert sentences_of("".join(sentences)) == sentences


@pytest.mark.parametrize(
    "speaker", ["ann", "Old Tom", "Dr. O'Neil", "Sam (as Pim)", "[10:32] Old Tom", "1/2/24, 9:05 PM - Éa"]
)
def test_each_turn_of_a_chat_is_a_sentence(speaker):
    turns = [f"{speaker}: we go down the stairs now\n", f"{speaker}: wait for me, and\nthen he said: no"]
    assert sentences_of("".join(turns)) == turns
