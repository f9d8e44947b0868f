"""Lists each faulty part's code with its suspect lines, and gives credit for mended slips."""

import difflib
import re
import textwrap
from collections.abc import Callable, Collection, Sequence
from dataclasses import astuple, replace
from typing import Any

from wordgrid.checking.finding import FINDING_MIME, LAST_RANK, MENDED
from wordgrid.checking.part import RULES
from wordgrid.mending.search import UNFORESEEN, Mend, Search
from wordgrid.mending.suspects import suspects

from ..notebooks.masters import Master, MasterCell, MasterPart
from ..notebooks.statements import read_code
from ..submissions.rebuild import Rebuilt, Slot
from ..tables import count
from .asserted import asserted_cases
from .best import Best, Run
from .marked import CellResult, Listing, Output, score_output

MOST_MENDS = 2
_LONGEST_LISTING = 20_000

RunAgain = Callable[[Rebuilt, Collection[str]], Run]


def examine(
    master: Master, rebuilt: Rebuilt, best: Best, charge: float | None, run_again: RunAgain
) -> dict[str, Listing]:
    """Raises the results in `best` where mends earn more. With no `charge`, nothing is tried."""
    slots = {s.master.label: s for s in rebuilt.own_code if s.master and s.master.answers}
    parts = [part for part in master.parts if part.id in best.faulty and part.id in slots]
    listings, offers = {}, {}
    for part in parts:
        slot, run = slots[part.id], best.faulty[part.id]
        try:
            search = _search(part, slot, run) if charge else None
        except UNFORESEEN:
            search = None
            best.flags.append(f"{part.id} could not be searched for slips, so none was mended.")
        finally:
            run.runner.close()
        found = suspects(_plain(slot), search, explain=True) if search else []
        pairs = [*map(astuple, found)] or _stopping_lines(slot.source, run.findings(part))
        listings[part.id] = Listing(slot.source[:_LONGEST_LISTING], pairs)
        offers[part.id] = _offers(search.steps if search else [])
    for turn in range(MOST_MENDS):
        tried = {
            part.id: steps
            for part in parts
            for steps in offers[part.id][turn : turn + 1]
            if part.points * (1 - len(steps) * (charge or 0)) > _earned(part, best.results)
        }
        if not tried or not charge:
            continue
        run = run_again(_with_cells(rebuilt, {slots[p]: tried[p][-1] for p in tried}), tried)
        for part in (part for part in parts if part.id in tried):
            steps, cost = tried[part.id], round(part.points * charge * len(tried[part.id]), 2)
            if _earned(part, run.results) - cost > _earned(part, best.results):
                _credit(part, best, run, steps, cost)
                mended = _changed_lines(_plain(slots[part.id]), steps)
                listings[part.id] = replace(listings[part.id], mended=mended, charge=cost)
    for name, each in ((name, each) for name, each in listings.items() if each.mended):
        best.repairs.append(f"{name} was marked with a mend, less {count(each.charge, 'point')}.")
    return listings


def _plain(slot: Slot) -> str:
    """Without IPython's own syntax, if that is all that Python cannot read."""
    code = read_code(slot.source)
    return slot.source if code.broken else code.source


def _search(part: MasterPart, slot: Slot, run: Run) -> Search | None:
    assert slot.master is not None
    verdict = next((v for name, v in run.failing.items() if name in slot.master.answers), None)
    if verdict and verdict.failed:
        given = verdict.part, verdict.cases, verdict.trials, verdict.results.helpers
        return Search(run.runner, *given).run(_plain(slot))
    if not verdict and (asserted := asserted_cases(part, slot.master.answers)):
        return Search(run.runner, *asserted, ()).run(_plain(slot))
    return None


