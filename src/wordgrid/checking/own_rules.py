"""The rules on a function that is not one of the kit's parts."""

from collections.abc import Sequence
from dataclasses import replace

from .calls import Call
from .causes import NOT_ATTEMPTED, cause_of
from .exact import ExactPart
from .finding import LAST_RANK, Finding
from .part import RULES, Cause, Rule
from .rules import docstring_fault, is_written, rules_fault
from .session import Session
from .verdict import stopped_text, where_text


def rules_finding(
    session: Session, calls: Sequence[Call], rules: Sequence[Rule], docstring: bool
) -> Finding | None:
    part, source = ExactPart(calls[0].full_name), session.source

    def finding(cause: Cause) -> Finding:
        return Finding(part.name, RULES, cause.id, cause.label, cause.hint, LAST_RANK + 1)

    if source.is_stub(part.name):
        return finding(NOT_ATTEMPTED)
    # Under a name of its own, so that the grader starts afresh, with nothing cached.
    outcomes = session.runner.run(f"{part.name} {RULES}", calls, trace=True)
    broken = [r for r in rules if not any(o.trace and r.holds(o.trace) for o in outcomes)]
    problem = outcomes[0].problem
    if problem and problem.kind == "missing":
        return finding(cause_of(problem, part))
    # Such code may never have got to where it would keep the rule.
    if has_stopped := all(outcome.problem for outcome in outcomes):
        broken = [rule for rule in broken if not is_written(rule, source, part.name)]
    if problem and broken and has_stopped:
        return replace(
            finding(cause_of(problem, part)),
            call=calls[0].code(),
            actual=stopped_text(problem),
            where=where_text(problem),
        )
    cause = rules_fault(broken, docstring_fault(source, part.name) if docstring else None)
    return finding(cause) if cause else None
