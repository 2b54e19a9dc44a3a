"""The model that a witness's text describes, read by Python's own parser."""

import ast
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from fuzz.subjects.chance import NODE_WEIGHTS, NODES
from fuzz.subjects.numbers import OPERATIONS, Array, Unclear, compared, constant, every
from fuzz.subjects.world import Value, World
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.sorts import QUANTITIES, UNSIZED, Sort
from symbolic_dkl.core.syntax.terms import Term

_SIGNS = {ast.Add: "add", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}


class NoModel(Exception):
    """The witness describes no model at all."""


class Witnessed(World):
    def __init__(self, claim: Claim, witness: Mapping[str, str], names: Mapping[str, Array]) -> None:
        """`names` gives a value to the integer of a path."""
        self.trees = {key: ast.parse(text, mode="eval").body for key, text in witness.items()}
        self.names, self.read = names, dict[str, Value]()
        weights = self.listed(self.trees.get("Probability", ast.Constant(1)))
        if not (weights > 0).all() or abs(weights.sum() - 1) > 1e-9:
            raise NoModel
        super().__init__(claim, weights, 1)
        unsized = {name for name in claim.declared.vectors if claim.declared.kind(name)[1] == (UNSIZED,)}
        trees = (
            tree
            for key, tree in self.trees.items()
            if key.partition("[")[0] in (*unsized, *claim.declared.functions)
        )
        tuples = (node for tree in trees for node in ast.walk(_body(tree)) if isinstance(node, ast.Tuple))
        plain = [
            node
            for node in tuples
            if not any(
                isinstance(part, ast.Compare | ast.BoolOp) or getattr(part, "value", 0) is True
                for part in node.elts
            )
        ]
        self.dimension = len(plain[0].elts) if plain else 1
        if normal := [tree for tree in self.trees.values() if _calls(tree, "Normal")]:
            if sum(len(getattr(tree, "args", ())) == 2 for tree in normal) > 1 or len(weights) > 1:
                raise Unclear
            self.noise, self.weights = NODES, NODE_WEIGHTS

    def known_values(self) -> list[Value]:
        return list(self.read.values())

    def listed(self, tree: ast.expr) -> Array:
        parts = tree.elts if isinstance(tree, ast.List) else [tree]
        with np.errstate(all="ignore"):
            values = np.concatenate([_value(part, self.names) for part in parts])
        if np.isnan(values).any():
            raise NoModel
        return values

    def named(self, key: str, use: Term) -> Value:
        if key not in self.read:
            self.read[key] = self.entry_of(key, use)
        return self.read[key]

    def entry_of(self, key: str, use: Term) -> Value:
        if (tree := self.trees.get(key)) is None and "[" in key and use.name in self.trees:
            return self.function(use)(*map(constant, ast.literal_eval(key.removeprefix(use.name))))
        if tree is None:
            raise Unclear
        if isinstance(tree, ast.Call) and _calls(tree, "Normal"):
            return self.listed(tree.args[0]) + np.sqrt(self.listed(tree.args[1])) * NODES
        if use.sort is Sort.FINITE_SET and not use.random:
            return frozenset(int(self.listed(member)[0]) for member in getattr(tree, "elts", ()))
        if isinstance(tree, ast.Dict):
            pairs = zip(tree.keys, tree.values, strict=True)
            return {tuple(self.listed(x).ravel()): float(self.listed(p)[0]) for x, p in pairs if x}
        if use.sort not in (*QUANTITIES, Sort.FIELD):
            raise Unclear
        values = self.listed(tree)
        is_whole = use.sort is not Sort.INTEGER or (values == values.round()).all()
        if not is_whole or len(values) not in (
            1,
            len(self.weights) if use.random or use.sort is Sort.FIELD else 1,
        ):
            raise NoModel
        return np.broadcast_to(values, len(self.weights)) if use.sort is Sort.FIELD else values

    def members(self, name: str, like: Term) -> list[Array]:
        return [*map(self.listed, getattr(self.trees[name], "elts", ()))]

    def function(self, use: Term) -> Callable[..., Array]:
        tree = self.trees[use.name]
        if use.sort not in QUANTITIES:
            raise Unclear

        def at(function: Any, args: tuple[Array, ...]) -> Array:
            names = [name.id for name in getattr(function.args[0], "elts", function.args[:1])]
            value = _value(function.args[1], dict(zip(names, args, strict=True)))
            return np.broadcast_to(value, (max(map(len, (value, *args))), *value.shape[1:]))

        if not isinstance(tree, ast.List):
            return lambda *args: at(tree, args)
        return lambda *args: np.array(
            [(value := at(f, args))[w % len(value)] for w, f in enumerate(tree.elts)]
        )


def _calls(tree: ast.AST, name: str) -> bool:
    return isinstance(tree, ast.Call) and getattr(tree.func, "id", "") == name


def _body(tree: Any) -> Any:
    first: Any = tree.elts[0] if isinstance(tree, ast.List) else tree
    return first.args[1] if _calls(first, "Lambda") else first


def _value(tree: ast.expr, names: Mapping[str, Array]) -> Array:
    def of(part: ast.expr) -> Array:
        return _value(part, names)

    match tree:
        case ast.Constant(value=int(number) | float(number)) if number < 1e100:
            return constant(number)
        case ast.Name(id=name) if name in (*names, "E", "pi"):
            return names[name] if name in names else OPERATIONS[name]()
        case ast.Tuple(elts=parts):
            return np.stack(np.broadcast_arrays(*map(of, parts)), axis=1)
        case ast.UnaryOp(op=ast.USub(), operand=part):
            return -of(part)
        case ast.BinOp(left=left, op=ast.Sub(), right=right):
            return OPERATIONS["add"](of(left), -of(right))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _SIGNS:
            return OPERATIONS[_SIGNS[type(sign)]](of(left), of(right))
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
            return compared("==", of(left), of(right))
        case ast.BoolOp(op=ast.And(), values=parts):
            return every([*map(of, parts)])
        case ast.Call(func=ast.Name(id="Piecewise"), args=cases):
            pairs = [[*map(of, getattr(case, "elts", ()))] for case in reversed(cases)]
            return reduce(lambda rest, pair: np.where(pair[1] == 1, pair[0], rest), pairs, constant(np.nan))
        case ast.Call(func=ast.Name(id="norm"), args=[vector, p]):
            return (
                OPERATIONS["max_norm"](of(vector))
                if isinstance(p, ast.Name)
                else OPERATIONS["p_norm"](of(vector), of(p))
            )
        case ast.Call(func=ast.Name(id=name), args=args) if name in OPERATIONS:
            return OPERATIONS[name](*map(of, args))
    raise Unclear
