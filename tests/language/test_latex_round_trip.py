"""What is printed reads back as the same term, and no run of tokens crashes the reader."""

import random
from contextlib import suppress

import pytest
from core.term_grammar import DECLARED, terms
from hypothesis import given, settings
from language.test_latex_formulas import DOUBTS, READINGS, REFUSALS, table

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import subterms
from symbolic_dkl.language.latex.errors import LatexError
from symbolic_dkl.language.latex.formulas import Declaration, Notation, Written
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.latex.tokens import tokenize

KINDS = {"integers": "integer", "functions": "function", "vectors": "vector", "random": "random"}


def is_refused_on_purpose(node):
    if node.op in OVER_OUTCOMES:
        return not any(part.random for part in subterms(node))
    if node.op == "pow":
        # x^k and x^0 could be iterates.
        base, exponent = node.args
        numbers = exponent.value in (0, 1) or any(v.name in ("k", "t") for v in exponent.free)
        return base.op in ("var", "index") and numbers
    if node.op in ("Sup", "Inf", "Limit", "Derivative") and node.bound not in node.args[0].free:
        # Its names may depend on the variable without showing it.
        return True
    if node.op == "Limit":
        # The end of a sum is an integer, and an integer tends only to infinity.
        ranged = (part for part in subterms(node) if part.bound and part.bound.sort is Sort.INTEGER)
        return any(node.bound in end.free for part in ranged for end in part.args[1:])
    return node.op == "index" and node.args[0].sort is not Sort.INTEGER


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(terms())
def test_printed_latex_reads_back(term):
    tokens = tokenize(to_latex(term))
    declared = [Declaration(KINDS[field], name, True) for field in KINDS for name in getattr(DECLARED, field)]
    # Without another member of the family, a_1 is a name.
    notation = Notation([tokens, tokenize("a_n")], declared, is_strict=True)
    found = None
    with suppress(LatexError):
        readings = notation.read(tokens)
        (found,) = Written([readings[0].term], readings).texts
    assert found == text(term) or any(map(is_refused_on_purpose, subterms(term)))


@pytest.mark.parametrize("is_strict", [True, False])
def test_shuffled_tokens_give_a_term_or_a_claim_error(is_strict):
    seeded = random.Random(0)
    samples = [tokenize(source) for source, _ in table(READINGS) + table(DOUBTS) + table(REFUSALS)]
    texts = [token.text for sample in samples for token in sample]
    count = 0
    for _ in range(800):
        pieces = [token.text for token in seeded.choice(samples)]
        for _ in range(seeded.randint(1, 3)):
            at = seeded.randrange(len(pieces) + 1)
            pieces[at : at + seeded.randint(0, 2)] = seeded.choices(texts, k=seeded.randint(0, 2))
        tokens = tokenize(" ".join(pieces))
        with suppress(ClaimError):
            readings = Notation([tokens], is_strict=is_strict).read(tokens)
            count += len(Written([readings[0].term], readings).texts)
    assert count > 50
