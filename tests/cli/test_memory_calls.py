def test_a_memory_tool_can_be_called_without_naming_its_group(lore, tmp_path):
    (tmp_path / "lore.yaml").touch()
    (tmp_path / "memory.jsonl").write_bytes(b'{"type": "entity", "name": "Bob"}')
    assert [one["name"] for one in lore("call", "read_graph", "--json").json["entities"]] == ["Bob"]
    assert "unknown tool" in lore("call", "read_graph", "--tools", "core").err
