"""Lists each faulty part's code with its suspect lines, and gives credit for mended slips."""

import difflib
import functools
import re
import textwrap
from collections.abc import Callable, Collection, Sequence
from dataclasses import astuple, replace
from typing import Any

from wordgrid.checking.asserted import asserted_cases
from wordgrid.checking.calls import Call, Tryout
from wordgrid.checking.causes import NOT_DEFINED
from wordgrid.checking.exact import ExactPart
from wordgrid.checking.finding import FINDING_MIME, LAST_RANK, MENDED
from wordgrid.checking.part import RULES, Case
from wordgrid.mending.search import EDIT_RULES, SURE_RULES, UNFORESEEN, Mend, Search
from wordgrid.mending.suspects import suspects

from ..notebooks.masters import Master, MasterCell, MasterPart
from ..notebooks.newer_syntax import python_needed
from ..notebooks.splitting import split_tests
from ..notebooks.statements import read_code
from ..submissions.rebuild import Rebuilt, Slot
from ..tables import count
from .best import Best, Run
from .failures import EQUALS_EVERYTHING, known_exception
from .marked import CellResult, Listing, Output, score_output
from .strips import strips_of

MOST_MENDS = 2
_LEAST_CALLS = 3
_LONGEST_LISTING = 20_000

RunAgain = Callable[[Rebuilt, Collection[str]], Run]


def examine(
    master: Master, rebuilt: Rebuilt, best: Best, charge: float | None, run_again: RunAgain
) -> dict[str, Listing]:
    """Raises the results in `best` where mends earn more. With no `charge`, nothing is tried."""
    slots = {s.master.label: s for s in rebuilt.own_code if s.master and s.master.answers}
    parts = [part for part in master.parts if part.id in best.faulty and part.id in slots]
    strips, searches = strips_of(parts, best.faulty), {}
    for part in parts if charge else ():
        try:
            if search := _search(master, part, slots[part.id], best.faulty[part.id]):
                searches[part.id] = search
        except UNFORESEEN:
            best.flags.append(f"{part.id} could not be searched for slips, so none was mended.")
        finally:
            best.faulty[part.id].runner.close()
    paid: dict[str, list[Mend]] = {}
    for size in range(1, MOST_MENDS + 1):
        costs = {part.id: round(part.points * (charge or 0) * size, 2) for part in parts}
        offers = {name: each.mends[:size] for name, each in searches.items() if _has(each, size)}
        tried = [
            part
            for part in parts
            if part.id in offers and part.points - costs[part.id] > _earned(part, best.results)
        ]
        if not tried:
            continue
        cells = {slots[part.id]: offers[part.id][-1] for part in tried}
        run = run_again(_with_cells(rebuilt, cells), [part.id for part in tried])
        for part in tried:
            if _earned(part, run.results) - costs[part.id] > _earned(part, best.results):
                paid[part.id] = offers[part.id]
                _credit(part, best, run, offers[part.id], costs[part.id])
    listings = {}
    for part in parts:
        slot, mends, search = slots[part.id], paid.get(part.id, []), searches.get(part.id)
        found = [*map(astuple, suspects(_plain(slot), search, len(mends)))] if search else []
        found = found or _stopping_lines(slot.source, best.faulty[part.id].findings(part))
        cost = round(part.points * (charge or 0) * len(mends), 2)
        changed = _changed_lines(_plain(slot), mends) if mends else []
        code = slot.source[:_LONGEST_LISTING]
        listings[part.id] = Listing(code, found, changed, cost, strips[part.id])
        if mends:
            _tell_instructor(best, part.id, cost)
    return listings


def _tell_instructor(best: Best, part: str, cost: float) -> None:
    best.flags = [flag.replace(f"{part} loses", f"Unmended, {part} loses") for flag in best.flags]
    left_out = f", so this definition of {part} was left out"
    best.repairs = [repair.replace(left_out, "") for repair in best.repairs]
    best.repairs.append(f"{part} was marked with a mend, less {count(cost, 'point')}.")


