"""`check`: one claim, from text or from SymPy."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from symbolic_dkl.checker.options import Options
from symbolic_dkl.checker.workers.claims import check_in
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT, Pool
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import subterms
from symbolic_dkl.core.syntax.tokens import tokens
from symbolic_dkl.library.citations import with_files_read
from symbolic_dkl.verdicts.result import Result

EULER_NOTE = "e was read as Euler's number, E"
NOTHING_RANDOM_NOTE = "no name is declared random, so each was read as a constant"


def check(
    claim: Any,
    given: Any = (),
    *,
    integers: Any = (),
    functions: Any = (),
    vectors: Any = (),
    random: Any = (),
    shapes: Any = None,
    matrices: Any = (),
    finite_sets: Any = (),
    distributions: Any = (),
    filtrations: Any = (),
    constants: Any = (),
    lemmas: Any = (),
    cases: Any = (),
    cites: Any = (),
    latex: bool = False,
    repairs: bool = True,
    unused: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
) -> Result:
    """Decide whether a claim is defined and true wherever its hypotheses hold.

    The claim and each hypothesis is text or a SymPy relation. Names are real unless they are declared:
    `shapes` maps names to sizes, and the other keywords from `integers` to `constants` list names. Bad input
    raises `ClaimError`. After `timeout` seconds the verdict is "unknown", unless one was already reached.

    `lemmas` are proved first and then used, and `cases` are conditions to split on: neither is assumed. A
    false or undefined claim comes with proved `repairs`, and `unused` looks for hypotheses that can go.
    `cites` are assumed: names of theorems, records of your own, or paths of TOML files of those.
    With `latex`, the claim, the hypotheses and the hints are LaTeX.

    >>> check("x**2 >= x", given=["x >= 1"]).verdict
    'proved'
    >>> check("e^x > 0", latex=True).claim
    'E**x > 0'
    """
    hypotheses = _listed(given)
    declared: dict[str, Any] = {
        "integers": _listed(integers),
        "functions": _listed(functions),
        "vectors": _listed(vectors),
        "random": _listed(random),
        "matrices": _listed(matrices),
        "finite_sets": _listed(finite_sets),
        "distributions": _listed(distributions),
        "filtrations": _listed(filtrations),
        "constants": _listed(constants),
    }
    sizes = [[name, *_listed(shape)] for name, shape in shapes.items()] if isinstance(shapes, Mapping) else []
    is_text = all(
        isinstance(part, str) for group in ([claim], hypotheses, *declared.values()) for part in group
    ) and all(isinstance(part, str | int) for group in sizes for part in group)
    declared["shapes"] = shapes or {}
    sources, doubt = [claim, *hypotheses], None
    if latex:
        from symbolic_dkl.language.latex.claims.records import in_claim_syntax, notation_of

        typed = {"given": hypotheses, "lemmas": _listed(lemmas), "cases": _listed(cases)}
        formulas = {field: [*map(_strict_latex, group)] for field, group in typed.items()}
        record, doubt = in_claim_syntax(claim, formulas, declared)
        statement, lemmas, cases = read_claim(record), record["lemmas"], record["cases"]
        sources = notation_of(sources, statement.goal, *statement.given)
    elif is_text:
        statement = read_claim({"claim": claim, "given": hypotheses, **declared})
    else:
        from symbolic_dkl.language.sympy_claims import claim_from, lost_hypothesis

        statement, doubt = claim_from(claim, hypotheses, **declared), lost_hypothesis(claim, hypotheses)
    hints = {
        field: [_as_text(hint, field, statement) for hint in _listed(value)]
        for field, value in (("lemmas", lemmas), ("cases", cases))
    }
    cited = {"cites": [*with_files_read([cites] if isinstance(cites, Mapping) else _listed(cites))]}
    options = Options(repairs, unused, incomplete=doubt is not None).with_hints({**hints, **cited}, statement)
    with Pool(timeout) as pool:
        return with_reading_notes(check_in(pool, statement, options), sources, doubt)


def _strict_latex(source: Any) -> Any:
    from symbolic_dkl.language.latex.claims.loose import strict_latex

    try:
        return strict_latex(source) if isinstance(source, str) else source
    except ClaimError as error:
        raise ClaimError(f"in `{source}`: {error}") from None


def _as_text(hint: Any, field: str, statement: Claim) -> str:
    """Assumptions on a hint's symbols are left behind, since a hint must not change the claim."""
    if isinstance(hint, str):
        return hint
    from symbolic_dkl.language.sympy_claims import claim_from

    try:
        return str(claim_from(hint, **statement.declared.record()).goal)
    except ClaimError as error:
        raise ClaimError(f'in "{field}": {error}') from None


def with_reading_notes(result: Result, sources: Iterable[Any], doubt: str | None = None) -> Result:
    """Say where text was read in a way that its author may not expect."""
    if doubt and result.verdict == "unknown":
        result = replace(result, notes=(*result.notes, doubt))
    if any(token.text == "e" for source in sources if isinstance(source, str) for token in tokens(source)):
        result = replace(result, notes=(*result.notes, EULER_NOTE))
    if result.statement is not None and _averages_without_chance(result.statement):
        result = replace(result, notes=(*result.notes, NOTHING_RANDOM_NOTE))
    return result


def _averages_without_chance(claim: Claim) -> bool:
    nodes = [node for formula in (claim.goal, *claim.given) for node in subterms(formula)]
    return any(node.op in OVER_OUTCOMES for node in nodes) and not any(node.random for node in nodes)


def _listed(value: Any) -> list[Any]:
    """One item alone is a list of one."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
