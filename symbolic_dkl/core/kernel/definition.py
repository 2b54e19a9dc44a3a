"""Definitions, and why none of them is an assumption.

Each gives facts about one new name, and some function makes them true whatever the older names mean. Lists
and classes are numbers that code them, and a *selector* reads a code: `item(D, i)`, `value(F, k, x)`.

- One number codes any sequence, so a selector of integers is a bijection, and every sequence has a code.
- Functions of reals are too many for that. Each constructor gets codes of its own, ranked above its
  arguments, and is read by recursion on the rank. So its body may read only the objects that it is given.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, meaning
from symbolic_dkl.core.semantics.premises import hypotheses
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, eq, ge, in_range, surely
from symbolic_dkl.core.syntax.sorts import NAMED, Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, body_at, substitute, subterms

Known = Mapping[str, "Definition"]


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    facts: Mapping[str, Claim] = field(default_factory=dict)
    # Each name that it speaks of, at any depth, with its definition if it has one.
    earlier: Mapping[str, Definition | None] = field(default_factory=dict)
    # The places of the arguments whose objects its value depends on. None if it depends on others too.
    reads: frozenset[int] | None = frozenset()
    # For a selector: the sorts of its arguments after the code.
    selects: tuple[Sort, ...] = ()


def names_in(*formulas: Term) -> frozenset[str]:
    """The functions, families and random variables."""
    nodes = (node for formula in formulas for node in subterms(formula) if node.op in NAMED)
    return frozenset(node.name for node in nodes if node.args or node.random)


def merged(definitions: Iterable[Definition]) -> dict[str, Definition | None]:
    """What they speak of, if each name has one meaning. Then none of them is circular."""
    found: dict[str, Definition | None] = {}
    for definition in definitions:
        for name, meant in (*definition.earlier.items(), (definition.name, definition)):
            require(found.setdefault(name, meant) is meant, f"{name} has two meanings: define it once")
    return found


def selector(head: Term) -> Definition:
    _require_pattern(head, *head.args)
    require(head.sort is Sort.REAL and not head.random, f"{head} must be a fixed real number")
    code, *places = head.args
    require(code.sort is Sort.REAL and places, f"{head} must take an object, and then what to read it at")
    require(all(x.is_number for x in places), f"{head} must take numbers")
    is_a_sequence = all(x.sort is Sort.INTEGER for x in places)
    reads = frozenset(() if is_a_sequence else (0,))
    return Definition(head.name, reads=reads, selects=tuple(x.sort for x in places))


def by_value(head: Term, body: Term, known: Known) -> Definition:
    """It equals the body wherever that is defined. Elsewhere nothing is known of it."""
    return _new(head, head.args, [body], known, {"means": _equation(head, body)})


def by_formula(head: Term, body: Term, known: Known) -> Definition:
    """It is 1 exactly where the body is defined and true."""
    holds = eq(head, 1)
    require(head.is_number, f"{head} must be a number")
    facts = {"unfolds": Claim(body, (holds,)), "folds": Claim(holds, (body,))}
    conditions, inside = opened(body, "ForAll")
    facts["means"] = Claim(inside, (holds, *conditions))
    # A witness shows that the body is true, and not that it is defined at other values.
    conditions, inside = opened(body, "Exists") if defined(body) is TRUE else ((), body)
    facts["met"] = Claim(holds, (*conditions, *conjuncts(inside)))
    return _new(head, head.args, [body], known, facts)


def by_choice(head: Term, chosen: Term, body: Term, known: Known) -> Definition:
    """It is a value of `chosen` that makes the body true, if any does."""
    require(head.kind == chosen.kind, f"{head} and {chosen} must be of one sort")
    require(not body.varies and not head.random, "a choice cannot be random")
    require(defined(body) is TRUE, f"{body} must be defined everywhere")
    means = Claim(substitute(body, {chosen: head}), conjuncts(body))
    return _new(head, (*head.args, chosen), [body], known, {"means": means})


def by_recursion(head: Term, start: Term, first: Term, following: Term, known: Known) -> Definition:
    """Its value where the last argument is `start`, and one further up in terms of the head."""
    *others, n = head.args
    require(n.sort is start.sort is Sort.INTEGER, "a recursion is on a last, integer name")
    require(start.value is not None, "a recursion starts at a number")
    nodes = list(subterms(following))
    own = [node for node in nodes if node.op in NAMED and node.name == head.name]
    require(all(node is head for node in own), f"the next value may use {head.name} only as {head}")
    require(all(node.bound is not n for node in nodes), f"{n} is bound in {following}")
    require(head.name not in names_in(first, start) and n not in first.free, f"{first} must come first")
    upward = _equation(head.with_args((*others, n + 1)), following)
    facts = {
        "starts": _equation(head.with_args((*others, start)), first),
        "means": Claim(upward.goal, (ge(n, start), *upward.given)),
    }
    made = _new(head, head.args, [first, following], known, facts, recursive=True)
    return replace(made, reads=None) if made.reads else made


def by_entries(entry: Term, body: Term, known: Known) -> Definition:
    """The object whose entries are these: `entry` is a selector at the new name."""
    reader = known.get(entry.name) if entry.op == "apply" else None
    require(reader and reader.selects, f"{entry} is not the use of a selector")
    assert reader
    head, *places = entry.args
    require(tuple(x.sort for x in places) == reader.selects, f"{entry.name} takes other arguments")
    require(head.sort is Sort.REAL and all(x.is_number for x in head.args), f"{head} must take numbers")
    made = _new(head, (*head.args, *places), [body], known, {"means": _equation(entry, body)})
    if reader.reads:
        require(made.reads is not None, f"{body} may read only the objects that {head} is given")
        require(not head.random, f"{head} cannot be random")
    earlier = merged([made, reader])
    del earlier[made.name]
    return replace(made, earlier=earlier, reads=frozenset() if reader.reads else made.reads)


def opened(formula: Term, quantifier: str) -> tuple[tuple[Term, ...], Term]:
    """The conditions on the variables of its leading quantifiers of one kind, and what stands inside them."""
    conditions: list[Term] = []
    while formula.op == quantifier and formula.bound and all(_is_a_range(x) for x in formula.args[1:]):
        conditions += conjuncts(in_range(formula, formula.bound))
        formula = body_at(formula, formula.bound)
    return tuple(conditions), formula


def _is_a_range(end: Term) -> bool:
    return end.is_number or end.sort is Sort.REGION


def _equation(head: Term, body: Term) -> Claim:
    require(body.fits(head), f"{body} cannot stand for the {head.sort} {head}")
    return Claim(eq(head, body), () if defined(body) is TRUE else (eq(body, body),))


def _require_pattern(head: Term, *names: Term) -> None:
    plain = all(x.op == "var" and not x.random for x in names) and len(set(names)) == len(names)
    require(head.op == "apply" and plain, f"{head} must be a new name at different variables")


def _new(
    head: Term,
    names: Sequence[Term],
    bodies: Sequence[Term],
    known: Known,
    facts: Mapping[str, Claim],
    recursive: bool = False,
) -> Definition:
    _require_pattern(head, *names)
    for body in bodies:
        for x in body.free.difference(names):
            require(x.random or x.sort is Sort.SET, f"{x} is not among the arguments of {head}")
        require(head.random or not body.varies, f"{body} is random, and {head} is not")
    for given in (given for fact in facts.values() for given in fact.given):
        # A hypothesis may leave out a null set for each value of a name, and a conclusion may not.
        said, taken = meaning(given), hypotheses(Claim(given, (given,)))
        require(taken is all_of(said, surely(said)), f"{given} means less as a hypothesis")
    used = names_in(*bodies) - ({head.name} if recursive else set())
    earlier = merged(known[name] for name in used if name in known)
    for name in used - known.keys():
        require(earlier.setdefault(name, None) is None, f"{name} has two meanings: define it once")
    require(head.name not in earlier, f"{head.name} is defined in terms of itself")
    return Definition(head.name, facts, earlier, _reads(head, bodies, earlier))


def _reads(
    head: Term, bodies: Sequence[Term], earlier: Mapping[str, Definition | None]
) -> frozenset[int] | None:
    nodes = [node for body in bodies for node in subterms(body)]
    given = set(head.args) - {node.bound for node in nodes}
    places = set()
    for node in nodes:
        if node.op == "apply" and (used := earlier.get(node.name)):
            if used.reads is None or any(node.args[place] not in given for place in used.reads):
                return None
            places |= {head.args.index(node.args[place]) for place in used.reads}
    return frozenset(places)
