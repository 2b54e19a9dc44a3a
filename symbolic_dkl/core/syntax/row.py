"""What a row of the operator table says.

A signature lists the sorts of the arguments, and after `->` that of the value; `|` parts alternatives. A
binder names its variable's sort before a colon, and binds it in its first argument alone.

    number integer real formula     `real` is for a variable that is not an integer
    vector[a] matrix[a,b]           equal letters are equal sizes; a capital must be a finite one
    set finite_set region distribution field
    quantity                        a number, a vector or a matrix
    value                           that, a finite set or a distribution
    information                     that, or a field
    Q, V                            one and the same quantity, or number or vector, throughout
    ...                             any number of further arguments like the last

Formulas are claim text in the arguments `u`, `v` and `w`. Outside its domain an operator has some value that
no rule may depend on, so every axiom carries its own guard.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Form(Enum):
    """How it is written."""

    # With a grammar of its own, as `a + b` and `Limit(f, x, 0)` are; or never, in a claim.
    SPECIAL = auto()
    CALL = auto()
    # `Sum(f, (k, 1, n))`
    RANGE = auto()
    # `Smooth(f, L)`: it binds the function's argument.
    FUNCTION = auto()
    # `Identity(d)`: it has no arguments, and its name lists the sizes.
    SIZES = auto()


class Chance(Enum):
    """How it treats random arguments."""

    # It is read at one outcome.
    POINTWISE = auto()
    # It looks at every outcome, and is not random itself.
    OVERALL = auto()
    # It looks at every outcome, and is random.
    CONDITIONAL = auto()


@dataclass(frozen=True, kw_only=True)
class Operator:
    signature: str
    form: Form = Form.CALL
    # Its word in claim text, if that is not the row's name, and what stands after its arguments there.
    word: str | None = None
    closing: str = ""
    # The arguments at which it has a value.
    domain: str = "True"
    # Whether it has a value only where a process converges, which `Converges` says.
    converges: bool = False
    # An interval, such as "[0, oo)", that holds its value: outside the domain too, unless it is a `Function`.
    values: str | None = None
    chance: Chance = Chance.POINTWISE
    # The places of the arguments that cannot be random.
    fixed: tuple[int, ...] = ()
    # `#1` and `#2` are the arguments, `#*` all of them, `#v` the variable and `#r` the range. None leaves it
    # to the printer, which sets an unknown word upright before its arguments.
    latex: str | None = None
    # The name of SymPy's own class, if it has one with the same arguments.
    sympy: str | None = None
