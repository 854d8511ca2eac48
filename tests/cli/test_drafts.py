def test_front_matter_sets_the_scene_and_comments_are_skipped(lore, folder, tmp_path_factory):
    draft = tmp_path_factory.mktemp("drafts") / "one.md"
    draft.write_bytes(b"\xef\xbb\xbf---\r\ntime: 400\r\n---\r\n%% Myra Vale %%\r\nMira woke.\r\n")
    code, out, _ = lore("check-draft", draft)
    assert code == 0
    assert f"{draft}:5: warning not-yet-born: Mira Vale is not yet born in year_400" in out
    assert "Myra" not in out
    assert "Not checked:" in out
    assert lore("check-draft", draft, "--at", "420", "--json").json["problems"] == []


def test_an_error_in_the_lore_exits_with_1(lore, folder, tmp_path_factory):
    aside = tmp_path_factory.mktemp("drafts")
    (aside / "one.txt").write_text("She ruled.")
    (aside / "claims.yaml").write_text("facts: [{subject: Mira Vale, relation: RULED, object: Fen, at: 300}]")
    code, out, _ = lore("check-draft", aside / "one.txt", "--claims", aside / "claims.yaml")
    assert code == 1
    assert " error " in out
    assert "cannot be read" in lore("check-draft", aside / "none.md").err


def test_flags_say_which_scene_it_is_and_who_is_there(lore, folder, tmp_path_factory):
    (folder / "plan.yaml").write_text("scenes: [{scene: chapter 1, when: 400}]")
    draft = tmp_path_factory.mktemp("drafts") / "one.md"
    draft.write_text("She woke.")
    code, out, _ = lore(
        "check-draft", draft, "--scene", "ch. 1", "--present", "Mira Vale, Nemo", "--where", "Erewhon"
    )
    assert code == 1
    assert "error present-outside-life: Mira Vale is present in chapter 1" in out
    assert out.count("warning unclear-scene-name") == 2
