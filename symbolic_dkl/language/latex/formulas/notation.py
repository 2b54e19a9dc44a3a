"""What a region of a document shows of its names, and how a formula reads there."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, subterms
from symbolic_dkl.language.latex.errors import LatexError, Unreadable
from symbolic_dkl.language.latex.formulas.declarations import Declaration, declare
from symbolic_dkl.language.latex.formulas.grammar import superscripts, usage
from symbolic_dkl.language.latex.formulas.grammar.parser import Ambiguity
from symbolic_dkl.language.latex.formulas.grammar.statements import FormulaParser
from symbolic_dkl.language.latex.formulas.grammar.tree import Node, Symbol, nodes
from symbolic_dkl.language.latex.formulas.inference import (
    identity,
    integers,
    knowledge,
    objects,
    randomness,
    votes,
)
from symbolic_dkl.language.latex.formulas.inference.constraints import Inference
from symbolic_dkl.language.latex.formulas.lowering import relations
from symbolic_dkl.language.latex.formulas.lowering.terms import Lowering
from symbolic_dkl.language.latex.formulas.readings import Reading
from symbolic_dkl.language.latex.formulas.traits import ANY_SHAPE, ARRAYS, Excerpt, Kind, Traits
from symbolic_dkl.language.latex.formulas.typeset.atoms import NAME, Atom, Atoms, every, latex
from symbolic_dkl.language.latex.formulas.typeset.grouping import grouped
from symbolic_dkl.language.latex.layout import Step
from symbolic_dkl.language.latex.tokens import Token, tokenize

Tokens = Sequence[Token]
_Formula = tuple[Token, ...]
MOST_READINGS = 4


@lru_cache(maxsize=20_000)
def _atoms(tokens: _Formula) -> Atoms:
    return grouped(tokens)


def letters_of(tokens: Tokens) -> set[str]:
    """The names in a formula, without their scripts. Nothing is parsed."""
    return set(_letters(tuple(tokens)))


@lru_cache(maxsize=20_000)
def _letters(tokens: _Formula) -> set[str]:
    with suppress(LatexError):
        return {
            one.text for atom in every(_atoms(tokens)) for one in (atom, *atom.letters) if one.kind == NAME
        }
    return set()


class Notation:
    r"""Formulas and declarations are surveyed together, when the first formula is read.

    >>> paper = Notation([tokenize(r"A \in \mathbb{R}^{d \times d}"), tokenize(r"\|x\| \le 1")])
    >>> [reading.term for reading in paper.read(tokenize("Ax/2n"))]
    [A @ x/(2*n), A @ x/2*n]
    """

    def __init__(
        self,
        formulas: Iterable[Tokens] = (),
        declarations: Iterable[Declaration] = (),
        *,
        parent: Notation | None = None,
        is_strict: bool = False,
    ) -> None:
        """A strict notation refuses what is ambiguous, and takes only declared names to be random."""
        self._formulas = [*{tuple(token.text for token in one): tuple(one) for one in formulas}.values()]
        self._declarations, self._parent, self._is_strict = list(declarations), parent, is_strict
        self._readings: dict[Hashable, list[Reading]] = {}

    def within(self, formulas: Iterable[Tokens], declarations: Iterable[Declaration] = ()) -> Notation:
        """A part of this region. What it shows of a name wins there."""
        return Notation(formulas, declarations, parent=self)

    def excerpt(self, formulas: Iterable[Tokens]) -> Excerpt:
        """What `restored` needs to read these formulas as they are read here."""
        names = {name for tokens in formulas for name in letters_of(tokens)}
        names |= {self._traits.get("alike", name) or name for name in names}
        # A range or a variable that is not written brings names of its own.
        supplied = (
            self._traits.get(question, name.replace("_prime", ""))
            for name in names
            for question in ("ends", "space", "drawn")
        )
        names |= {name for text in filter(None, supplied) for name in letters_of(tokenize(text))}
        return self._traits.excerpt({name.partition("_")[0] for name in names})

    @cached_property
    def findings(self) -> Excerpt:
        """All that its own formulas show. A part of it depends on nothing else of it."""
        return tuple(sorted((*key, answer) for key, answer in self._traits.own.items()))

    @classmethod
    def restored(cls, excerpt: Excerpt) -> Notation:
        notation = cls()
        notation._traits = Traits.restored(excerpt)
        return notation

    @cached_property
    def _traits(self) -> Traits:
        traits = Traits(self._parent._traits if self._parent else None)
        formulas, trees = [], []
        for tokens in self._formulas:
            with suppress(LatexError):
                formulas.append(_atoms(tokens))
        usage.survey(formulas, traits, is_strict=self._is_strict)
        if not self._is_strict:
            superscripts.survey(formulas, traits)
        declare(self._declarations, traits)
        for atoms in formulas:
            with suppress(LatexError):
                trees += (
                    [FormulaParser(traits).whole(atoms, Atom("", 0))]
                    if atoms[1:] or any(a.parts for a in atoms)
                    else []
                )
        votes.survey(trees, traits)
        integers.survey(trees, traits)
        if not self._is_strict:
            identity.survey(trees, traits)
            objects.survey(trees, traits)
            randomness.survey(trees, traits)
            knowledge.survey(trees, traits)
        traits.is_strict = self._is_strict
        return traits

    def read(self, tokens: Tokens, *, most: int = MOST_READINGS) -> list[Reading]:
        """The natural readings of a relation or an expression, the most natural first."""
        return self._read(tuple(tokens), (), (), is_step=False, most=most)

    def read_step(self, step: Step, *, most: int = MOST_READINGS) -> list[Reading]:
        if step.unreadable or step.sign is None:
            raise Unreadable(step.unreadable or "there is no relation", step.offset)
        return self._read(step.tokens, step.conditions, step.every, is_step=True, most=most)

    def function(self, tokens: Tokens) -> tuple[Term, Term]:
        """A variable, and the value there of the function that the tokens name."""
        tree = FormulaParser(self._traits).whole(_atoms(tuple(tokens)), Atom("", 0))
        if tree.op != "name" or tree.is_opaque:
            raise Unreadable("expected the name of a function", tokens[0].offset)
        if tree.is_called:
            scripts = tree.shape.partition("(")[0]
            tree = Node("name", tree.args[: len(scripts)], tree.text, scripts)
        return relations.as_function(
            Lowering(self._traits, Inference(self._traits.kind, guesses=True), 0, tree), tree
        )

    def _read(
        self,
        tokens: _Formula,
        conditions: Sequence[_Formula],
        quantified: Sequence[_Formula],
        *,
        is_step: bool,
        most: int = MOST_READINGS,
    ) -> list[Reading]:
        key = (tokens, tuple(conditions), tuple(quantified), is_step, most)
        if key not in self._readings:
            attempt = _Attempt(self._traits, tokens, conditions, quantified, is_step)
            first, ambiguities = attempt.reading(())
            found = {(first.term, first.given): first}
            flips = [[one] for one in ambiguities] + [ambiguities] * (len(ambiguities) > 1)
            for flipped in flips[: most - 1]:
                with suppress(LatexError):
                    other, _ = attempt.reading(flipped)
                    found.setdefault((other.term, other.given), other)
            if len(flips) >= MOST_READINGS:
                doubt = "it has more ambiguous forms than are tried"
                found = {key: replace(one, doubts=(*one.doubts, doubt)) for key, one in found.items()}
            self._readings[key] = (
                [*found.values()] if len(found) > 1 else [replace(one, choices=()) for one in found.values()]
            )
        return self._readings[key]


class _Attempt:
    def __init__(
        self,
        traits: Traits,
        tokens: _Formula,
        conditions: Sequence[_Formula],
        quantified: Sequence[_Formula],
        is_step: bool,
    ) -> None:
        self.traits, self.tokens, self.conditions, self.quantified = traits, tokens, conditions, quantified
        self.is_step, self.offset = is_step, tokens[0].offset if tokens else 0

    def reading(self, flipped: Collection[Ambiguity]) -> tuple[Reading, list[Ambiguity]]:
        parser, owner = FormulaParser(self.traits, flipped), Atom("", self.offset)
        tree, conditions, letters = parser.whole(_atoms(self.tokens), owner), list[Node](), list[Node]()
        for tokens, found in [
            *((one, conditions) for one in self.conditions),
            *((one, letters) for one in self.quantified),
        ]:
            try:
                found.append(parser.whole(_atoms(tokens), owner))
            except LatexError:
                if self.traits.is_strict:
                    raise
        if self.is_step and not tree.is_relation:
            raise Unreadable("its sign is part of something else", self.offset)
        tries = []
        for prior in self.priors(tree, *conditions):
            inference = Inference(prior, guesses=True).run(tree, *conditions)
            tries.append(self.lowered(inference, tree, conditions, letters))
            if not tries[-1][1].clashes:
                break
        reading, lowering = min(tries, key=lambda tried: tried[1].clashes)
        names = {node.text for root in (tree, *conditions) for node in nodes(root) if node.op == "name"}
        hidden = frozenset(parser.hidden)
        return replace(
            reading,
            every=tuple(one for one in reading.every if one.name not in hidden),
            lost=len(conditions) < len(self.conditions)
            or not all(node.is_relation for node in conditions)
            # Each O(...) is a quantity of its own, which no other formula can speak of.
            or (
                bool(lowering.generics.intersection(n.name for n in subterms(reading.term)))
                and not self.is_step
            ),
            implied=tuple(lowering.implied),
            opaque=lowering.opaque,
            sizes=lowering.sizes,
            doubts=(*parser.doubts, *lowering.doubts),
            choices=tuple(
                f"`{one.form}` is read as {one.second if one in flipped else one.first}"
                for one in parser.ambiguities
            ),
            demoted=self.demoted(tree, lowering.inference),
            hidden=hidden,
            integers=frozenset(
                n
                for n in names
                if self.traits.get("integer", n, ANY_SHAPE) or self.traits.get("integer", n) == "declared"
            ),
            constants=frozenset(name for name in names if self.traits.get("constant", name)),
        ), [*parser.ambiguities]

    def demoted(self, tree: Node, inference: Inference) -> tuple[str, ...]:
        names = (node for node in nodes(tree) if node.op == "name" and not node.is_opaque)
        arrays = (name for name in names if self.traits.kind(name.symbol) in (Kind.VECTOR, Kind.MATRIX))
        return tuple(dict.fromkeys(name.text for name in arrays if inference.kind(name) not in ARRAYS))

    def priors(self, *trees: Node) -> Iterator[Callable[[Symbol], Kind | None]]:
        """A letter may mean something else here than in the rest of the region. A matrix is given up last."""
        known = self.traits.kind
        yield known
        found = Inference(self.traits.stated_kind, guesses=False).run(*trees).found
        yield lambda symbol: found[symbol][0] if symbol in found else known(symbol)
        yield (
            lambda symbol: (
                found[symbol][0]
                if symbol in found
                else known(symbol)
                if known(symbol) is Kind.MATRIX
                else None
            )
        )

    def lowered(
        self, inference: Inference, tree: Node, conditions: list[Node], letters: list[Node]
    ) -> tuple[Reading, Lowering]:
        lowering = Lowering(self.traits, inference, self.offset, tree, is_step=self.is_step)
        lowering.quantified = {letter.symbol for letter in letters if letter.op == "name" and not letter.args}
        try:
            term = lowering.term(tree)
            if term is TRUE and self.is_step:
                # That it has the sort which it was given proves nothing.
                term = lowering.predicate("member", "", [*map(lowering.value, tree.args)], latex(tree.source))
            given = tuple(
                one for node in conditions if node.is_relation and (one := lowering.formula(node)) is not TRUE
            )
            variables = (lowering.term(letter) for letter in letters if letter.symbol in lowering.quantified)
            governed = tuple(
                one
                for one in variables
                if one.op == "var" and one in term.free and one.sort is not Sort.FIELD
            )
        except LatexError:
            raise
        except ClaimError as error:
            raise Unreadable(str(error)[:200], self.offset) from None
        return Reading(term, given, tuple(dict.fromkeys(governed))), lowering
