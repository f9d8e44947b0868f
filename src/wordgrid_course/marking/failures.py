"""Says why a test that the instructor wrote ended in an exception. Hidden lines stay hidden."""

import traceback
from collections.abc import Sequence
from dataclasses import replace

from wordgrid.checking.asserts import Example, example_of
from wordgrid.checking.calls import Problem
from wordgrid.checking.causes import EXCEPTIONS, NOT_ATTEMPTED, NOT_DEFINED, cause_of
from wordgrid.checking.finding import LAST_RANK, Finding
from wordgrid.checking.observe import message_of
from wordgrid.checking.part import Cause, Part
from wordgrid.checking.source import StudentSource
from wordgrid.checking.verdict import stopped_text, where_text
from wordgrid.checking.wording import shorten

from .scripts import Script


def explain(
    error: BaseException, script: Script, scripts: Sequence[Script], part: str, sources: list[str]
) -> Finding:
    example = _visible_example(error, script, scripts)
    problem: Problem | None = vars(error).get("problem")
    test, kind, is_visible = script.cell.title, type(error).__name__, _is_visible(error, scripts)
    # On a hidden line, any message but the instructor's own may quote the inputs or the answer.
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    is_written = isinstance(error, AssertionError) and frame.f_code.co_filename.startswith("<cell ")
    message = shorten(message_of(error)) if is_visible or is_written else ""
    if problem:
        told = problem if is_visible or problem.kind != "raised" else replace(problem, message="")
        cause = _cause(told, StudentSource(sources, (), ()), is_shown=example is not None)
    elif not isinstance(error, AssertionError):
        stopped = f"{kind}: {message}" if message else f"{kind}."
        hint = f'The test "{test}" could not use what your code gave. It stopped with {stopped}'
        cause = Cause(script.cell.label, "a test could not go on", hint)
    elif example:
        hint = message or f'This is from the test "{test}", which you can run in your notebook.'
        cause = Cause(script.cell.label, "wrong result", hint)
    else:
        hint = message or f'The test "{test}" failed. Try inputs of your own for that idea.'
        cause = Cause(
            script.cell.label, "a test failed" if is_visible else "a hidden test failed", hint
        )
    concept = script.cell.label.removeprefix(f"{part}_")
    finding = Finding(part, concept, cause.id, cause.label, cause.hint, LAST_RANK)
    if cause.id in (NOT_ATTEMPTED.id, NOT_DEFINED):
        return finding
    if example:
        actual = stopped_text(problem) if problem else example.actual
        finding = replace(finding, call=example.call, expected=example.expected, actual=actual)
        finding = replace(finding, values=problem.values if problem else "")
    return replace(finding, where=where_text(problem) if problem else "")


def _cause(problem: Problem, source: StudentSource, is_shown: bool) -> Cause:
    if problem.kind == "unattempted" and source.is_stub(problem.function):
        return NOT_ATTEMPTED
    cause = cause_of(problem, Part())
    if is_shown or problem.kind == "missing":
        return cause
    advice = EXCEPTIONS.get(problem.exception, "")
    return replace(
        cause, hint=f"On a test's input: {stopped_text(problem).rstrip('.')}. {advice}".strip()
    )


def _is_visible(error: BaseException, scripts: Sequence[Script]) -> bool:
    hidden = {script.file: script.hidden_lines for script in scripts}
    steps = traceback.walk_tb(error.__traceback__)
    return not any(line in hidden.get(frame.f_code.co_filename, ()) for frame, line in steps)


def _visible_example(
    error: BaseException, script: Script, scripts: Sequence[Script]
) -> Example | None:
    example = example_of(error)
    is_visible = example and _is_visible(error, scripts) and not example.lines & script.hidden_lines
    return example if is_visible else None
