"""The checks that students run in their notebooks."""

import sys
from typing import Any

from .checking.calls import literal
from .checking.causes import NOT_ATTEMPTED, NOT_DEFINED
from .checking.part import RULES, Part, Trial
from .checking.report import WIDTH, report_failure, report_pass
from .checking.session import Session, named_part
from .checking.verdict import Verdict
from .checking.visible import visible_finding, visible_verdict
from .checking.wording import shorten
from .parts import PARTS


def check(part: str, concept: str) -> None:
    """Tests your code on one concept, as in `check("findHorizontal", "backwards")`.

    Shows the calls that it tried, or the smallest one that went wrong, with a hint.
    """
    namespace = sys._getframe(1).f_globals
    chosen = named_part(PARTS, part, concept)
    session = Session.of(namespace, PARTS)
    if (part, concept) in session.checked:
        session = Session.of(namespace, PARTS, fresh=True)
    session.checked.add((part, concept))
    if finding := visible_finding(session, chosen, concept):
        under = session.explained.setdefault((part, finding.cause), concept)
        report_failure(finding, "" if under == concept else under)
    else:
        tried = [] if session.autograding else _tried(visible_verdict(session, chosen), concept)
        report_pass(part, concept, tried)


def showProgress(*parts: str) -> None:
    """Says which of these parts pass their visible checks, as in `showProgress("printGrid")`.

    With no names, it covers every part that this notebook defines.
    """
    namespace: dict[str, Any] = sys._getframe(1).f_globals
    session = Session.of(namespace, PARTS, fresh=True)
    for name in parts or [name for name in PARTS if name in namespace] or list(PARTS):
        try:
            part = named_part(PARTS, name)
        except ValueError as error:
            print(f"? {error}")
        else:
            print(_progress(session, part))
    print("\nMarking also uses hidden inputs. To hand in: save, then hand in this notebook's file.")


def _tried(verdict: Verdict, concept: str) -> list[str]:
    if concept == RULES:
        kept = ["has its docstrings", *(rule.wording for rule in verdict.part.rules)]
        return [f"your code {wording}" for wording in kept]
    own = [trial for trial in verdict.trials if trial.case.concept == concept]
    lines = [_worked_example(verdict.part, trial) for trial in own if trial.right]
    if waiting := len(own) - len(lines):
        lines.insert(
            0, f"({waiting} of {len(own)} calls fail for a reason that another check shows)"
        )
    return lines


def _worked_example(part: Part, trial: Trial) -> str:
    call = part.call_text(trial.case.call)
    with_result = f"{call}  →  {shorten(literal(trial.outcome.value), max(WIDTH - len(call), 24))}"
    return call if part.prints else with_result


def _progress(session: Session, part: Part) -> str:
    concepts = [*part.concepts, RULES]
    findings = [found for c in concepts if (found := visible_finding(session, part, c))]
    name = f"{part.title}, {part.name}"
    if not findings:
        return f"✓ {name}: all {len(concepts)} visible checks pass"
    if len(findings) == len(concepts) and findings[0].cause in (NOT_ATTEMPTED.id, NOT_DEFINED):
        undefined = findings[0].cause == NOT_DEFINED
        return f"– {name}: {findings[0].hint if undefined else 'not attempted yet'}"
    passed = f"{len(concepts) - len(findings)} of {len(concepts)} visible checks pass"
    if findings[0].cause == "earlier-part":
        return f"✗ {name}: {passed}; {findings[0].label}"
    return f"✗ {name}: {passed}; still to do: {', '.join(found.concept for found in findings)}"
