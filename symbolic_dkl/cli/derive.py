"""`symbolic-dkl derive`. The kernels are imported late, so that --help loads no SymPy."""

import json
from typing import Annotated, Any

import typer

from symbolic_dkl.cli.common import OneJson, SpecText
from symbolic_dkl.core.errors import ClaimError

# A spec may begin with a minus sign.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}
Given = Annotated[
    list[str] | None,
    typer.Option("--given", metavar="RELATION", help="A hypothesis on the parameters. Repeat it for more."),
]


def derive(
    spec: SpecText,
    given: Given = None,
    x: Annotated[str | None, typer.Option("--x", metavar="X1,X2,...", help="The first input.")] = None,
    y: Annotated[str | None, typer.Option("--y", metavar="Y1,Y2,...", help="The second input.")] = None,
    digits: Annotated[int, typer.Option("--digits", metavar="N", min=1, help="The digits of k(x, y).")] = 30,
    critical: Annotated[
        str | None,
        typer.Option("--critical", metavar="NAME", help="Solve for this symbol at the edge of chaos."),
    ] = None,
    spectrum: Annotated[
        int | None,
        typer.Option("--spectrum", metavar="D", help="Give the spectrum on the unit sphere of R^D."),
    ] = None,
    terms: Annotated[
        int | None,
        typer.Option("--terms", metavar="N", help="How many coefficients of the spectrum: 8 by default."),
    ] = None,
    as_json: OneJson = False,
) -> None:
    """Give a deep kernel's formula, its validity, its behaviour with depth, and a value.

    \b
    symbolic-dkl derive 'gaussian(1/2) >> arccos(1)' --x=0.3,-1.2 --y=1.1,0.4
    symbolic-dkl derive 'repeat(gaussian(g), 2)' --given 'g > 0'
    symbolic-dkl derive 'w*erf() + 1/20' --critical w
    symbolic-dkl derive 'ntk(arccos(1))' --spectrum 3 --terms 6

    Exit status: 0 whatever the verdict on validity, or 2 for bad input.
    """
    if (x is None) != (y is None):
        raise ClaimError(f"a value needs two inputs, and --{'x' if x is None else 'y'} is missing")
    if terms is not None and spectrum is None:
        raise ClaimError("--terms counts the coefficients of a spectrum, and --spectrum is missing")
    from symbolic_dkl.kernels.kernel import kernel
    from symbolic_dkl.kernels.study import study

    k = kernel(spec)
    value = None if x is None or y is None else str(k(x.split(","), y.split(","), digits))
    sphere = None if spectrum is None else (spectrum, 8 if terms is None else terms)
    form, found = k.closed_form(), study(k, given or (), critical, sphere)
    if as_json:
        record: dict[str, Any] = {
            "spec": str(k),
            "steps": [step.to_json() for step in form.steps],
            "expression": form.expression and str(form.expression),
            "latex": form.latex,
            **found.to_json(),
            "value": value,
        }
        record["notes"] = [*form.notes, *filter(None, [form.why_no_expression]), *record["notes"]]
        print(json.dumps(record), flush=True)
        return
    from symbolic_dkl.display.kernels import kernel_views
    from symbolic_dkl.display.terminal import show

    for view in kernel_views(k, found, value):
        show(view)
