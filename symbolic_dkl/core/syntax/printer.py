"""Terms as claim text. What is printed reads back as the same term."""

from functools import lru_cache

from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term

_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)


def text(node: Term) -> str:
    return _print(node)[0]


def _at(node: Term, level: int) -> str:
    """The text, in brackets unless it binds at least as tightly as the level."""
    printed, own = _print(node)
    return printed if own >= level else f"({printed})"


def _list(nodes: tuple[Term, ...]) -> str:
    return ", ".join(map(text, nodes))


def is_chain(node: Term) -> bool:
    """Whether a conjunction is relations that share their middle terms, as in `0 < delta < 1`."""
    links = node.args
    return (
        node.op == "and"
        and all(link.op in RELATIONS for link in links)
        and all(a.args[1] is b.args[0] for a, b in zip(links, links[1:], strict=False))
    )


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
        case "neg":
            return f"-{_at(args[0], _POWER)}", _SIGN
        case "pow":
            return f"{_at(args[0], _ATOM)}**{_at(args[1], _ATOM)}", _POWER
        case "and" if is_chain(node):
            rest = (f" {link.op} {text(link.args[1])}" for link in args)
            return text(args[0].args[0]) + "".join(rest), _RELATION
        case "and" | "or":
            level = _AND if op == "and" else _OR
            return f" {op} ".join(_at(arg, level + 1) for arg in args), level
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
    if bound is not None:
        return f"{op}({text(args[0])}, {f'({_list((bound, *args[1:]))})' if args[1:] else bound})"
    return f"{op}({_list(args)})" if args else op