def _plain(slot: Slot) -> str:
    """Without IPython's own syntax, if that is all that Python cannot read."""
    code = read_code(slot.source)
    return slot.source if code.broken else code.source


def _search(master: Master, part: MasterPart, slot: Slot, run: Run) -> Search | None:
    assert slot.master is not None
    if any(python_needed(broken.block) for broken in read_code(slot.source).broken[:1]):
        return None  # it may be no slip at all, and is flagged
    if any(finding["cause"] == EQUALS_EVERYTHING.id for finding in run.findings(part)):
        return None  # no slip leads to that
    answers = slot.master.answers
    verdict = next((v for n, v in run.failing.items() if n.partition(".")[0] in answers), None)
    if verdict and verdict.failed:
        given = verdict.part, verdict.cases, verdict.trials, verdict.results.helpers
        return Search(run.runner, *given).run(_plain(slot))
    if not verdict and (cases := _asserted(master, part.id, answers)):
        runner: Any = _WithoutNewWords(run, slot)
        rules = EDIT_RULES if _can_refute(cases, slot.master) else SURE_RULES
        return Search(runner, ExactPart(cases[0].call.name), cases, (), "", rules).run(_plain(slot))
    return None


def _can_refute(cases: Sequence[Case], answer: MasterCell) -> bool:
    """Whether there are enough different calls to tell a mend from a lucky guess at the answer."""
    defined = {statement.defines for statement in read_code(answer.source).statements}
    calls = {case.call.code() for case in cases if case.call.name in defined}
    return sum(bool(re.search(r"(?<!bool)\([^)]", call)) for call in calls) >= _LEAST_CALLS


@functools.lru_cache(maxsize=256)
def _asserted(master: Master, part: str, answers: frozenset[str]) -> list[Case]:
    tests = (t for cell, t in split_tests(master).plain.items() if master.part_of[cell] == part)
    return list(asserted_cases([s for test in tests for s in test.statements(True)], answers))


class _WithoutNewWords:
    """A runner for cases from hidden tests. A name that it reports may be shown, so it must be one
    that the student's code or Python has already.
    """

    def __init__(self, run: Run, slot: Slot) -> None:
        self._runner = run.runner
        self._words = set(re.findall(r"\w+", "\n".join([slot.source, *run.program.files.values()])))
        self._words.update(*map(dir, (str, list, tuple, dict, set, int, float)))

    def try_out(self, cells: Sequence[str], calls: Sequence[Call], **how: Any) -> list[Tryout]:
        return [*map(self._cleaned, self._runner.try_out(cells, calls, **how))]

    def _cleaned(self, tryout: Tryout) -> Tryout:
        outcomes = []
        for outcome in tryout.outcomes:
            if (problem := outcome.problem) and problem.exception:
                exception = known_exception(problem.exception, self._words)
                outcome = replace(outcome, problem=replace(problem, exception=exception))
            outcomes.append(outcome)
        attributes = tuple(name for name in tryout.attributes if name in self._words)
        definitions = tuple(name for name in tryout.definitions if name in self._words)
        return replace(tryout, outcomes=outcomes, attributes=attributes, definitions=definitions)


def _stopping_lines(cell: str, findings: Sequence[dict[str, str]]) -> list[tuple[int, str]]:
    lines = dict(enumerate(cell.split("\n"), 1))
    for finding in findings:
        found = re.search(r"line (\d+)(?: of its cell)?: (.+)", finding["where"] or finding["hint"])
        if found and lines.get(int(found[1]), "").strip() == found[2]:
            return [(int(found[1]), "Python stopped at this line.")]
    return []


def _has(search: Search, size: int) -> bool:
    """Whether it starts with so many slips, and mending those puts anything right."""
    slips = [mend for mend in search.mends[:size] if mend.edit.kind.is_slip]
    return len(slips) == size and slips[-1].right > 0


