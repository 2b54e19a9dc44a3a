"""From the terms of readings to a claim: each thing gets a name of its own, and its declarations."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.syntax.declarations import SORT_FIELDS
from symbolic_dkl.core.syntax.notation import ARGUMENT
from symbolic_dkl.core.syntax.parser import ALIASES, BUILT_IN, CONSTANTS, KEYWORDS
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, make, subterms
from symbolic_dkl.language.latex.formulas.lowering.context import stem
from symbolic_dkl.language.latex.formulas.readings import Reading
from symbolic_dkl.language.latex.formulas.simplification import rewritten, simplified

_FIELDS = {**{sort: field for field, sort in SORT_FIELDS.items()}, Sort.MATRIX: "matrices"}
_NEED_INTEGERS = (
    "index",
    "binomial",
    "factorial",
    "Member",
    "FiniteSet",
    "Integers",
    "floor",
    "matrix_power",
)
_DERIVED = re.compile(r"^nabla_|^hessian_|_prime|_d?dot")
# A name in the terms, its sort, whether it is random, and the sorts of its arguments.
_Signature = tuple[str, Sort, bool, tuple[Sort, ...]]


@dataclass(frozen=True)
class Assembled:
    # Its hypotheses are those that were passed, in order, and then those that the notation implies.
    claim: Claim
    # The LaTeX of each opaque piece, and the name in the terms, by the name in the claim.
    opaque: Mapping[str, str]
    names: Mapping[str, str]
    # Why the claim may fail though the formulas hold, apart from the doubts of the readings.
    doubts: tuple[str, ...]


def assemble(goal: Term, given: Sequence[Term] = (), readings: Iterable[Reading] = ()) -> Assembled:
    """The claim is read back from its text, so that it is the very one that `replay` will see."""
    readings = list(readings)
    formulas, implied = simplified([goal, *given])
    names = Names([*formulas, *implied], readings)
    goal_text, *given_texts = names.texts
    shown = {name: latex for reading in readings for name, latex in reading.opaque.items()}
    opaque = {
        name: shown.get(old, stem(old))
        for name, old in names.origins.items()
        if old in shown or old.endswith("#")
    }
    claim = read_claim({"claim": goal_text, "given": given_texts, **names.declarations})
    return Assembled(claim, opaque, names.origins, tuple(names.doubts(opaque)))


class Names:
    """The texts of formulas, in which no name is used in two ways, and the declarations that they need."""

    def __init__(self, formulas: Sequence[Term], readings: Sequence[Reading]) -> None:
        formulas = _with_plain_subscripts(formulas)
        parts = [node for formula in formulas for node in subterms(formula)]
        self.has_chance = any(node.op in OVER_OUTCOMES for node in parts)
        self.free = frozenset[Term]().union(*(formula.free for formula in formulas))
        placeholders = {node.args[0] for node in parts if node.op == "Convex"}
        uses = [node for node in parts if node.op in NAMED and node not in placeholders]
        uses = [
            *(use for use in uses if use.args or use in self.free),
            *(node.bound for node in parts if node.bound),
        ]
        self.names: dict[_Signature, str] = {}
        self.origins: dict[str, str] = {}
        for use in sorted(uses, key=lambda use: "#" in use.name and not use.name.endswith(("#_", "#__"))):
            self.add(use)
        for placeholder in placeholders:
            like = next((use for use in uses if use.name == placeholder.name and use.args), placeholder)
            self.names.setdefault(self.signature(placeholder), self.add(like))
        inexact = {
            self.signature(use) for use in uses if any(arg.sort is not Sort.INTEGER for arg in use.args)
        }
        self.families = {
            self.signature(use) for use in uses if re.fullmatch(r"[^#]+#[_^]+", use.name)
        } - inexact
        self.formulas = [rewritten(formula, self.renamed) for formula in formulas]
        self.texts = [text(formula) for formula in self.formulas]
        self.declarations = self.declared(readings)

    def signature(self, use: Term) -> _Signature:
        taken = tuple(Sort.REAL if arg.is_number else arg.sort for arg in use.args)
        return use.name, use.sort, use.random and self.has_chance, taken

    def add(self, use: Term) -> str:
        if (signature := self.signature(use)) not in self.names:
            name = re.sub(r"\W", "_", unicodedata.normalize("NFKC", stem(use.name)))
            name = name if name.isidentifier() else f"x{name}"
            reserved = (*CONSTANTS, *KEYWORDS, "π", *((*BUILT_IN, *ALIASES) if use.args else ()))
            stem_, count = name, 1
            while (name in self.origins or name in reserved) and use.name != ARGUMENT:
                name, count = f"{stem_}_" + (f"_{count}" if count > 1 else ""), count + 1
            self.names[signature], self.origins[name] = name, use.name
        return self.names[signature]

    def renamed(self, node: Term) -> Term:
        if node.bound is not None:
            return make(node.op, node.args, node.name, self.renamed(node.bound))
        if node.op not in NAMED:
            return node
        signature = self.signature(node)
        op = "index" if signature in self.families else node.op
        return make(
            op, node.args, self.names[signature], sort=node.sort, random=signature[2], shape=node.shape
        )

    def declared(self, readings: Sequence[Reading]) -> dict[str, Any]:
        parts = [node for formula in self.formulas for node in subterms(formula)]
        free = frozenset[Term]().union(*(formula.free for formula in self.formulas))
        uses = [node for node in parts if node.op in NAMED and (node.args or node in free)]
        uses += [
            node.bound
            for node in parts
            if node.bound and node.bound.name != ARGUMENT and not _is_counter(node)
        ]
        # That a letter counts elsewhere in a document does not make it an integer here.
        said = {name for reading in readings for name in reading.integers}
        places = (arg for node in parts for arg in _integer_places(node))
        counting = {part for place in places for part in subterms(place)}
        lists: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for use in uses:
            is_unsaid = use in free and use not in counting and self.origins[use.name] not in said
            if use.sort in _FIELDS and not (
                use.sort is Sort.INTEGER and is_unsaid and not use.name.startswith("size_")
            ):
                lists[_FIELDS[use.sort]][use.name] = None
            lists["functions"].update({use.name: None} if use.op == "apply" else {})
            lists["random"].update({use.name: None} if use.random else {})
        if any(node.op == "Lesssim" for node in parts):
            constants = {name for reading in readings for name in reading.constants}
            lists["constants"] = {
                use.name: None for use in uses if self.origins[use.name] in constants and use.op == "var"
            }
        return {field: sorted(names) for field, names in lists.items() if names}

    def doubts(self, opaque: Mapping[str, str]) -> Iterator[str]:
        """Names that the author sees as related, and the claim does not."""
        signatures = {name: signature for signature, name in self.names.items()}
        free = {self.names[self.signature(variable)] for variable in self.free}
        first: dict[str, str] = {}
        for name, (old, sort, _, taken) in signatures.items():
            if name in opaque or not (taken or name in free):
                continue
            family = _DERIVED.sub("", stem(old)) if taken else stem(old)
            whole = next(
                (
                    other
                    for other in free
                    if name.startswith(f"{other}_")
                    and name[len(other) + 1 :].isalnum()
                    and signatures[other][1] in (Sort.VECTOR, Sort.MATRIX)
                    and sort is Sort.REAL
                ),
                None,
            )
            if (other := whole or first.setdefault(family, name)) != name:
                yield f"{name} and {other} are read as unrelated"


def _is_counter(binder: Term) -> bool:
    return (len(binder.args) == 3 and binder.op != "Integral") or binder.args[-1].sort is Sort.FINITE_SET


def _integer_places(node: Term) -> Sequence[Term]:
    if node.bound is not None:
        return node.args[1:] if _is_counter(node) else ()
    if node.op == "apply":
        return [arg for arg in node.args if arg.sort is Sort.INTEGER]
    return node.args if node.op in _NEED_INTEGERS else node.args[1:] if node.op == "pow" else ()


def _with_plain_subscripts(formulas: Sequence[Term]) -> list[Term]:
    """A subscript that the claim never varies is part of the name, as in `sigma_w`."""
    parts = [node for formula in formulas for node in subterms(formula)]
    varied = {node.bound for node in parts} | {
        arg
        for node in parts
        if node.op == "==" and all(a.op == "var" or a.value is not None for a in node.args)
        for arg in node.args
        if arg.op == "var"
    }
    scripts: defaultdict[str, list[Term]] = defaultdict(list)
    for node in parts:
        if found := re.fullmatch(r"[^#]+#(_+)(\(,*\))?", node.name):
            scripts[node.name] += node.args[: len(found[1])]
    plain = {
        name
        for name, indices in scripts.items()
        if all(
            one.op == "num" or (one.op == "var" and one.sort is not Sort.INTEGER and one not in varied)
            for one in indices
        )
        and any(one.op == "var" for one in indices)
    }

    def named_so(node: Term) -> Term:
        if node.name not in plain:
            return node
        count = node.name.partition("#")[2].count("_")
        name, rest = (
            "_".join([stem(node.name), *(stem(one.name) for one in node.args[:count])]),
            node.args[count:],
        )
        is_random = node.random or any(one.varies for one in node.args[:count])
        return make(
            "apply" if rest else "var", rest, name, sort=node.sort, random=is_random, shape=node.shape
        )

    return [rewritten(formula, named_so) for formula in formulas] if plain else list(formulas)
