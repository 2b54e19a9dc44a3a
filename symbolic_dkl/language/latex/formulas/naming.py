"""A name of its own for each thing in some formulas, and the declarations that their text needs."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from symbolic_dkl.core.syntax.declarations import SORT_FIELDS
from symbolic_dkl.core.syntax.notation import ARGUMENT
from symbolic_dkl.core.syntax.operators import OPERATORS, word_of
from symbolic_dkl.core.syntax.parser import ALIASES, BUILT_IN, CONSTANTS, KEYWORDS
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, make, subterms
from symbolic_dkl.language.latex.formulas.lowering.context import SIZED, stem
from symbolic_dkl.language.latex.formulas.simplification import SIZE_OF, rewritten

_FIELDS = {**{sort: field for field, sort in SORT_FIELDS.items()}, Sort.MATRIX: "matrices"}
_NEED_INTEGERS = {"index", "binomial", "factorial", "Member", "FiniteSet", "Integers", "matrix_power"}
_WORDS = frozenset({*BUILT_IN, *ALIASES, *map(word_of, OPERATORS)})
_DERIVED = re.compile(r"^nabla_|^hessian_|_prime|_d?dot")
_FAMILY = re.compile(r"[^#]+#[_^]+")
# A name in the terms, its sort, whether it is random, and the sorts of its arguments.
_Signature = tuple[str, Sort, bool, tuple[Sort, ...]]


def _parts(formulas: Sequence[Term]) -> tuple[list[Term], frozenset[Term]]:
    """The subterms, and the free variables."""
    free = frozenset[Term]().union(*(formula.free for formula in formulas))
    return [node for formula in formulas for node in subterms(formula)], free


class Naming:
    def __init__(self, formulas: Sequence[Term]) -> None:
        parts, self._free = _parts(formulas)
        # With no mean in sight, what holds at each outcome holds for numbers.
        self._has_chance = any(node.op in OVER_OUTCOMES for node in parts)
        self._names: dict[_Signature, str] = {}
        # The name in the terms, by the new one.
        self.origins: dict[str, str] = {}
        markers = {node.args[0] for node in parts if node.op == "Convex"}
        uses = [node for node in parts if node in self._free or (node.op == "apply" and node not in markers)]
        uses += [node.bound for node in parts if node.bound]
        for use in sorted(uses, key=lambda use: "#" in use.name and not _FAMILY.fullmatch(use.name)):
            self._add(use)
        for marker in markers:
            # Convex(f) names f without saying what it takes.
            like = next((use for use in uses if use.name == marker.name and use.args), marker)
            self._names.setdefault(self._signature(marker), self._add(like))
        inexact = {self._signature(use) for use in uses if any(a.sort is not Sort.INTEGER for a in use.args)}
        self._families = {self._signature(use) for use in uses if _FAMILY.fullmatch(use.name)} - inexact
        self.formulas = [rewritten(formula, self._renamed) for formula in formulas]

    def _signature(self, use: Term) -> _Signature:
        taken = tuple(Sort.REAL if arg.is_number else arg.sort for arg in use.args)
        return use.name, use.sort, use.random and self._has_chance, taken

    def _add(self, use: Term) -> str:
        if (signature := self._signature(use)) not in self._names:
            plain = re.sub(r"\W", "_", unicodedata.normalize("NFKC", stem(use.name)))
            name = plain = plain if plain.isidentifier() else f"x{plain}"
            reserved = {*CONSTANTS, *KEYWORDS, "π", *(_WORDS if use.args else ())}
            count = 0
            while (name in self.origins or name in reserved) and use.name not in (ARGUMENT, *SIZED):
                count += 1
                name = f"{plain}_" + f"_{count}" * (count > 1)
            self._names[signature], self.origins[name] = name, use.name
        return self._names[signature]

    def _renamed(self, node: Term) -> Term:
        if node.bound is not None:
            return make(node.op, node.args, node.name, self._renamed(node.bound))
        if node.op not in NAMED:
            return node
        signature = self._signature(node)
        op, name = "index" if signature in self._families else node.op, self._names[signature]
        return make(op, node.args, name, sort=node.sort, random=signature[2], shape=node.shape)

    def declarations(self, integers: Collection[str]) -> dict[str, list[str]]:
        """That a letter counts elsewhere does not make it an integer here, unless it is among `integers`."""
        parts, free = _parts(self.formulas)
        uses = [node for node in parts if node in free or (node.op in NAMED and node.args)]
        uses += [node.bound for node in parts if node.bound and not _is_counter(node)]
        counting = {part for node in parts for place in _integer_places(node) for part in subterms(place)}
        lists: defaultdict[str, set[str]] = defaultdict(set)
        for use in uses:
            if (origin := self.origins[use.name]) in (ARGUMENT, *SIZED):
                continue
            is_said = use not in free or use in counting or origin in integers or origin.startswith(SIZE_OF)
            fields = [_FIELDS[use.sort]] if use.sort in _FIELDS and (is_said or not use.is_number) else []
            for field in (*fields, *["functions"] * (use.op == "apply"), *["random"] * use.random):
                lists[field].add(use.name)
        return {field: sorted(names) for field, names in lists.items()}

    def unrelated(self, opaque: Collection[str]) -> Iterator[tuple[str, str]]:
        """Names that the author sees as related, and the claim does not: x and x_i, or f and f'."""
        free = {self._names[self._signature(variable)]: variable for variable in self._free}
        first: dict[str, str] = {}
        for (origin, sort, _, taken), name in self._names.items():
            if name in opaque or not (taken or name in free):
                continue
            other = first.setdefault(_DERIVED.sub("", stem(origin)) if taken else stem(origin), name)
            whole = name.rpartition("_")[0]
            if other != name:
                yield name, other
            elif sort is Sort.REAL and whole in free and free[whole].shape:
                yield name, whole


def _is_counter(binder: Term) -> bool:
    return (len(binder.args) == 3 and binder.op != "Integral") or binder.args[-1].sort is Sort.FINITE_SET


def _integer_places(node: Term) -> Sequence[Term]:
    if node.bound is not None:
        return node.args[1:] if _is_counter(node) else ()
    if node.op == "apply":
        return [arg for arg in node.args if arg.sort is Sort.INTEGER]
    return node.args if node.op in _NEED_INTEGERS else node.args[1:] if node.op == "pow" else ()
