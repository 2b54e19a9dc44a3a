"""What is printed reads back as the same term, and no run of tokens crashes the reader."""

import random
from contextlib import suppress

from core.term_grammar import DECLARED, terms
from hypothesis import given, settings
from language.test_latex_formulas import EXPRESSIONS, FORMULAS, REFUSALS, table

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import subterms
from symbolic_dkl.language.latex.errors import LatexError
from symbolic_dkl.language.latex.formulas.formula import Scope, read_expression, read_formula
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.latex.tokens import tokenize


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
    # Without another member of the family, a_1 is a name.
    scope = Scope(DECLARED, tokens, tokenize("a_n"))
    try:
        found = (read_formula if term.sort is Sort.FORMULA else read_expression)(tokens, scope)
    except LatexError:
        assert any(map(is_refused_on_purpose, subterms(term)))
    else:
        # The end of a sum has become an integer.
        assert found is parse(text(term), scope.declared)


def test_shuffled_tokens_give_a_term_or_a_claim_error():
    seeded = random.Random(0)
    samples = [tokenize(source) for source, _ in table(EXPRESSIONS) + table(FORMULAS) + table(REFUSALS)]
    texts = [token.text for sample in samples for token in sample]
    readings = 0
    for _ in range(1200):
        pieces = [token.text for token in seeded.choice(samples)]
        for _ in range(seeded.randint(1, 3)):
            at = seeded.randrange(len(pieces) + 1)
            pieces[at : at + seeded.randint(0, 2)] = seeded.choices(texts, k=seeded.randint(0, 2))
        tokens = tokenize(" ".join(pieces))
        scope = Scope(DECLARED, tokens)
        with suppress(ClaimError):
            readings += read_expression(tokens, scope).size > 0
    assert readings > 50