def _stopping_lines(cell: str, findings: Sequence[dict[str, str]]) -> list[tuple[int, str]]:
    lines = dict(enumerate(cell.split("\n"), 1))
    for finding in findings:
        found = re.search(r"line (\d+)(?: of its cell)?: (.+)", finding["where"] or finding["hint"])
        if found and lines.get(int(found[1]), "").strip() == found[2]:
            return [(int(found[1]), "Python stopped at this line.")]
    return []


def _offers(steps: list[Mend]) -> list[list[Mend]]:
    """The first slip alone, and the first two, where that puts anything right."""
    starts = (steps[:size] for size in range(1, min(len(steps), MOST_MENDS) + 1))
    return [s for s in starts if s[-1].right and all(step.edit.kind.is_slip for step in s)]


def _earned(part: MasterPart, results: dict[MasterCell, CellResult]) -> float:
    return sum(results[test].points for test in part.tests if test in results)


def _with_cells(rebuilt: Rebuilt, last_steps: dict[Slot, Mend]) -> Rebuilt:
    new = {slot: replace(slot, source=step.draft.text) for slot, step in last_steps.items()}
    slots, own = ([new.get(s, s) for s in each] for each in (rebuilt.slots, rebuilt.own_code))
    return Rebuilt(slots, own)


def _credit(part: MasterPart, best: Best, mended: Run, steps: list[Mend], cost: float) -> None:
    """The tests that gain share the cost. Those that still fail report the next fault."""
    first = best.faulty[part.id]
    tests = [test for test in part.tests if test in mended.results]
    gains = {t: max(mended.results[t].points - first.results[t].points, 0) for t in tests}
    finding = _mend_finding(first.findings(part), part, steps)
    owed, gained = cost, sum(gains.values())
    for test in tests:
        result = mended.results[test]
        if not gains[test]:
            best.results[test] = replace(result, outputs=[_after(o, steps) for o in result.outputs])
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
    findings: Sequence[dict[str, Any]], part: MasterPart, steps: list[Mend]
) -> dict[str, object]:
    """It keeps the example on which the code failed as it was handed in."""
    seen = [finding for finding in findings if finding["concept"] != RULES] or findings
    steps = sorted(steps, key=lambda step: step.lines)
    label = ", and ".join(dict.fromkeys(step.edit.kind.label for step in steps))
    hint = " ".join(f"Line {step.lines[0]}: {step.note}" for step in steps)
    named = {"part": part.id, "concept": "", "cause": f"{MENDED}{label}", "label": label}
    first: dict[str, Any] = seen[0] if seen else {"rank": 0}
    if first["rank"] == LAST_RANK and not first["where"]:  # the instructor's own words
        hint += f" {first['hint']}"
    return first | named | {"hint": hint}


def _after(output: Output, steps: list[Mend]) -> Output:
    """Says that a finding is about the mended code, and numbers its line as the student would."""
    if not (finding := output.get("data", {}).get(FINDING_MIME)):
        return output
    origin = steps[-1].draft.origin
    where = re.sub(r"(?<=line )\d+", lambda n: str(origin(int(n[0]))), finding["where"], count=1)
    hint = f"Once the slip is mended: {finding['hint']}" if finding["call"] else ""
    changed = {"where": where, "hint": hint or finding["hint"]}
    return output | {"data": {FINDING_MIME: finding | changed}}


def _changed_lines(cell: str, steps: list[Mend]) -> list[str]:
    before, after = cell.split("\n"), steps[-1].draft.text.split("\n")
    matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
    rows: list[tuple[str, str]] = []
    for tag, start, end, first, last in matcher.get_opcodes():
        # Trial calls at the top level are blanked for the search, which mends nothing.
        if tag != "equal" and (first == last or any(after[first:last])):
            rows += [(f"- {n + 1:3}  ", before[n]) for n in range(start, end)]
            rows += [("+      ", line) for line in after[first:last] if line]
    lines = textwrap.dedent("\n".join(line for _, line in rows)).split("\n")
    return [margin + line for (margin, _), line in zip(rows, lines, strict=False)]
