from functools import partial

from lore_engine.view.cache import SharedCache


def test_a_full_cache_drops_only_what_was_used_longest_ago():
    cache, computed = SharedCache(2), []
    for key in "abacab":
        assert cache.get_or_compute(key, partial(computed.append, key)) is None
    assert computed == ["a", "b", "c", "b"]
