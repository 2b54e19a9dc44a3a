"""`Q(h)` as the density of the distribution Q, in a claim that has both."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from symbolic_dkl.core.syntax.notation import applied, ranged
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, ZERO, Term, body_at, fresh, subterms
from symbolic_dkl.language.latex.formulas.lowering.context import ALL_OF, closed, named, stem

_LAW = re.compile(r"([^#]+)(?:#([_^]*)(?:\(·([|,]*)\)~?)?)?")
_CONDITIONAL = re.compile(r"(?:pi|p|P|P_bb)(?:_star|_prime)?#([_^]*)\(\|,*\)")
_MOST = 6
_SPACES = ("A", "H", "S", "X", "Y", "Z", "Omega")


def about_densities(formulas: Sequence[Term]) -> list[Term]:
    """The laws that tie the claim's means, sums and divergences together through densities."""
    parts = list(dict.fromkeys(node for formula in formulas for node in subterms(formula)))
    calls = [node for node in parts if node.op == "apply" and node.sort is Sort.REAL]
    free = frozenset[Term]().union(*(formula.free for formula in formulas))
    laws = dict.fromkeys((*_laws(parts, calls), *_of_conditional_weights(parts)))
    return [closed(law, law.free - free) for law in list(laws)[:_MOST]]


def _is_whole(members: Term) -> bool:
    """A sum over some other set may leave points out."""
    is_a_space = members.op == "var" and stem(members.name).removesuffix("_cal") in _SPACES
    return is_a_space or members.name.startswith(ALL_OF)


def _of_conditional_weights(parts: Sequence[Term]) -> Iterator[Term]:
    r"""`\pi(a \mid s)` is a distribution of a. An estimate such as `\hat{P}` need not sum to 1."""
    for total in (node for node in parts if node.op == "sum_over" and _is_whole(node.args[1])):
        for call in subterms(total.args[0]):
            found = _CONDITIONAL.fullmatch(call.name) if call.op == "apply" and call.is_number else None
            places = [at for at, arg in enumerate(call.args) if total.bound in arg.free]
            if found and total.bound and places == [len(found[1])] and call.args[places[0]] is total.bound:
                yield ranged("ForAll", total.bound, applied(">=", call, ZERO), total.args[1])
                yield applied("==", ranged("Sum", total.bound, call, total.args[1]), ONE)


def _density(law: Term, point: Term, calls: Sequence[Term]) -> Term | None:
    r"""That of `\pi(\cdot \mid s)` is `\pi(a \mid s)`. It must be written somewhere."""
    if law.op not in NAMED or not (found := _LAW.fullmatch(law.name)):
        return None
    head, scripts, rest = (part or "" for part in found.groups())
    name = f"{head}#{scripts}({rest})" if scripts or "|" in rest else head
    args = (*law.args[: len(scripts)], point, *law.args[len(scripts) :])
    for call in (call for call in calls if call.name == name and len(call.args) == len(args)):
        if all(
            a.sort is b.sort or (a.is_number and b.is_number) for a, b in zip(call.args, args, strict=True)
        ):
            return named(name, args, random=call.random)
    return None


def _laws(parts: Sequence[Term], calls: Sequence[Term]) -> Iterator[Term]:
    means = [(node, node.args[1]) for node in parts if node.op == "mean_over" and node.args[0].is_number]
    divisors = {
        part.name for node in parts if node.op == "div" for part in subterms(node.args[1]) if part in calls
    }
    for (mean, law), node in product(means, parts):
        assert mean.bound is not None
        point = fresh(mean.bound, mean, node)
        if (own := _density(law, point, calls)) is None:
            continue
        if node.op == "KL" and node.args[0] is law and (other := _density(node.args[1], point, calls)):
            yield applied("==", node, ranged("Expectation", point, applied("log", own / other), law))
        elif node.op == "mean_over" and node.args[1] is not law and own.name in divisors:
            # Whoever divides by a density means that it is not 0.
            is_alike = node.bound is not None and node.bound.sort is point.sort and node.args[0].is_number
            if is_alike and (other := _density(node.args[1], point, calls)):
                yield applied(
                    "==", ranged("Expectation", point, other / own * body_at(node, point), law), node
                )
        elif node.op == "sum_over" and node.bound is not None and point.is_number:
            weight = _density(law, node.bound, calls)
            if (
                weight
                and weight in subterms(node.args[0])
                and _is_whole(node.args[1])
                and node.bound not in mean.free
            ):
                total = ranged("Sum", node.bound, weight * body_at(mean, node.bound), node.args[1])
                yield applied("==", mean, total)
