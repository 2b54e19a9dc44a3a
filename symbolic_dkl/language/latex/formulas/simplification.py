"""Plainer terms for what a claim says nothing about, and the hypotheses that its notation implies."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from symbolic_dkl.core.syntax.notation import about, applied
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, ZERO, Term, body_at, subterms
from symbolic_dkl.language.latex.formulas.lowering.context import ALL_OF, EMBEDDING, closed, named, stem

_PROPERTIES = ("Convex", "convex", "Concave", "Differentiable", "Lipschitz", "Smooth", "StronglyConvex")
GRADIENT, SIZE_OF = "nabla_", "size_"


def rewritten(root: Term, rule: Callable[[Term], Term]) -> Term:
    """With the rule applied to each subterm, parts first."""
    done: dict[Term, Term] = {}
    for node in subterms(root):
        done[node] = rule(node.with_args(done[arg] for arg in node.args) if node.args else node)
    return done[root]


def simplified(formulas: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """The formulas, and what must be added to them."""
    parts = [node for formula in formulas for node in subterms(formula)]
    described = {node.args[0].name for node in parts if node.op in _PROPERTIES}
    in_use = {arg for node in parts if node.op != "card" for arg in node.args}

    # Calculus can say nothing of f'(x) unless something else is differentiated or integrated.
    are_plain = all(_is_of_a_call(node) for node in parts if node.op in ("Derivative", "Integral", "Limit"))
    is_one_space = _has_one_space_for_each_vector(parts)

    def plain(node: Term) -> Term:
        if is_one_space and space_of(node):
            return node.args[1]
        if node.op in ("grad", "hessian") and node.args[0].name not in described:
            at = body_at(node, node.args[1])
            place = node.args[0].args.index(node.bound) if node.bound in node.args[0].args else 0
            head, mark, shape = at.name.partition("#")
            is_usual = node.op == "grad" and not mark and not place
            name = f"{GRADIENT}{head}" + ("" if is_usual else f"#{shape} {node.op} {place}")
            return named(
                name.replace(GRADIENT, "hessian_", node.op == "hessian"), at.args, node.sort, random=at.random
            )
        if node.op == "Derivative" and are_plain and node.args[0].name not in described:
            at, place = body_at(node, node.args[1]), node.args[0].args.index(node.bound)
            head, _, shape = at.name.partition("#")
            return named(f"{head}_prime#{shape}{place}", at.args, random=at.random)
        if node.op == "card" and node.args[0].op == "var" and node.args[0] not in in_use:
            return named(f"{SIZE_OF}{stem(node.args[0].name)}", sort=Sort.INTEGER, random=node.args[0].random)
        if any(arg.op == "Lesssim" for arg in node.args):
            # The language has a rate only as a whole formula.
            return node.with_args(
                applied("==", named("lesssim#", arg.args), ONE) if arg.op == "Lesssim" else arg
                for arg in node.args
            )
        return node

    formulas = _with_plain_subscripts([rewritten(formula, plain) for formula in formulas])
    return formulas, list(dict.fromkeys(_implied(formulas)))


def _is_of_a_call(node: Term) -> bool:
    body = node.args[0]
    if node.op != "Derivative" or body.op == "Derivative":
        return node.op == "Derivative" and body.args[1] is node.bound
    moving = [arg for arg in body.args if node.bound in arg.free]
    return body.op == "apply" and moving == [node.bound]


def _with_plain_subscripts(formulas: list[Term]) -> list[Term]:
    """A subscript that the claim never varies is part of the name, as in `sigma_w`."""
    parts = [node for formula in formulas for node in subterms(formula)]
    equations = (node.args for node in parts if node.op == "==")
    varied = {side for sides in equations if all(one.op in ("var", "num") for one in sides) for side in sides}
    varied.update(node.bound for node in parts if node.bound)
    scripts: defaultdict[str, list[Term]] = defaultdict(list)
    for node in parts:
        if found := re.fullmatch(r"[^#]+#(_+)(\(,*\))?", node.name):
            scripts[node.name] += node.args[: len(found[1])]

    def is_plain(indices: list[Term]) -> bool:
        letters = [one for one in indices if one.op != "num"]
        return bool(letters) and all(
            one.op == "var" and one.sort is not Sort.INTEGER and one not in varied for one in letters
        )

    # An array with entries keeps the name under which its size is known.
    sized = {node.args[0].name for node in parts if node.op == "entry"}
    plain = {name for name, indices in scripts.items() if is_plain(indices)} - sized

    def named_so(node: Term) -> Term:
        if node.name not in plain:
            return node
        count = node.name.partition("#")[2].count("_")
        letters = [stem(one.name) for one in node.args[:count]]
        joint = "" if all(len(one) == 1 and one.isalpha() for one in letters) else "_"
        name = f"{stem(node.name)}_{joint.join(letters)}"
        is_random = node.random or any(one.varies for one in node.args[:count])
        return named(name, node.args[count:], node.sort, random=is_random)

    return [rewritten(formula, named_so) for formula in formulas] if plain else formulas


def space_of(side: Term) -> Term | None:
    return side.args[0] if side.op == "matmul" and side.args[0].name == EMBEDDING else None


def _has_one_space_for_each_vector(parts: Sequence[Term]) -> bool:
    """Then the spaces may be taken for orthogonal parts of one."""
    spaces: dict[str, Term | None] = {}
    for side in (side for node in parts if node.op in ("norm", "inner") for side in node.args):
        space = space_of(side)
        if any(spaces.setdefault(name, space) is not space for name in vectors_of(side)):
            return False
    return True


def vectors_of(side: Term) -> Iterator[str]:
    if side.op in NAMED:
        yield side.name
    else:
        yield from (name for arg in side.args if arg.sort is Sort.VECTOR for name in vectors_of(arg))


def _implied(formulas: Sequence[Term]) -> Iterator[Term]:
    free = frozenset[Term]().union(*(formula.free for formula in formulas))
    for node in (node for formula in formulas for node in subterms(formula)):
        if node in free and node.name.startswith(SIZE_OF):
            yield applied(">=", node, ZERO)
        elif node.op in ("Sup", "Inf") and node.args[1].sort is Sort.FINITE_SET and node.args[1].free <= free:
            yield applied(">=", applied("card", node.args[1]), ONE)
        if node.bound is not None and node.args[-1].name.startswith(ALL_OF):
            yield from (
                applied("Member", index, node.args[-1]) for index in _other_indices(node, formulas, free)
            )
        elif node.op == "grad" and node.bound is not None:
            # Whoever writes a gradient means that it exists.
            formula = about("Differentiable", node.bound, node.args[0])
            yield closed(formula, formula.free - free)


def _other_indices(binder: Term, formulas: Sequence[Term], free: frozenset[Term]) -> Iterator[Term]:
    r"""The j of `a_j \le \max_i a_i`. A range that is not written has every index of the family."""
    calls = (node for node in subterms(binder.args[0]) if node.op == "apply" and binder.bound in node.args)
    places = {(node.name, node.args.index(binder.bound)) for node in calls}
    for node in (node for formula in formulas for node in subterms(formula) if node.op == "apply"):
        for at, index in enumerate(node.args):
            if (node.name, at) in places and index.op in NAMED and index.is_number and index.free <= free:
                is_alike = stem(index.name)[0].lower() in (
                    "i",
                    "j",
                    "k",
                    "l",
                    binder.args[-1].name[len(ALL_OF)],
                )
                yield from [index] * (is_alike and index not in _bound_in(formulas))


def _bound_in(formulas: Sequence[Term]) -> set[Term | None]:
    return {node.bound for formula in formulas for node in subterms(formula)}
