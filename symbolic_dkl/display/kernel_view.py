"""A kernel in Jupyter: its formula, its validity and its behaviour with depth."""

from typing import Any

from symbolic_dkl.display.html import environment, styled
from symbolic_dkl.display.kernels import VALIDITY, sphere_formula
from symbolic_dkl.display.typeset.mathml import mathml
from symbolic_dkl.kernels.kernel import Kernel
from symbolic_dkl.kernels.study import study


def kernel_html(k: Kernel) -> str:
    form, found = k.closed_form(), study(k)
    validity, analysis, limit = found.validity, found.analysis, found.limit
    formulas = {
        "g(t)": sphere_formula(k),
        "Lipschitz constant": analysis.lipschitz,
        "fixed point": analysis.fixed_point,
        "slope there": analysis.rate,
        "limit of the diagonal": limit.diagonal if limit else None,
        "chi": limit.chi if limit else None,
    }
    facts = {
        **{label: mathml(formula) for label, formula in formulas.items() if formula is not None},
        "non-decreasing": analysis.monotone,
        "regime": analysis.regime or (limit and limit.regime),
        "when repeated": analysis.collapse,
    }
    known = {label: fact for label, fact in facts.items() if fact}
    macros: Any = environment().get_template("notebook.html.j2").module
    notes = (*form.notes, *analysis.notes, *found.notes)
    return styled(macros.kernel(k, form, validity, VALIDITY[validity.verdict], known, notes))
