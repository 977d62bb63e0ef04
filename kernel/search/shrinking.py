"""Making a witness readable."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction

from ..core.terms import BOOL, INT, Term, lift
from .budget import Exhausted
from .floats import Floats

_SIMPLE = [Fraction(text) for text in ("0", "1", "-1", "2", "1/2", "-2", "3", "-1/2", "4", "1/4", "3/4", "10")]


def simplest_near(value: Fraction, digits: int) -> Fraction:
    """`value` to so many significant digits, or a fraction with a small denominator that is as close."""
    if not value:
        return value
    unit = Fraction(10) ** ((abs(value.numerator).bit_length() - value.denominator.bit_length()) * 3 // 10 + 1 - digits)
    small = value.limit_denominator(12)
    return small if abs(small - value) < max(unit, abs(value) / 10**15) / 2 else round(value / unit) * unit


def _complexity(term: Term) -> float:
    if term.op != "const":
        return 60
    return abs(term.data.numerator).bit_length() + 1.5 * term.data.denominator.bit_length() + 0.5 * (term.data < 0)


def shrink(values: Mapping[Term, Term], still_works: Callable[[Mapping[Term, Term]], bool]) -> Mapping[Term, Term]:
    """Replace each value in turn by the simplest one that works."""
    with suppress(Exhausted):
        for x in [x for x in values if x.sort != BOOL]:
            value = values[x]
            approximate = float(Floats({}).value(value)[0])
            exact = value.data if value.op == "const" else Fraction(approximate) if abs(approximate) < 1e300 else 0
            options = dict.fromkeys(map(lift, [*_SIMPLE, *(simplest_near(Fraction(exact), k) for k in (1, 2, 3, 4, 6, 9, 12))]))
            for option in sorted(options, key=_complexity):
                simpler = _complexity(option) < _complexity(value) and (x.sort != INT or option.sort == INT)
                if simpler and still_works({**values, x: option}):
                    values = {**values, x: option}
                    break
    return values
