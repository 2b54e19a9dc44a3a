"""Balls as claim text, with no digit that is not certain."""

from flint import arb

from symbolic_dkl.core.enclosures.balls import NoValue, Number


def decimal(number: Number, digits: int) -> str:
    """Within one unit of the last of that many digits, or `NoValue`."""
    if arb(number).rel_accuracy_bits() < 3.4 * digits + 4:
        raise NoValue
    mantissa, _, exponent = arb(number).str(digits, radius=False).partition("e")
    return f"{mantissa}*10**({int(exponent)})" if exponent else str(mantissa)


def decimal_or_zero(number: Number, digits: int, places: int) -> str:
    """The same, or else 0 to that many places."""
    if number == 0:
        return "0"
    try:
        return decimal(number, digits)
    except NoValue:
        if abs(arb(number)) < arb(10) ** -places:
            return "0." + "0" * places
        raise
