"""The checks that students run in their notebooks."""

import functools
import sys
from typing import Any

from .bench import literal
from .causes import NOT_ATTEMPTED, NOT_DEFINED
from .finding import Finding
from .model import RULES, Part, Trial, raised, shorten
from .parts import PARTS
from .report import WIDTH, report_failure, report_pass
from .rules import RULES_OF
from .session import Session, fairest, named_part
from .stand_ins import NOT_LISTED, stand_ins
from .verdict import Verdict, call_text
from .visible_cases import visible_cases


def check(part: str, concept: str) -> None:
    """Tests your code on one concept, as in `check("findHorizontal", "backwards")`.

    Shows the calls that it tried, or the smallest one that went wrong, with a hint.
    """
    namespace = sys._getframe(1).f_globals
    chosen = named_part(part, concept)
    session = Session.of(namespace)
    if (part, concept) in session.checked:
        session = Session.of(namespace, fresh=True)
    session.checked.add((part, concept))
    if finding := visible_finding(session, chosen, concept):
        under = session.explained.setdefault((part, finding.cause), concept)
        report_failure(finding, "" if under == concept else under)
    else:
        tried = [] if session.autograding else _tried(_verdict(session, chosen), concept)
        report_pass(part, concept, tried)


def showProgress(*parts: str) -> None:
    """Says which of these parts pass their visible checks, as in `showProgress("printGrid")`.

    With no names, it covers every part that this notebook defines.
    """
    namespace: dict[str, Any] = sys._getframe(1).f_globals
    session = Session.of(namespace, fresh=True)
    for name in parts or [name for name in PARTS if name in namespace] or list(PARTS):
        try:
            part = named_part(name)
        except ValueError as error:
            print(f"? {error}")
        else:
            print(_progress(session, part))
    print("\nMarking also uses hidden inputs. To hand in: save, then hand in this notebook's file.")


def visible_finding(session: Session, part: Part, concept: str) -> Finding | None:
    verdict = _verdict(session, part)
    finding = verdict.finding(concept)
    if not finding or not verdict.attempted or not part.helpers:
        return finding
    faulty = [PARTS[name] for name in part.helpers if _verdict(session, PARTS[name]).failed]
    if not faulty or finding.cause in ("no-docstring", NOT_DEFINED):
        return finding
    if session.autograding:
        # The tables cannot answer for every way of using the helpers. The hidden cases, which
        # include these, have real ones.
        return None if _is_unlisted(verdict) else finding
    titles = " and ".join(helper.title for helper in faulty)
    hint = (
        f"{part.name} builds on {' and '.join(helper.name for helper in faulty)}, so fix {titles} "
        "first, and then run this check again. If you cannot, write this part all the same: it "
        f"is marked with working versions of the earlier parts. {_outlook(session, part)}"
    )
    return Finding(part.name, concept, "earlier-part", f"fix {titles} first", hint.strip())


def _outlook(session: Session, part: Part) -> str:
    helped = _run(session, part, stand_ins(part.name))
    if _is_unlisted(helped):
        return ""
    failing = ", ".join(c for c in (*part.concepts, RULES) if helped.finding(c))
    return f"With those, it {f'still fails: {failing}' if failing else 'passes its checks'}."


def _run(session: Session, part: Part, helpers: str = "") -> Verdict:
    sitting, cases = session.sitting(part, helpers), visible_cases(part.name)
    return session.verdict(
        ("visible", part.name, session.autograding, helpers),
        lambda: Verdict(sitting, session.written, cases, discreet=session.autograding),
    )


def _verdict(session: Session, part: Part) -> Verdict:
    own = functools.partial(_run, session, part)
    if not (session.autograding and part.helpers):
        return own()
    helped = functools.partial(_run, session, part, stand_ins(part.name))
    helpers = [_run(session, PARTS[name]) for name in part.helpers]
    # Helpers that pass their visible checks can still be the reason why this part fails.
    seem_right = not any(helper.failed for helper in helpers)
    if seem_right and (not own().failed or own().sitting.overruns or _is_unlisted(helped())):
        return own()
    if not seem_right and _is_unlisted(helped()):
        return helped()
    return fairest(helpers, own, helped)


def _is_unlisted(verdict: Verdict) -> bool:
    return any(raised(trial, NOT_LISTED) for trial in verdict.trials)


def _tried(verdict: Verdict, concept: str) -> list[str]:
    if concept == RULES:
        kept = ["has its docstrings", *(rule.wording for rule in RULES_OF[verdict.part.name])]
        return [f"your code {wording}" for wording in kept]
    own = [trial for trial in verdict.trials if trial.case.concept == concept]
    lines = [_worked_example(verdict.part, trial) for trial in own if trial.right]
    if waiting := len(own) - len(lines):
        lines.insert(
            0, f"({waiting} of {len(own)} calls fail for a reason that another check shows)"
        )
    return lines


def _worked_example(part: Part, trial: Trial) -> str:
    call = call_text(trial.case.call)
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
