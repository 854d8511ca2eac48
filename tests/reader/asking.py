"""What a reader has, in short."""


def names(world, upto):
    """The name of each entity, by its id."""
    return {one["id"]: one["name"] for one in world.call("find_entities", upto=upto)["entities"]}


def facts(world, upto):
    """Each fact as its words, with its dates after them."""

    def words(one):
        window = (
            f" {one['valid_from'] or ''}..{one['valid_until'] or ''}"
            if one["valid_from"] or one["valid_until"]
            else ""
        )
        return f"{one['subject']} {one['relation']} {one['object']}{window}"

    return sorted(map(words, world.call("find_facts", upto=upto)["facts"]))


def first_told(world, words, chapters=4):
    """The first chapter at which some fact has these words, or None."""
    told = (
        number
        for number in range(1, chapters + 1)
        if any(words in one for one in facts(world, f"chapter {number}"))
    )
    return next(told, None)
