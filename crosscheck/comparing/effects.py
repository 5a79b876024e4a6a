"""What one change does. `_mending` is asked both ways round, so swapping the editions swaps `mends` and `breaks`."""

from __future__ import annotations

from collections.abc import Sequence

from crosscheck.comparing.advice import advice_on
from crosscheck.comparing.by_equations import by_equations
from crosscheck.comparing.by_form import by_form
from crosscheck.comparing.by_links import aligned, by_denial, by_dependents, by_its_links
from crosscheck.comparing.by_name import by_name
from crosscheck.comparing.by_posing import by_posing
from crosscheck.comparing.by_text import by_the_text
from crosscheck.comparing.by_values import by_values
from crosscheck.comparing.edition import Excerpt, Judged, Pair
from crosscheck.comparing.meanings import compared
from crosscheck.comparing.mending import Mending
from crosscheck.comparing.nearness import is_small_change
from crosscheck.comparing.results import Change, Effect, Version
from crosscheck.comparing.rivals import brings_a_term_that_vanishes
from crosscheck.core.claims import Verdict
from crosscheck.core.outcomes import Inherits
from crosscheck.findings.results import Finding
from crosscheck.latex.syntax import Unreadable, names, spelling
from derivations.evaluate import Status


def change_of(old: Excerpt, new: Excerpt, dependents: Sequence[Pair], *, may_look_again: bool) -> Change:
    """`dependents` are rows that did not change, but that hold in one edition and not in the other."""
    if not dependents and _are_the_same(old, new):
        before, after = _telling(old), _telling(new)
        versions = _version(old, _claim(before)), _version(new, _claim(after))
        if _only_one_fails(before, after):
            return Change(*versions, Effect.UNDECIDED, "they are the same for numbers, and yet only one of them holds")
        return Change(*versions, Effect.NEUTRAL, "both forms mean the same")
    forward = _mending(old, new, dependents)
    backward = _mending(new, old, [(after, before) for before, after in dependents])
    if not (forward or backward or dependents) and may_look_again:
        forward, backward = _in_a_narrow_context(old, new)
    if not (forward or backward) and may_look_again:
        turned = [(after, before) for before, after in dependents]
        forward, backward = _out_of_context(old, new, dependents), _out_of_context(new, old, turned)
    if forward and not backward:
        message = forward.in_words("old", "new")
        return Change(_version(old, forward.fault), _version(new, forward.proof), Effect.MENDS, message)
    if backward and not forward:
        message = backward.in_words("new", "old")
        return Change(_version(old, backward.proof), _version(new, backward.fault), Effect.BREAKS, message)
    before, after = _telling(old), _telling(new)
    effect, message = _without_a_mending(old, new, dependents)
    advice = advice_on(old, new) if effect is Effect.UNDECIDED else ""
    return Change(_version(old, _claim(before)), _version(new, _claim(after)), effect, message, advice)


def lone_change(only: Excerpt, *, is_added: bool) -> Change:
    """Of a formula that one edition lacks."""
    telling, done = _telling(only), "added" if is_added else "removed"
    if telling and telling.claim.verdict is Verdict.REFUTED:
        effect, message = Effect.BREAKS if is_added else Effect.MENDS, f"a wrong formula is {done}"
    elif all(each.holds or each.claim.verdict is Verdict.ASSUMED for each in only.judged):
        effect, message = Effect.NEUTRAL, f"a formula is {done}, and it {_state(telling)}"
    else:
        effect, message = Effect.UNDECIDED, f"a formula is {done}, and it {_state(telling)}"
    version = _version(only, _claim(telling))
    return Change(None, version, effect, message) if is_added else Change(version, None, effect, message)


def _without_a_mending(old: Excerpt, new: Excerpt, dependents: Sequence[Pair]) -> tuple[Effect, str]:
    before, after = _telling(old), _telling(new)
    if before and after and before.claim.verdict is after.claim.verdict is Verdict.REFUTED:
        return Effect.STILL_WRONG, "both forms are wrong"
    if _meaning(old) == _meaning(new) and not dependents and not any(e and e.is_flagged for e in (before, after)):
        return Effect.NEUTRAL, "only the style differs"
    if before and after and before.holds and after.holds:
        return Effect.NEUTRAL, "both forms hold"
    if after and _only_one_fails(before, after):
        holding, failing = ("new", "old") if after.holds else ("old", "new")
        why = "it may rest on something that the text says in words, or the other may say less"
        why += "" if new.assumes_nothing_else else " (if the words add no condition, declare `assume nothing else`)"
        return Effect.UNDECIDED, f"the {holding} form holds and the {failing} one fails as it is read; but {why}"
    if _state(before) == _state(after):
        return Effect.UNDECIDED, f"each form {_state(after)}"
    return Effect.UNDECIDED, f"the old form {_state(before)}; the new one {_state(after)}"


def _only_one_fails(before: Judged | None, after: Judged | None) -> bool:
    return bool(before and after and ((before.fails and after.holds) or (before.holds and after.fails)))


