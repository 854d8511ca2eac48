"""Turns a parsed expression into a Python function, checking its names and such types as are known."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.model.template import ExpressionError
from lore_engine.templates.cel.control import MACROS, Run, decide, loop
from lore_engine.templates.cel.functions import FUNCTIONS, METHODS
from lore_engine.templates.cel.operators import EXACT, IN_FRACTIONS, can_be_equal
from lore_engine.templates.cel.overloads import Function
from lore_engine.templates.cel.scope import Scope
from lore_engine.templates.cel.syntax import Node, literal
from lore_engine.templates.cel.values import ANY, TYPES, Kinds, Uint, described, expect, truth, type_of


class Code(NamedTuple):
    """A compiled part of an expression, and the types that it may have. A variable may have any."""

    run: Run
    kinds: Kinds = ANY


class Compiler:
    """Compiles one expression, with a method for each rule of the grammar. It notes the names `used`."""

    def __init__(self, known: frozenset[str], *, fractions: bool = False) -> None:
        self.used: set[str] = set()
        self._known = known
        self._operators = IN_FRACTIONS if fractions else EXACT
        self._looping: list[str] = []

    def compile(self, node: Node) -> Code:
        code: Code = getattr(self, f"_{node.data}")(*node.children)
        return code

    def _brackets(self, inner: Node) -> Code:
        return self.compile(inner)

    def _literal(self, text: str) -> Code:
        return _constant(literal(text))

    def _name(self, token: str) -> Code:
        name = str(token)
        if name in self._looping:
            name = self._slot(name)
        elif name in self._known:
            self.used.add(name)
        elif name in TYPES and name not in ("timestamp", "duration"):
            return _constant(TYPES[name])
        else:
            raise ExpressionError(f"there is no `{name}`")
        return Code(lambda scope: scope.variables[name])

    def _slot(self, name: str) -> str:
        """Returns where a loop's variable is kept, apart from any other of its name."""
        return f"{name} {self._looping.count(name)}"

    def _list(self, *nodes: Node) -> Code:
        items = [self.compile(node).run for node in nodes]
        return Code(lambda scope: scope.built([item(scope) for item in items]), (list,))

    def _map(self, *nodes: Node) -> Code:
        parts = self._list(*nodes).run
        return Code(lambda scope: _mapping(parts(scope)), (dict,))

    def _field(self, owner: Node, token: str) -> Code:
        fields, name = self._fields(owner, token), token.strip("`")

        def run(scope: Scope) -> Any:
            try:
                return fields(scope)[name]
            except KeyError:
                raise ExpressionError(f"there is no key `{name}`") from None

        return Code(run)

    def _fields(self, owner: Node, name: str) -> Run:
        code = self.compile(owner)
        expect((dict,), code.kinds, f"`.{name}`")

        def run(scope: Scope) -> Any:
            if not isinstance(value := code.run(scope), (dict,)):
                expect((dict,), (type_of(value),), f"`.{name}`")
            return value

        return run

    def _index(self, owner: Node, key: Node) -> Code:
        return _call(EXACT["[]"], [self.compile(owner), self.compile(key)])

    def _unary(self, sign: str, operand: Node) -> Code:
        if sign == "-" and operand.data == "literal" and operand.children[0][0].isdigit():
            return _constant(literal(operand.children[0], -1))
        return _call(EXACT[sign], [self.compile(operand)])

    def _binary(self, first: Node, sign: str, second: Node) -> Code:
        left, right = self.compile(first), self.compile(second)
        if sign in ("==", "!=") and not can_be_equal(left.kinds, right.kinds):
            raise ExpressionError(
                f"`{sign}` cannot take {described(left.kinds)} and {described(right.kinds)}"
            )
        # Whatever can be worked out in fractions may compile.
        kinds = IN_FRACTIONS[sign].result([left.kinds, right.kinds])
        function = self._operators[sign]
        if sign == "+":
            return Code(lambda scope: scope.built(function(left.run(scope), right.run(scope))), kinds)
        return Code(lambda scope: function(left.run(scope), right.run(scope)), kinds)

    def _either(self, *nodes: Node) -> Code:
        conditions = [*map(self._condition, nodes)]
        return Code(lambda scope: decide(True, conditions, scope), (bool,))

    def _both(self, *nodes: Node) -> Code:
        conditions = [*map(self._condition, nodes)]
        return Code(lambda scope: decide(False, conditions, scope), (bool,))

    def _choice(self, test: Node, first: Node, second: Node) -> Code:
        condition, yes, no = self._condition(test), self.compile(first), self.compile(second)
        kinds = tuple(dict.fromkeys(yes.kinds + no.kinds))
        return Code(lambda scope: (yes if truth(condition(scope)) else no).run(scope), kinds)

    def _condition(self, node: Node) -> Run:
        code = self.compile(node)
        expect((bool,), code.kinds, "a condition")
        return code.run

    def _function(self, name: str, *nodes: Node) -> Code:
        if name != "has":
            return _call(_named(FUNCTIONS, name, "function"), [*map(self.compile, nodes)])
        if [node.data for node in nodes] != ["field"]:
            raise ExpressionError("`has` takes one field, as in `has(row.name)`")
        owner, key = nodes[0].children
        fields = self._fields(owner, key)
        return Code(lambda scope: key.strip("`") in fields(scope), (bool,))

    def _method(self, owner: Node, name: str, *nodes: Node) -> Code:
        if name in MACROS:
            return self._macro(str(name), self.compile(owner), nodes)
        arguments = [*map(self.compile, (owner, *nodes))]
        return _call(_named(METHODS, name, "method"), arguments)

    def _macro(self, macro: str, source: Code, nodes: Sequence[Node]) -> Code:
        if len(nodes) not in ((2, 3) if macro == "map" else (2,)) or nodes[0].data != "name":
            raise ExpressionError(f"`{macro}` takes a name and an expression, as in `rows.{macro}(row, ...)`")
        expect((list, dict), source.kinds, f"`{macro}`")
        variable = str(nodes[0].children[0])
        self._looping.append(variable)
        bodies = [*map(self._condition, nodes[1:-1])]
        bodies.append(self.compile(nodes[-1]).run if macro == "map" else self._condition(nodes[-1]))
        run = loop(macro, source.run, self._slot(variable), bodies)
        self._looping.pop()
        return Code(run, (MACROS[macro],))


def _constant(value: Any) -> Code:
    return Code(lambda _: value, (type_of(value),))


def _named(functions: Mapping[str, Function], name: str, what: str) -> Function:
    if name not in functions:
        raise ExpressionError(f"there is no {what} `{name}`, only {', '.join(functions)}")
    return functions[name]


def _call(function: Function, arguments: Sequence[Code]) -> Code:
    kinds = function.result([argument.kinds for argument in arguments])
    return Code(lambda scope: function(*[argument.run(scope) for argument in arguments]), kinds)


def _mapping(parts: list[Any]) -> dict[Any, Any]:
    """Makes a map of keys and values that alternate."""
    keys = parts[::2]
    if any(type_of(key) not in (str, int, Uint, bool) for key in keys) or len(set(keys)) < len(keys):
        raise ExpressionError("a map's keys must be texts, whole numbers or bools, and must differ")
    return dict(zip(keys, parts[1::2], strict=True))
