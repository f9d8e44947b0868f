"""The rules on how a part is written: docstrings, nested loops, calls and recursion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .bench import Trace
from .model import Cause, Trial
from .sitting import Sitting
from .written import Written, lacks_docstring

TRACED_CALLS = 30


@dataclass(frozen=True)
class Rule:
    """`wording` completes "your code …", and `call` is the (caller, callee) that is asked for."""

    wording: str
    holds: Callable[[Trace], bool]
    cause: Cause
    call: tuple[str, str] | None = None


_NESTED_LOOP = Rule(
    "runs one loop inside another",
    lambda trace: trace.nested_loop,
    Cause(
        "no-nested-loop",
        "no nested loop",
        "This part asks for a nested loop, and no loop ran inside another. A for, a while, a "
        "comprehension and a loop in your own helper all count; join and find are not loops.",
    ),
)


def _calls(caller: str, callee: str, least: int, why: str) -> Rule:
    often = " at least twice" if least == 2 else ""
    hint = f"{caller} must call {callee}{often}, counted as the code runs. {why}"
    return Rule(
        f"calls {callee}{often} from {caller}",
        lambda trace: trace.count(callee, under=caller) >= least,
        Cause(f"no-call-{callee}", f"{caller} does not call {callee}{often}", hint),
        (caller, callee),
    )


RULES_OF = {
    "printGrid": [_NESTED_LOOP],
    "getColumns": [],
    "findHorizontal": [_NESTED_LOOP],
    "findWords": [
        _calls("findWords", "getColumns", 1, "It turns columns into rows that you can search."),
        _calls("findWords", "findHorizontal", 2, "It can search the columns as well as the rows."),
    ],
    "GameBoard": [
        _calls("isWord", "findPath", 1, "isWord picks the start, and findPath does the search."),
        Rule(
            "calls findPath from findPath",
            lambda trace: trace.count("findPath", under="findPath") > 0,
            Cause(
                "no-recursion",
                "findPath does not recurse",
                "findPath itself must be recursive, and it was never called again while it was "
                "running. Let it handle one square, and hand the rest of the word to itself.",
            ),
            ("findPath", "findPath"),
        ),
    ],
    "findAllWords": [_calls("findAllWords", "isWord", 1, "The search is already written there.")],
}


def docstring_fault(written: Written, part: str) -> Cause | None:
    functions = written.functions_of(part, list(RULES_OF))
    names = list(dict.fromkeys(f.name for f in functions if lacks_docstring(f)))
    if functions and not names:
        return None
    lacking = ", ".join(names[:8] or [part])
    return Cause(
        "no-docstring",
        "docstring missing",
        f"There is no docstring in {lacking}. Every function and method that you write needs one: "
        "a string in triple quotes, as the first thing under its def line, that says what it "
        "does. A # comment is not a docstring.",
    )


def broken_rule(sitting: Sitting, trials: Sequence[Trial]) -> Rule | None:
    """The first rule that no call is seen to keep.

    One call is enough, since a quick test may rightly turn a word away before any loop or call.
    The most promising is traced first, and nearly always settles it.
    """
    rules = RULES_OF[sitting.part.name]
    cases = [trial.case for trial in sorted(trials, key=_promise, reverse=True)]
    for batch in (cases[:1], cases[1:TRACED_CALLS]):
        traces = sitting.traces(batch) if rules else []
        rules = [rule for rule in rules if not any(map(rule.holds, traces))]
    return rules[0] if rules else None


def _promise(trial: Trial) -> tuple[bool, bool, bool, int]:
    finished = trial.outcome.problem is None
    return finished, bool(trial.expected), trial.right, len(str(trial.expected))
