import pytest

from lore_engine.model.template import ExpressionError
from lore_engine.templates.cel import compile_expression

VALUES = {
    "crew": 3,
    "price": 1.5,
    "name": "Héron",
    "lost": None,
    "ports": [1, 2, 3],
    "ship": {"masts": 2, "flag": None},
    "map": "chart",
}
RESULTS = {
    "1 + 2 * 3 - -4": 11,
    "[crew / 2, -7 / 2, -7 % 2, 0x1F, 2u + 1u == 3, .5e1]": [1, -3, -1, 31, True, 5.0],
    "-9223372036854775808": -(2**63),
    "crew * price": 4.5,
    "crew / 2 * price": 2.25,
    "size(ports) * 0.5": 1.5,
    "ports.map(port, port * price)": [1.5, 3.0, 4.5],
    "price / 0.0 > 1e300": True,
    "crew == 3.0 && price < crew && 1.0 in ports": True,
    "true in ports || [dyn(true)] == [1] || name == 1 || lost == 0": False,
    "lost > 0 || true": True,
    "lost > 0 && false": False,
    "lost == null ? null : lost + 1": None,
    "[has(ship.flag), has(ship.keel), 'masts' in ship, ship['masts'], ports[1]]": [True, False, True, 2, 2],
    "[ports.all(p, p > 0), ports.exists(p, p > 2), ports.exists_one(p, p > 1)]": [True, True, False],
    "ports.filter(p, p > 1) + ports.map(p, p > 2, p * 2)": [2, 3, 6],
    "[lost, 1].exists(one, one > 0)": True,
    "ship.map(key, key)": ["masts", "flag"],
    "[1].map(crew, [2].map(crew, crew) + [crew]) + [crew]": [[2, 1], 3],
    "[name.size(), name.contains('é'), name.startsWith('H'), name.endsWith('x')]": [5, True, True, False],
    "[name.matches('r.n$'), matches(name, '^r')]": [True, False],
    f"'{'a' * 200}!'.matches('^(a+)+$')": False,
    "[string(price), string(2.0), string(1234567.0), string(true)]": ["1.5", "2", "1.234567e+06", "true"],
    "[int(price), int('12'), double(crew), bool('true'), bytes('é')]": [1, 12, 3.0, True, "é".encode()],
    r"""'\u00e9\x41\101\n' + r'\n' + '''it's''' // A comment.""": "éAA\n\\nit's",
    "type(crew) == int && type(lost) == null_type": True,
    "{'a': {1: map}}": {"a": {1: "chart"}},
    "string(timestamp('2020-02-28T23:00:00+02:00') + duration('26h0.5s'))": "2020-02-29T23:00:00.500Z",
    "[timestamp(0).getDayOfWeek('-05:00'), duration('1h30m').getMinutes()]": [3, 90],
    " || ".join(["lost"] * 200) + " || true": True,
}
MISTAKES = {
    "true || crwe > 0": "there is no `crwe`",
    "ports.all(port, true) && port > 0": "there is no `port`",
    "name.lower()": "there is no method `lower`, only size",
    "__import__('os')": "there is no function `__import__`",
    "crew = 3": "`=` is not expected at character 6",
    "crew > 0 and true": "`and` is not expected at character 10",
    "crew +": "it ends too soon",
    r"'\q'": "unknown escape",
    "1 + 'a'": "`+` cannot take int and string",
    "size(ports) == '3'": "`==` cannot take int and string",
    "crew + 1 && true": "a condition needs bool",
    "size(ports, ports)": "`size` cannot take a value and a value",
    "has(crew)": "`has` takes one field",
    "ports.all(true)": "`all` takes a name and an expression",
    "9223372036854775808": "too large",
    "+".join("1" * 40): "nests more than 32 deep",
    "!" * 1900 + "true": "nests more than 32 deep",
}
FAILURES = {
    "lost > 0": "`>` cannot take null and int",
    "lost || false": "a condition needs bool, and has null",
    "lost.masts": "`.masts` needs map, and has null",
    "lost.all(one, true)": "`all` needs list or map, and has null",
    "ship.keel": "there is no key `keel`",
    "name.__class__": "needs map, and has string",
    "ports[-1]": "a list of 3 has no item -1",
    "crew % 0": "`%` has no result for 3 and 0",
    "int(name)": "`int` has no result for 'Héron'",
    "name.matches('(')": "not a valid regular expression",
    "{'a': 1, 'a': 2}": "must differ",
    "ports.all(p, " * 25 + "true" + ")" * 25: "loops more than 10,000 times",
    "[name]" + ".map(x, x + x + x + x)" * 25: "builds more than 1,000,000 values",
    "ports" + ".map(x, [x, x, x, x])" * 25: "builds more than 1,000,000 values",
}


def short(text):
    return text[:40]


@pytest.mark.parametrize("text", RESULTS, ids=short)
def test_an_expression_gives_its_value_and_type(text):
    assert repr(compile_expression(text, VALUES).evaluate(VALUES)) == repr(RESULTS[text])


@pytest.mark.parametrize("text", MISTAKES, ids=short)
def test_a_mistake_is_found_before_anything_is_evaluated(text):
    with pytest.raises(ExpressionError) as caught:
        compile_expression(text, VALUES)
    assert MISTAKES[text] in str(caught.value)


@pytest.mark.parametrize("text", FAILURES, ids=short)
def test_a_failure_says_why(text):
    expression = compile_expression(text, VALUES)
    with pytest.raises(ExpressionError) as caught:
        expression.evaluate(VALUES)
    assert FAILURES[text] in str(caught.value)


def test_only_variables_count_as_read_and_a_missing_one_is_null():
    expression = compile_expression("lost == null || ports.all(crew, crew.price == 'name')", VALUES)
    assert expression.names == {"lost", "ports"}
    assert expression.evaluate({}) is True


@pytest.mark.parametrize(
    ("pattern", "fits", "misfits"),
    [
        (r"^[\w-.]+$", "a-b.c", "a b"),
        (r"^\w+$", "Heron", "Héron"),
        (r"^{name}x{2}$", "{name}xx", "{name}x"),
        (r"\Qa.b\E$", "a.b", "a-b"),
        (r"^[][a-c&&]+$", "[b&]", "d"),
        (r"\<b\>", "<b>", "b"),
        (r"^[\x41-\x{43}\p{Greek}[:digit:]]+$", "Bλ7", "D"),
    ],
)
def test_a_pattern_means_what_it_does_in_standard_cel(pattern, fits, misfits):
    check = compile_expression("text.matches(pattern)", ["text", "pattern"]).evaluate
    assert [check({"text": text, "pattern": pattern}) for text in (fits, misfits)] == [True, False]
