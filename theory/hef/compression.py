"""Kinds of mechanism, from Section 3.6."""

from ...kernel.authoring import Function, Term, exists, forall, implies, notation
from .model import energy, f, for_inputs, information, phi, psi, usable


@notation()
def non_trivial(mechanism: Term) -> Term:
    return exists(phi, usable(phi) & (f(mechanism, phi) != phi))


@notation()
def non_injective(mechanism: Term) -> Term:
    return exists([phi, psi], usable(phi) & usable(psi) & (phi != psi) & (f(mechanism, phi) == f(mechanism, psi)))


@notation()
def keeps_order(mechanism: Term, attribute: Function) -> Term:
    ordered = attribute(f(mechanism, phi)) >= attribute(f(mechanism, psi))
    return for_inputs(forall(psi, implies(usable(psi) & (attribute(phi) >= attribute(psi)), ordered)))


@notation()
def compresses(mechanism: Term, attribute: Function, ratio: Term) -> Term:
    return for_inputs(attribute(f(mechanism, phi)) <= ratio * attribute(phi))


@notation()
def monotone_compressive(mechanism: Term, energy_ratio: Term, information_ratio: Term) -> Term:
    return (
        keeps_order(mechanism, energy)
        & keeps_order(mechanism, information)
        & compresses(mechanism, energy, energy_ratio)
        & compresses(mechanism, information, information_ratio)
        & (energy_ratio < 1)
        & (information_ratio < 1)
    )
