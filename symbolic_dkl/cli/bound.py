"""`symbolic-dkl bound`. The kernels are imported late, so that --help loads no SymPy."""

import json
from typing import Annotated, Any

import typer

from symbolic_dkl.cli.common import OneJson, SpecText
from symbolic_dkl.cli.derive import Given

# A spec may begin with a minus sign.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def _number(flag: str, meaning: str) -> Any:
    return typer.Option(flag, metavar="NUMBER", help=meaning)


def bound(
    spec: SpecText,
    n: Annotated[str, _number("--n", "The sample size, or a symbol for it.")],
    delta: Annotated[str, _number("--delta", "The probability that a bound may fail.")] = "0.05",
    margin: Annotated[str, _number("--margin", "The margin, gamma.")] = "1",
    lam: Annotated[str, _number("--lam", "Functions have norm at most 1/lam.")] = "1",
    dimension: Annotated[str, _number("--dimension", "The pseudo-dimension d of the class.")] = "1",
    radius: Annotated[str, _number("--radius", "The length of the inputs.")] = "1",
    given: Given = None,
    as_json: OneJson = False,
) -> None:
    """Evaluate the paper's risk bounds for a kernel, and name the hypotheses that it breaks.

    \b
    symbolic-dkl bound 'repeat(gaussian(1), 3)' --n 10000 --delta 0.05
    symbolic-dkl bound 'repeat(gaussian(g), L)' --n n --given 'g > 0'

    A symbol in the kernel, or in place of a number, gives formulas.

    Exit status: 0, or 2 for bad input.
    """
    from symbolic_dkl.kernels.kernel import kernel

    found = kernel(spec).bounds(
        n, given=given or (), delta=delta, margin=margin, lam=lam, dimension=dimension, radius=radius
    )
    if as_json:
        print(json.dumps(found.to_json()), flush=True)
        return
    from symbolic_dkl.display.kernels import bound_views
    from symbolic_dkl.display.terminal import show

    for view in bound_views(found):
        show(view)
