"""Tells a recorded search as steps, each with one plain sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ..checking.calls import literal
from ..pictures.lattice import shortened, square_name
from ..pictures.style import ACTIVE, OPEN, RIGHT, SPENT, WRONG, Tone
from ..puzzles.paths import Square, formatPath, path_fault, read_squares
from ..puzzles.validation import describe
from .calls import Visit
from .faults import Fault, Review
from .running import explain


@dataclass(frozen=True)
class Step:
    """`time` is on the recording's clock. A call that makes no others is one step, "try"."""

    kind: Literal["start", "enter", "try", "return", "end"]
    sentence: str
    tone: Tone
    time: float
    visit: Visit | None = None
    fault: Fault | None = None


def tell(review: Review, brief: bool = False) -> list[Step]:
    """With `brief`, calls that turn their square down at once are left out."""
    steps = [step for visit in review.recording.visits for step in _steps_of(review, visit)]
    steps.sort(key=lambda step: step.time)
    if review.recording.problem:
        # An exception that ends the search needs no step for each call that it passes through.
        while steps and steps[-1].kind == "return" and steps[-1].tone is OPEN:
            steps.pop()
    if brief:
        steps = [s for s in steps[:-1] if not (s.visit and is_refusal(review, s.visit))] + steps[
            -1:
        ]
    start = Step("start", f"isWord({literal(review.recording.word)}) starts.", ACTIVE, 0)
    return [start, *steps, _ending(review, steps)]


def is_refusal(review: Review, visit: Visit) -> bool:
    return (
        not visit.children
        and visit.outcome in ("no", "raised")
        and visit not in review.on_return
        and not review.fits(visit)
    )


def _steps_of(review: Review, visit: Visit) -> Iterator[Step]:
    entering, leaving = review.on_entry.get(visit), review.on_return.get(visit)
    end = visit.ended or visit.started
    if not visit.children:
        yield _step("try", *_tried(review, visit), end, visit, entering or leaving)
        return
    sentence = f"Steps onto {_name(visit)}, so the path spells {review.spelt(visit)}."
    if visit.square is None:
        sentence = "findPath is called, with no row and col among its arguments."
    yield _step("enter", sentence, ACTIVE, visit.started, visit, entering)
    if visit.ended:
        yield _step("return", *_returned(visit), end, visit, leaving)


def _step(
    kind: Any, sentence: str, tone: Tone, time: int, visit: Visit, fault: Fault | None
) -> Step:
    if fault:
        sentence, tone = fault.sentence, OPEN if fault.kind == "untried" else WRONG
    return Step(kind, sentence, tone, time, visit, fault)


def _name(visit: Visit) -> str:
    return square_name(visit.square) if visit.square else "an unknown square"


def _tried(review: Review, visit: Visit) -> tuple[str, Tone]:
    if visit.outcome == "yes" and review.is_extra(visit):
        return f"A call after the word's last letter returns {visit.result}.", RIGHT
    tries = f"Tries {_name(visit)}{_about_square(review, visit)}"
    if visit.outcome == "open":
        return f"{tries} and that is the last call recorded.", OPEN
    if visit.outcome == "raised":
        return f"{tries} and raises {visit.result}.", OPEN
    if visit.outcome == "yes":
        return f"{tries} and returns {visit.result}.", RIGHT
    if review.fits(visit):
        return f"{tries} but goes no further and returns {visit.result}.", SPENT
    return f"{tries} and returns {visit.result}.", SPENT


def _about_square(review: Review, visit: Visit) -> str:
    letter, wanted = review.letter(visit.square), (review.target or "")[len(visit.chain) - 1 :][:1]
    if visit.square is None:
        return ""
    if not letter:
        return ", which is off the board,"
    if visit.square in visit.route[:-1]:
        return ", which is already on the path,"
    if wanted and wanted != letter:
        return f", which holds {letter} where {wanted} is needed,"
    return f", which holds {letter},"


def _returned(visit: Visit) -> tuple[str, Tone]:
    caller = _name(visit.parent) if visit.parent else "isWord"
    call = f"call at {_name(visit)}"
    if visit.outcome == "yes":
        return f"The {call} passes {visit.result} back to {caller}.", RIGHT
    if visit.outcome == "raised":
        return f"The {call} ends with {visit.result}.", OPEN
    return (
        f"Dead end: the {call} returns {visit.result}, and the search retreats to {caller}.",
        SPENT,
    )


def _ending(review: Review, steps: list[Step]) -> Step:
    recording = review.recording
    if recording.problem:
        sentence, tone = explain(recording.problem, recording.begun), WRONG
    else:
        sentence, tone = verdict(review.rows, review.word, recording.result)
        if recording.result is None and any(
            v.outcome == "yes" and not v.parent for v in recording.visits
        ):
            sentence, tone = "isWord returns None, although findPath told it of a path.", WRONG
        if not (recording.visits or recording.capped):
            sentence += " It never called findPath."
    # A search that broke off is shown where it stood.
    last = steps[-1].visit if steps and (recording.problem or recording.capped) else None
    return Step("end", f"{recording.capped} {sentence}".strip(), tone, float("inf"), last)


def answer_squares(result: object) -> list[Square]:
    return read_squares(result if isinstance(result, str) else repr(result))


def verdict(rows: list[str], word: str, result: object) -> tuple[str, Tone]:
    """What can be said of isWord's answer without searching the board."""
    if result is None:
        return f"isWord returns None: it found no path for {word}.", ACTIVE
    squares = answer_squares(result)
    if not isinstance(result, str) or not squares:
        return (
            f"isWord returns {describe(result)}, but should return a path as text, or None.",
            WRONG,
        )
    shown = literal(shortened(result, 160))
    if fault := path_fault(rows, word, squares):
        return f"isWord returns {shown}, but {fault.reason}.", WRONG
    if result != formatPath(squares):
        return (
            f"isWord returns {shown}: the right squares, but not as formatPath writes them.",
            OPEN,
        )
    return f"isWord returns {shown}, which spells {word}.", RIGHT
