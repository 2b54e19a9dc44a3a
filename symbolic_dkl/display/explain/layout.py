"""How an explanation's lines nest, and the forms in which its formulas are shown."""

from dataclasses import replace

from symbolic_dkl.core.syntax.logic import MIRRORED, conjuncts
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import TRUE, Term, add, call
from symbolic_dkl.display.explain import phrases
from symbolic_dkl.display.explain.explanation import Line, Words
from symbolic_dkl.display.explain.tidy import tidy


def indented(heading: Words, lines: list[Line]) -> list[Line]:
    if len(lines) == 1:
        return [Line((*heading, " ", *lines[0].words))]
    return [Line(heading), *deeper(lines)]


def on_the_goal(lines: list[Line]) -> list[Line]:
    return [replace(line, presumes_goal=True) for line in lines]


def as_lemma(goal: Term, lines: list[Line]) -> list[Line]:
    """Under a heading, if the lines could be taken for a proof of the claim itself."""
    if not any(line.presumes_goal and not line.depth for line in lines):
        return lines
    shown = readable(goal)
    return [Line(("Show that ", shown, ".") if shown else ("Show an auxiliary fact.",)), *deeper(lines)]


def deeper(lines: list[Line]) -> list[Line]:
    return [replace(line, depth=line.depth + 1) for line in lines]


def remaining(line: Line) -> Line:
    if line.depth or line.words[0] != "Case ":
        return line
    return Line(("Otherwise, case ", *line.words[1:]))


def readable(formula: Term) -> Term | None:
    is_plain = all(part.op in RELATIONS for part in conjuncts(formula)) and formula is not TRUE
    return tidy(formula) if is_plain and phrases.fits(tidy(formula)) else None


def as_interval(condition: Term) -> Term:
    """`x >= a and x <= b` as `a <= x <= b`."""
    match condition.op, condition.args:
        case "and", (Term(op=">" | ">=") as above, Term(op="<" | "<=") as below):
            return condition.with_args((call(MIRRORED[above.op], *reversed(above.args)), below))
    return condition


def compared(relation: Term) -> frozenset[Term]:
    """What a relation weighs, so that `a - b <= 0` and `b - a > 0` are told once."""
    parts = add(*relation.args).args if relation.op in RELATIONS else (relation,)
    return frozenset(part.args[0] if part.op == "neg" else part for part in parts)
