"""From LaTeX formulas that belong together to a claim."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import chain
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import DECLARATION_FIELDS, read_declarations, texts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.terms import ZERO, Term, make, subterms, variables
from symbolic_dkl.language.latex import layout
from symbolic_dkl.language.latex.claims.lists import hypotheses_in
from symbolic_dkl.language.latex.errors import LatexError, Unreadable
from symbolic_dkl.language.latex.formulas.factors import SIZE
from symbolic_dkl.language.latex.formulas.formula import read_formula, read_name
from symbolic_dkl.language.latex.formulas.scope import Scope
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.latex.tokens import Token, tokenize

Tokens = Sequence[Token]
# A kind, such as "integers", and a name as it was typed.
Declaration = tuple[str, str]
_DERIVED = re.compile(r"^nabla_|_prime|_d?dot")


def scope_for(formulas: Sequence[Tokens], declarations: Iterable[Declaration]) -> Scope:
    """Declaring `x_t` declares the family `x`, if the formulas have that family."""
    named = [(kind, name_of(typed)) for kind, typed in declarations]

    def scope(families: Collection[str]) -> Scope:
        lists: dict[str, list[str]] = {}
        for kind, name in named:
            lists.setdefault(kind, []).append(stem(name) if stem(name) in families else name)
        return Scope(read_declarations(lists), *formulas)

    first = scope(())
    return (
        scope(first.families)
        if any("_" in name and stem(name) in first.families for _, name in named)
        else first
    )


def name_of(typed: str) -> str:
    r"""A declared name is typed as in the formula, `\lambda`, or as in its reading, `lam`."""
    if typed.isidentifier() and typed.isascii():
        return typed
    try:
        return read_name(tokenize(typed))
    except LatexError:
        raise Unreadable(f"`{typed}` is not a name") from None


def stem(name: str) -> str:
    return name.partition("_")[0]


def names_in(*formulas: Term) -> set[str]:
    """The free variables, families and functions."""
    free = {variable.name for formula in formulas for variable in formula.free}
    return free | {node.name for f in formulas for node in subterms(f) if node.op in ("index", "apply")}


def implied_by_notation(*formulas: Term) -> list[Term]:
    """The size of a set is not negative."""
    return [make(">=", (name, ZERO)) for name in variables(*formulas) if name.name.startswith(SIZE)]


def unstated_link(formulas: Iterable[Term], functions: Collection[str] = ()) -> str | None:
    """A derivative is read as an unrelated function, so a witness may be none for the author."""
    used = {node.name for formula in formulas for node in subterms(formula) if node.op == "apply"}
    for name in sorted(filter(_DERIVED.search, used)):
        for other in sorted({*used, *functions} - {name}):
            if _DERIVED.sub("", other) == _DERIVED.sub("", name):
                return f"{name} and {other} are read as unrelated functions"
    return None


def in_claim_syntax(
    claim: Any, others: Mapping[str, Sequence[Any]], declared: Mapping[str, Any], plain: Sequence[str] = ()
) -> dict[str, Any]:
    """The record of a claim, with the declarations that its notation implies.

    `others` has lists of formulas under "given", "lemmas" or "cases". A chain is a conjunction.
    `plain` has hypotheses that are in claim syntax already.
    """
    if not all(isinstance(source, str) for source in (claim, *chain(*others.values()))):
        raise ClaimError("with latex=True, the claim, its hypotheses and its hints are all text")
    with _reading(claim):
        steps = _steps(claim)
    parts: list[tuple[str, str, Tokens]] = [("claim", claim, step.tokens) for step in steps]
    parts += [("given", claim, tokens) for tokens in steps[0].conditions]
    for field, sources in others.items():
        for source in sources:
            with _reading(source):
                parts += [(field, source, tokens) for tokens in hypotheses_in(source)]
    declarations = [(kind, name.strip()) for kind in DECLARATION_FIELDS for name in texts(declared, kind)]
    if any(
        kind not in ("integers", "functions", "vectors", "random") for kind, _ in declarations
    ) or declared.get("shapes"):
        raise ClaimError("LaTeX is read only with integers, functions, vectors and random declared")
    scope = scope_for([*(tokens for _, _, tokens in parts), *_as_latex(plain, declared)], declarations)
    read: dict[str, list[Term]] = {field: [] for field in ("claim", "given", *others)}
    for field, source, tokens in parts:
        with _reading(source):
            read[field].append(read_formula(tokens, scope))
    links = tuple(read.pop("claim"))
    goal = make("and", links) if links[1:] else links[0]
    read["given"] += implied_by_notation(goal, *read["given"])
    lists = {field: [text(formula) for formula in formulas] for field, formulas in read.items()}
    lists["given"] += plain
    return {"claim": text(goal), **lists, **asdict(scope.declared)}


def _as_latex(hypotheses: Sequence[str], declared: Mapping[str, Any]) -> Iterator[Tokens]:
    """They show which names are numbers. One that needs the formula's declarations is read after it."""
    for source in hypotheses:
        with suppress(ClaimError):
            yield tokenize(to_latex(parse(source, read_declarations(declared))))


def notation_of(sources: Iterable[str]) -> list[str]:
    """What `with_reading_notes` looks for, in claim syntax."""
    return ["e" for source in sources if has_euler(tokenize(source))]


def has_euler(tokens: Tokens) -> bool:
    """Whether an `e` stands outside every word and subscript."""
    depth, last = 0, ""
    for token in tokens:
        if token.text == "{" and (
            depth or last == "_" or last.startswith((r"\text", r"\math", r"\op", r"\lab"))
        ):
            depth += 1
        elif token.text == "}" and depth:
            depth -= 1
        elif token.text == "e" and not depth and last != "_":
            return True
        last = token.text
    return False


def _steps(source: str) -> list[layout.Step]:
    """Nothing may be left out of a single claim, since its verdict is about all of it."""
    steps = layout.steps(source)
    if not steps:
        raise Unreadable("there is no relation")
    for step in steps:
        if step.unreadable or step.sign is None:
            raise Unreadable(step.unreadable or "there is no relation", step.offset)
        if step.defines:
            raise Unreadable(
                "a definition is not a claim: write `=`, or give it as a hypothesis", step.offset
            )
        if step.qualified:
            raise Unreadable(f"`{step.qualified}` qualifies the claim: state it as a hypothesis", step.offset)
        if step.conditions != steps[0].conditions:
            raise Unreadable("its relations have different conditions: check them one by one", step.offset)
    return steps


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except LatexError as error:
        shown = " ".join(source[max(error.offset - 30, 0) : error.offset + 30].split())
        raise ClaimError(f"{error} (at character {error.offset + 1}, in `{shown}`)") from None
