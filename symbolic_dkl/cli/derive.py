"""`symbolic-dkl derive`. The kernels are imported late, so that --help loads no SymPy."""

import json
from typing import Annotated

import typer

from symbolic_dkl.cli.common import OneJson, SpecText
from symbolic_dkl.core.errors import ClaimError

# A spec may begin with a minus sign.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def derive(
    spec: SpecText,
    given: Annotated[
        list[str] | None,
        typer.Option(
            "--given", metavar="RELATION", help="A hypothesis on the parameters. Repeat it for more."
        ),
    ] = None,
    x: Annotated[str | None, typer.Option("--x", metavar="X1,X2,...", help="The first input.")] = None,
    y: Annotated[str | None, typer.Option("--y", metavar="Y1,Y2,...", help="The second input.")] = None,
    digits: Annotated[int, typer.Option("--digits", metavar="N", min=1, help="The digits of k(x, y).")] = 30,
    as_json: OneJson = False,
) -> None:
    """Give a deep kernel's formula, its validity, its behaviour with depth, and a value.

    \b
    symbolic-dkl derive 'gaussian(1/2) >> arccos(1)' --x=0.3,-1.2 --y=1.1,0.4
    symbolic-dkl derive 'repeat(gaussian(g), 2)' --given 'g > 0'

    Exit status: 0 whatever the verdict on validity, or 2 for bad input.
    """
    if (x is None) != (y is None):
        raise ClaimError(f"a value needs two inputs, and --{'x' if x is None else 'y'} is missing")
    from symbolic_dkl.kernels.kernel import kernel

    k = kernel(spec)
    value = None if x is None or y is None else str(k(x.split(","), y.split(","), digits))
    validity, analysis, form = k.validity(given or ()), k.analysis(given or ()), k.closed_form()
    if as_json:
        record = {
            "spec": str(k),
            "steps": [step.to_json() for step in form.steps],
            "expression": form.expression and str(form.expression),
            "latex": form.latex,
            "valid": validity.to_json(),
            **analysis.to_json(),
            "value": value,
            "notes": [*form.notes, *analysis.notes],
        }
        print(json.dumps(record), flush=True)
        return
    from symbolic_dkl.display.kernels import kernel_views
    from symbolic_dkl.display.terminal import show

    for view in kernel_views(k, validity, analysis, value):
        show(view)
