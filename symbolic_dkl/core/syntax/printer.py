"""Terms as claim text. What is printed reads back as the same term."""

from functools import lru_cache

from symbolic_dkl.core.syntax.logic import is_chain, written_parts
from symbolic_dkl.core.syntax.notation import function_name
from symbolic_dkl.core.syntax.operators import OPERATORS, word_of
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, body_at

__all__ = ["is_chain", "text"]

_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)


def text(node: Term) -> str:
    return _print(node)[0]


def _at(node: Term, level: int) -> str:
    """The text, in brackets unless it binds at least as tightly as the level."""
    printed, own = _print(node)
    return printed if own >= level else f"({printed})"


def _list(nodes: tuple[Term, ...]) -> str:
    return ", ".join(map(text, nodes))


@lru_cache(maxsize=20_000)
def _print(node: Term) -> tuple[str, int]:
    op, args = node.op, node.args
    match op:
        case "add":
            rest = (
                f" - {_at(arg.args[0], _PRODUCT)}" if arg.op == "neg" else f" + {_at(arg, _PRODUCT)}"
                for arg in args[1:]
            )
            return _at(args[0], _PRODUCT) + "".join(rest), _SUM
        case "mul":
            first = _at(args[0], _SIGN if args[0].op == "mul" else _PRODUCT)
            return "*".join([first, *(_at(arg, _POWER) for arg in args[1:])]), _PRODUCT
        case "div":
            return f"{_at(args[0], _PRODUCT)}/{_at(args[1], _POWER)}", _PRODUCT
        case "matmul":
            return f"{_at(args[0], _PRODUCT)} @ {_at(args[1], _POWER)}", _PRODUCT
        case "neg":
            return f"-{_at(args[0], _POWER)}", _SIGN
        case "pow" | "matrix_power":
            return f"{_at(args[0], _ATOM)}**{_at(args[1], _ATOM)}", _POWER
        case "and" if is_chain(node):
            rest = (f" {link.op} {text(link.args[1])}" for link in args)
            return text(args[0].args[0]) + "".join(rest), _RELATION
        case "and" | "or":
            level = _AND if op == "and" else _OR
            return f" {op} ".join(_at(arg, level + 1) for arg in written_parts(node)), level
        case "not":
            return f"not {_at(args[0], _ATOM)}", _NOT
        case _ if op in RELATIONS:
            return f"{text(args[0])} {op} {text(args[1])}", _RELATION
    return _atom(node), _ATOM


def _atom(node: Term) -> str:
    op, args, bound = node.op, node.args, node.bound
    match op:
        case "num" | "var":
            return node.name
        case "index":
            return f"{node.name}[{_list(args)}]"
        case "apply":
            return f"{node.name}({_list(args)})"
        case "Convex":
            return f"Convex({args[0].name})"
        case "Piecewise":
            cases = [f"({_list(args[i : i + 2])})" for i in range(0, len(args) - 1, 2)]
            return f"Piecewise({', '.join(cases)}, ({text(args[-1])}, True))"
        case "Limit" | "Eventually":
            side = f", '{node.name}'" if node.name else ""
            return f"{op}({text(args[0])}, {bound}, {text(args[1])}{side})"
        case "Derivative":
            derivative = f"Derivative({text(args[0])}, {bound})"
            return derivative if args[1] is bound else f"Subs({derivative}, {bound}, {text(args[1])})"
        case "conditional_mean" | "conditional_variance" | "Known" if _is_of_terms(args[1]):
            args = (args[0], *args[1].args)
    word, row = word_of(op), OPERATORS[op]
    if row.form is Form.SIZES:
        return f"{word}({'' if '?' in node.name else node.name.replace(',', ', ')})"
    if row.form is Form.FUNCTION:
        return f"{word}({', '.join((_function(node), *map(text, args[1:])))})"
    if bound is not None:
        over = (body_at(end, bound) if end.sort is Sort.REGION else end for end in args[1:])
        return f"{word}({text(args[0])}, {f'({_list((bound, *over))})' if args[1:] else bound})"
    return f"{word}({_list(args)}{row.closing})" if args or row.form is Form.CALL else word


def _is_of_terms(field: Term) -> bool:
    """Whether listing what generates it says the same."""
    return field.op == "Generated" and [arg.sort for arg in field.args] != [Sort.FIELD]


def _function(binder: Term) -> str:
    if (found := function_name(binder)) is None:
        return f"Lambda({binder.bound}, {text(binder.args[0])})"
    name, indices = found
    return f"{name}[{_list(tuple(indices))}]" if indices else name
