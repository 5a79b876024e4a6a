"""`P(X = x)` and `f_X(x)` under a sum over `x`, as quantities that vary with the outcome, as `p(x)` does."""

from __future__ import annotations

from crosscheck.probability.terms import LawOp, LawTerm, Unread, make


def pointwise(claim: LawTerm) -> LawTerm:
    """Each value of a variable becomes the variable itself."""
    pairs = [each.args for each in claim.find(LawOp.COMPARE) if each.name == "="]
    pairs += [pair for each in claim.find(LawOp.DENSITY) for pair in zip(each.args[::2], each.args[1::2], strict=False)]
    values = {point: variable for variable, point in pairs if variable.op is point.op is LawOp.SYMBOL}
    if len(set(values.values())) < len(values) or len(set(pairs)) > len(values):
        raise Unread

    def variable(event: LawTerm) -> LawTerm:
        if event.op is LawOp.COMPARE and event.name != "=":
            raise Unread
        return event.args[0] if event.op is LawOp.COMPARE else event

    def rewritten(term: LawTerm) -> LawTerm | None:
        if term.op is LawOp.GIVEN and term is not claim:
            return make(LawOp.GIVEN, *map(variable, term.args))
        if term.op in (LawOp.MEAN, LawOp.COVARIANCE) and any(
            each in values for part in term.args[:-1] for each in part.walk()
        ):
            raise Unread
        if term.op not in (LawOp.PROBABILITY, LawOp.DENSITY):
            return values.get(term)
        events = term.args[0].args if term.args[0].op is LawOp.AND else term.args[:1]
        if term.op is LawOp.PROBABILITY and not any(each.op is LawOp.COMPARE for each in events):
            return None
        if term.op is LawOp.PROBABILITY and not all(each.op is LawOp.COMPARE for each in events):
            raise Unread
        subjects = map(variable, events) if term.op is LawOp.PROBABILITY else term.args[:-1:2]
        return LawTerm(LawOp.MASS, (*subjects, term.args[-1].rewritten(rewritten)), span=term.span)

    return claim.rewritten(rewritten)
