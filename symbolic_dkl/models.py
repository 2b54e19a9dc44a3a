"""Small classes of functions and kernels, and their complexity measures, computed exactly."""

from symbolic_dkl.derivations.models.classes import (
    FunctionClass,
    KernelClass,
    is_positive_semidefinite,
    lipschitz_constant,
)
from symbolic_dkl.derivations.models.complexities import chaos_complexity, rademacher_complexity
from symbolic_dkl.derivations.models.covers import covering_number
from symbolic_dkl.derivations.models.dimensions import (
    Shattering,
    fat_shattering_dimension,
    kernel_pseudo_dimension,
    pseudo_dimension,
    pseudo_shattering,
    vc_dimension,
)
from symbolic_dkl.derivations.models.exact import ModelTooLarge

__all__ = [
    "FunctionClass",
    "KernelClass",
    "ModelTooLarge",
    "Shattering",
    "chaos_complexity",
    "covering_number",
    "fat_shattering_dimension",
    "is_positive_semidefinite",
    "kernel_pseudo_dimension",
    "lipschitz_constant",
    "pseudo_dimension",
    "pseudo_shattering",
    "rademacher_complexity",
    "vc_dimension",
]
