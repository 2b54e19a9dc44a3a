"""Maxima: assume, is, radcan, integrate, limit, simplify_sum. It does not ask whether a side is defined."""

import subprocess
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from pathlib import Path

from benchmarks.peers.harness import Decide, run_started
from benchmarks.peers.trees import RANGES, Question, Tree, Unsupported, free, small_points

_CONSTANTS = {"E": "%e", "pi": "%pi", "oo": "inf", "True": "true"}
_FUNCTIONS = {"Abs": "abs", "Min": "min", "Max": "max", "Derivative": "diff", "==": "equal", "!=": "notequal"}
_OVER_A_RANGE = {
    "Integral": "integrate({})",
    "Sum": "closed(sum({}))",
    "Product": "ev(product({}),simpproduct)",
}
_INFIX = ("+", "-", "*", "/", "**", "<", "<=", ">", ">=", "And", "Or")
_PRELUDE, _SEARCH = (Path(__file__).with_name(name).read_text() for name in ("prelude.mac", "search.mac"))


def _text(tree: Tree) -> str:
    if isinstance(tree, Fraction):
        return f"({tree})"
    if isinstance(tree, str):
        if not tree.isidentifier():
            raise Unsupported(tree)
        return _CONSTANTS.get(tree, f"v_{tree}")
    head = tree[0]
    if head in RANGES:
        body = _text(tree[1])
        for _, *span in tree[2:]:
            body = _OVER_A_RANGE[head].format(",".join([body, *map(_text, span)]))
        return body
    if head == "Limit":
        side = {("+",): ",plus", ("-",): ",minus"}.get(tree[4:], "")
        return f"limit({','.join(map(_text, tree[1:4]))}{side})"
    if head == "Piecewise":
        return f"({' else '.join(f'if {_text(test)} then {_text(value)}' for _, value, test in tree[1:])})"
    args = list(map(_text, tree[1:]))
    if head == "neg":
        return "minf" if args == ["inf"] else f"(-{args[0]})"
    if head in _INFIX:
        return f"({f' {head.lower()} '.join(args)})"
    return f"{_FUNCTIONS.get(head, head)}({','.join(args)})"


def _list(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"


def _constant_bounds(name: str, question: Question) -> dict[bool, tuple[str, bool]]:
    """By whether it is the lower one: the bound, and whether it is strict."""
    bounds = {}
    for sign, left, right in question.given:
        for side, bound, is_lower in ((left, right, sign[0] == ">"), (right, left, sign[0] == "<")):
            if sign[0] in "<>" and side == name and not free(bound):
                bounds[is_lower] = (_text(bound), len(sign) == 1)
    return bounds


def _shifts(question: Question) -> list[str]:
    """Statements that write bounded variables through squares, in cases that cover the domain."""
    cases: list[list[str]] = [[]]
    assumptions = []
    for name in question.names:
        bounds, new = _constant_bounds(name, question), f"p_{name}"
        if len(bounds) == 2 and len(cases) <= 4:
            ends = [end for end, is_strict in bounds.values() if not is_strict]
            values = [f"({bounds[True][0]}+{bounds[False][0]}*{new}^2)/(1+{new}^2)", *ends]
            assumptions.append(f"assume({new}>0)")
        elif bounds:
            end, is_strict = bounds[max(bounds)]
            values = [f"{end}{'+' if max(bounds) else '-'}{new}^2"]
            assumptions.append(f"assume({new}{'>' if is_strict else '>='}0)")
        else:
            continue
        cases = [[*case, f"v_{name}={value}"] for case in cases for value in values]
    return [*assumptions, f"cases_:{_list(map(_list, cases))}"]


def _definitions(question: Question) -> dict[str, Tree]:
    """The real variables that a hypothesis gives a value."""
    solved: dict[str, Tree] = {}
    for _, left, right in (relation for relation in question.given if relation[0] == "=="):
        for name, value in ((left, right), (right, left)):
            is_new = name in question.names and name not in question.integers | set(solved) | free(value)
            if is_new and not free(value) & set(solved):
                solved[name] = value
                break
    return solved


def _reply(maxima: subprocess.Popen[str], script: str, mark: str) -> str:
    assert maxima.stdin and maxima.stdout
    maxima.stdin.write(script)
    maxima.stdin.flush()
    return next(line for line in maxima.stdout if line.startswith(mark))


def _decide(maxima: subprocess.Popen[str], question: Question) -> str:
    sign, left, right = question.claim
    if sign in ("<", "<="):
        sign, left, right = sign.replace("<", ">"), right, left
    solved = _definitions(question)
    points = small_points([name for name in question.names if name not in solved], question.integers)
    statements = [
        *(f"declare({_text(name)},integer)" for name in sorted(question.integers)),
        f"hyps_:try({_list(map(_text, question.given))})",
        *(f"try(assume({_text(relation)}))" for relation in question.given),
        f"op_:{['==', '!=', '>=', '>'].index(sign)}",
        f"a_:try({_text(left)})",
        f"b_:try({_text(right)})",
        f"eqs_:{_list(f'v_{name}={_text(value)}' for name, value in solved.items())}",
        f"points_:{_list(_list(f'v_{name}={value}' for name, value in point.items()) for point in points)}",
        *_shifts(question),
    ]
    return _reply(maxima, "$\n".join([*statements, _SEARCH]), "@@").split()[1]


def start(claim_text: str) -> Decide:
    maxima = subprocess.Popen(
        ["maxima", "--very-quiet"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    library = "load(simplify_sum)$\n" if "Sum" in claim_text else ""
    _reply(maxima, f'{_PRELUDE}{library}(print("READY"),?finish\\-output())$\n', "READY")
    return partial(_decide, maxima)


if __name__ == "__main__":
    run_started(start)
