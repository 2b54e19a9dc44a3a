"""The values of a general fact's variables at which it speaks of a step's own terms."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, canonical, infinity, renamed, substitute, subterms
from symbolic_dkl.language.latex.formulas.simplification import rewritten
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.shapes import summands

_MAX_MATCHES = 24


class Site(NamedTuple):
    term: Term
    # Those around it, outermost first.
    binders: tuple[Term, ...]


class Match(NamedTuple):
    values: dict[Term, Term]
    binders: tuple[Term, ...] = ()


def sites(roots: Iterable[Term]) -> list[Site]:
    found: dict[Site, None] = {}

    def walk(site: Site) -> None:
        node, binders = site
        if node.args and site not in found:
            found[site] = None
            for at, arg in enumerate(node.args):
                walk(Site(arg, (*binders, node) if node.bound is not None and not at else binders))

    for root in roots:
        walk(Site(root, ()))
    return list(found)


def matches(patterns: Sequence[Term], general: Collection[Term], among: Sequence[Site]) -> list[Match]:
    """Each makes one pattern a term of the step, and then others until every variable is fixed."""
    found = single = _distinct(one for pattern in patterns for one in _places(pattern, general, among))
    for _ in range(min(len(general) - 1, 2)):
        found = _distinct(whole for one in found for whole in [*_extensions(one, single)] or [one])
    return found


def instance(formula: Term, values: Mapping[Term, Term]) -> Term:
    """A value of another sort will do for a variable that is nothing but an argument of unknown functions."""
    misfits = {name: value for name, value in values.items() if not value.fits(name) and name in formula.free}
    parts = subterms(formula) if misfits else ()
    if any(
        node.bound in misfits or (node.op != "apply" and misfits.keys() & set(node.args)) for node in parts
    ):
        raise ClaimError("a value is of another sort than its variable")
    # Each first becomes a variable of the right sort, under a name that no formula has.
    stand_ins = {name: renamed(value, f"{name.name}#value") for name, value in misfits.items()}
    formula = rewritten(formula, lambda node: stand_ins.get(node, node)) if misfits else formula
    used = (name for name in values if stand_ins.get(name, name) in formula.free)
    return substitute(formula, {stand_ins.get(name, name): values[name] for name in used})


def _places(pattern: Term, general: Collection[Term], among: Sequence[Site]) -> Iterator[Match]:
    for node, binders in among:
        values: dict[Term, Term] = {}
        if (node.op, node.name) == (pattern.op, pattern.name) and _match(pattern, node, general, values):
            yield Match(values, binders)


def _distinct(found: Iterable[Match]) -> list[Match]:
    unique = {(frozenset(one.values.items()), one.binders): one for one in found}
    return list(unique.values())[:_MAX_MATCHES]


def _extensions(match: Match, others: Iterable[Match]) -> Iterator[Match]:
    for other in others:
        outer, inner = sorted((match.binders, other.binders), key=len)
        agrees = all(match.values.get(name, value) is value for name, value in other.values.items())
        if agrees and other.values.keys() - match.values.keys() and inner[: len(outer)] == outer:
            yield Match(match.values | other.values, inner)


def _match(pattern: Term, node: Term, general: Collection[Term], values: dict[Term, Term]) -> bool:
    if not (unknown := pattern.free.intersection(general)):
        return canonical(pattern) is canonical(node)
    if pattern in unknown:
        fits = node.fits(pattern) if node.is_number and pattern.is_number else node.sort is not Sort.FORMULA
        is_new = fits and not infinity(node)
        return is_new and canonical(values.setdefault(pattern, node)) is canonical(node)
    if pattern.op == "add" and pattern.is_number and node.sort is Sort.INTEGER and len(unknown) == 1:
        (index,) = unknown
        if index in summands(pattern) and index not in (shift := tidy(pattern - index)).free:
            return _match(index, tidy(node - shift), general, values)
    if (pattern.op, pattern.name, len(pattern.args)) != (node.op, node.name, len(node.args)):
        return False
    args = pattern.args
    if pattern.bound is not None:
        if node.bound is None or node.bound.sort is not pattern.bound.sort or node.bound in pattern.free:
            return False
        args = (body_at(pattern, node.bound), *args[1:])
        general = [name for name in general if name is not node.bound]
    are_alike = all(_match(one, other, general, values) for one, other in zip(args, node.args, strict=True))
    return are_alike and not any(node.bound in value.free for value in values.values())
