"""The derivative of a term, which gives a density from a cdf and a moment from a generating function."""

from __future__ import annotations

from math import pi, sqrt

from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, minus, number, over, squared, times

_ZERO, _ONE = number(0), number(1)


def derivative(term: LawTerm, by: LawTerm) -> LawTerm:
    if by not in term.walk():
        return _ZERO
    if term == by:
        return _ONE
    parts = term.args
    match term.op:
        case LawOp.ADD | LawOp.NEGATE:
            return make(term.op, *(derivative(each, by) for each in parts))
        case LawOp.MULTIPLY:
            changing = (k for k, each in enumerate(parts) if by in each.walk())
            return make(LawOp.ADD, *(times(*parts[:k], derivative(parts[k], by), *parts[k + 1 :]) for k in changing))
        case LawOp.DIVIDE:
            top, bottom = parts
            return over(minus(derivative(top, by), times(term, derivative(bottom, by))), bottom)
        case LawOp.POWER if by not in parts[1].walk():
            base, power = parts
            return times(power, make(LawOp.POWER, base, minus(power, _ONE)), derivative(base, by))
        case LawOp.POWER:
            return times(term, derivative(times(parts[1], make(LawOp.CALL, parts[0], name="log")), by))
        case LawOp.CASES:
            return make(LawOp.CASES, *(derivative(each, by) if k % 2 else each for k, each in enumerate(parts)))
        case LawOp.MEAN if by not in parts[1].walk():
            return make(LawOp.MEAN, derivative(parts[0], by), parts[1])
        case LawOp.PROBABILITY if parts[0].name == "<=" and parts[0].args[1] == by and by not in parts[1].walk():
            return make(LawOp.DENSITY, *parts[0].args, parts[1])
        case LawOp.CALL if len(parts) == 1:
            return times(_slope(term, parts[0]), derivative(parts[0], by))
    raise Unread


def _slope(call: LawTerm, x: LawTerm) -> LawTerm:
    match call.name:
        case "exp":
            return call
        case "log" | "ln":
            return over(_ONE, x)
        case "abs":
            return over(call, x)
        case "sin":
            return make(LawOp.CALL, x, name="cos")
        case "cos":
            return make(LawOp.NEGATE, make(LawOp.CALL, x, name="sin"))
        case "arctan":
            return over(_ONE, make(LawOp.ADD, _ONE, squared(x)))
        case "\\Phi":
            return normal_density(x)
    raise Unread


def normal_density(x: LawTerm) -> LawTerm:
    return over(make(LawOp.CALL, times(number(-0.5), squared(x)), name="exp"), number(sqrt(2 * pi)))