def _earned(part: MasterPart, results: dict[MasterCell, CellResult]) -> float:
    return sum(results[test].points for test in part.tests if test in results)


def _with_cells(rebuilt: Rebuilt, last_mends: dict[Slot, Mend]) -> Rebuilt:
    new = {slot: replace(slot, source=mend.draft.text) for slot, mend in last_mends.items()}
    slots, own = ([new.get(s, s) for s in each] for each in (rebuilt.slots, rebuilt.own_code))
    return Rebuilt(slots, own)


def _credit(part: MasterPart, best: Best, mended: Run, mends: list[Mend], cost: float) -> None:
    """The tests that gain share the cost. Those that still fail report the next fault."""
    first = best.faulty[part.id]
    tests = [test for test in part.tests if test in mended.results]
    gains = {t: max(mended.results[t].points - first.results[t].points, 0) for t in tests}
    finding = _mend_finding(first.findings(part, best_first=True), part, mends)
    owed, gained = cost, sum(gains.values())
    for test in tests:
        result = mended.results[test]
        if not gains[test]:
            best.results[test] = replace(result, outputs=[_after(o, mends) for o in result.outputs])
            continue
        share = round(owed * gains[test] / gained, 2)
        owed, gained = owed - share, gained - gains[test]
        points = round(result.points - share, 2)
        said = (
            f"This passes once mended, and bears {share:g} of the {count(cost, 'point')} for that."
        )
        outputs: list[Output] = [
            {"output_type": "stream", "name": "stdout", "text": said},
            {"output_type": "display_data", "data": {FINDING_MIME: finding}, "metadata": {}},
            score_output(points),
        ]
        best.results[test] = CellResult(points, outputs)


def _mend_finding(
    findings: Sequence[dict[str, Any]], part: MasterPart, mends: list[Mend]
) -> dict[str, object]:
    """It keeps the example on which the code failed as it was handed in."""
    seen = [finding for finding in findings if finding["concept"] != RULES] or findings
    mends = sorted(mends, key=lambda mend: mend.lines)
    label = ", and ".join(dict.fromkeys(mend.edit.kind.label for mend in mends))
    hint = " ".join(f"Line {mend.lines[0]}: {mend.note}" for mend in mends)
    named = {"part": part.id, "concept": "", "cause": f"{MENDED}{label}", "label": label}
    first: dict[str, Any] = seen[0] if seen else {"rank": 0}
    is_instructors = first["rank"] == LAST_RANK and not first["where"]
    if is_instructors and first["cause"] != NOT_DEFINED:
        hint += f" {first['hint']}"
    return first | named | {"hint": hint}


def _after(output: Output, mends: list[Mend]) -> Output:
    """Says that a finding is about the mended code, and numbers its line as the student would."""
    if not (finding := output.get("data", {}).get(FINDING_MIME)):
        return output
    origin = mends[-1].draft.origin
    where = re.sub(r"(?<=line )\d+", lambda n: str(origin(int(n[0]))), finding["where"], count=1)
    hint = f"Once the slip is mended: {finding['hint']}" if finding["call"] else ""
    changed = {"where": where, "hint": hint or finding["hint"]}
    return output | {"data": {FINDING_MIME: finding | changed}}


def _changed_lines(cell: str, mends: list[Mend]) -> list[str]:
    before, after = cell.split("\n"), mends[-1].draft.text.split("\n")
    matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
    rows: list[tuple[str, str]] = []
    for tag, start, end, first, last in matcher.get_opcodes():
        # Trial calls at the top level are blanked for the search, which mends nothing.
        if tag != "equal" and (first == last or any(after[first:last])):
            rows += [(f"- {n + 1:3}  ", before[n]) for n in range(start, end)]
            rows += [("+      ", line) for line in after[first:last] if line]
    lines = textwrap.dedent("\n".join(line for _, line in rows)).split("\n")
    return [margin + line for (margin, _), line in zip(rows, lines, strict=False)]