def _are_the_same(old: Excerpt, new: Excerpt) -> bool:
    """Whatever their symbols mean. If one form then holds and the other does not, we have misread one."""
    if len(old.rows) != len(new.rows) or any(each.is_flagged for each in (*old.judged, *new.judged)):
        return False
    for before, after in zip(old.rows, new.rows, strict=True):
        is_plain = all(row.node and row.span == row.node.span for row in (before, after))
        found = compared(old.placed(before), new.placed(after)) if is_plain else None
        if before.relation != after.relation or not found or found.status is not Status.AGREE:
            return False
    return True


def _mending(wrong: Excerpt, right: Excerpt, dependents: Sequence[Pair]) -> Mending | None:
    if _spoils_something(wrong, right, dependents):
        return None
    if found := by_its_links(wrong, right):
        return None if brings_a_term_that_vanishes(wrong, right) else found
    found = by_form(wrong, right) or by_denial(wrong, right) or by_dependents(wrong, right, dependents)
    return found or by_the_text(wrong, right) or by_name(wrong, right) or by_values(wrong, right)


def _in_a_narrow_context(old: Excerpt, new: Excerpt) -> tuple[Mending | None, Mending | None]:
    """What earlier formulas said of the same letters may be all that keeps a row from being read."""
    ways = [
        not (any(row.agrees for row in wrong.rows) or _spoils_something(wrong, right, ()))
        for wrong, right in ((old, new), (new, old))
    ]
    if not any(ways) or not any(row.link for row in old.reached) or not is_small_change(old, new):
        return None, None
    before, after = old.narrowed(), new.narrowed()
    if before is None or after is None:
        return None, None

    def mending(wrong: Excerpt, right: Excerpt) -> Mending | None:
        return None if _spoils_something(wrong, right, ()) else by_its_links(wrong, right, trusts_alarms=False)

    return mending(before, after) if ways[0] else None, mending(after, before) if ways[1] else None


def _out_of_context(wrong: Excerpt, right: Excerpt, dependents: Sequence[Pair]) -> Mending | None:
    """For a row that `check` does not test, or tests in a way that shows nothing."""
    first = wrong.reached[max(wrong.changed.start, 1) - wrong.changed.start :][:1]
    if any(row.agrees for row in first) or _spoils_something(wrong, right, dependents):
        return None
    return by_posing(wrong, right) or by_equations(wrong, right)


def _spoils_something(wrong: Excerpt, right: Excerpt, dependents: Sequence[Pair]) -> bool:
    if (
        right.is_declared
        or _has_a_new_alarm(wrong, right)
        or any(isinstance(row.node, Unreadable) for row in right.rows)
    ):
        return True
    steps = list(aligned(wrong, right))
    if _holds_so_far(right) and any(each.is_flagged for row in wrong.rows for each in row.judged):
        steps = [pair for pair in steps if pair[1] in right.rows]  # the next row held by carrying the mistake on
    steps += (pair for each in dependents for pair in aligned(*each))
    return any(before.holds and after.fault for before, after in steps)


def _has_a_new_alarm(wrong: Excerpt, right: Excerpt) -> bool:
    """The next row may fail now, if it only carried the mistake on, or if the rows up to it all hold."""
    carried = [each for row in wrong.reached[len(wrong.rows) :] for each in row.judged]
    is_carried_on = any(isinstance(each.check.outcome, Inherits) for each in carried)
    own = [each for row in right.rows for each in row.judged]
    return any(each.is_flagged for each in (own if is_carried_on or _holds_so_far(right) else right.concerning(wrong)))


def _holds_so_far(right: Excerpt) -> bool:
    leading = right.item.rows[max(right.changed.start - 1, 1) : right.changed.stop]
    return right.changed.start > 1 and all(row.holds for row in leading)


def _telling(excerpt: Excerpt) -> Judged | None:
    """The claim that says most against the rows."""
    return min(
        excerpt.judged,
        key=lambda each: (each.claim.verdict is not Verdict.REFUTED, not each.is_flagged, not each.fails, each.holds),
        default=None,
    )


def _meaning(excerpt: Excerpt) -> list[object]:
    """The same for two ways to write a bracket or a product. A bold letter may be another symbol than a plain one."""
    return [
        (row.link and row.link.relation, spelling(row.node), [name.bold for name in names(row.node)])
        if row.node and row.span == row.node.span and not isinstance(row.node, Unreadable)
        else row.key
        for row in excerpt.rows
    ]


def _state(judged: Judged | None) -> str:
    if judged is None:
        return "claims nothing"
    return "holds" if judged.holds else f"is {judged.claim.verdict} ({judged.claim.message})"


def _claim(judged: Judged | None) -> Finding | None:
    return judged.claim if judged else None


def _version(excerpt: Excerpt, claim: Finding | None) -> Version:
    return Version(excerpt.document, excerpt.span, claim)
