"""Takes each part from the run that earns it most, and says where that mark is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wordgrid.checking.causes import ENDLESS, NOT_ATTEMPTED, OTHER_ATTRIBUTES
from wordgrid.checking.finding import FINDING_MIME
from wordgrid.checking.verdict import Verdict

from ..notebooks.masters import Master, MasterCell, MasterPart
from ..sandbox.program import Program
from ..sandbox.runner import ConfinedRunner
from ..tables import count
from .marked import CellResult
from .plain import PlainResults

_LIMIT_REMEDY = "If it is only slow, mark it by hand or raise [limits] in wordgrid.toml."


@dataclass(frozen=True)
class Run:
    """The tests' results on one version of the student's code."""

    program: Program
    runner: ConfinedRunner
    results: dict[MasterCell, CellResult]
    # By the name of the function or class that was checked.
    failing: dict[str, Verdict]
    plain: PlainResults

    def lost(self, part: MasterPart) -> float:
        return sum((test.points or 0) - self.results[test].points for test in self._failed(part))

    def findings(self, part: MasterPart, best_first: bool = False) -> list[dict[str, str]]:
        """A plain test's is the least use, since it has no smallest example and no hint."""
        outputs = (output for test in self._failed(part) for output in self.results[test].outputs)
        found = [o["data"][FINDING_MIME] for o in outputs if FINDING_MIME in o.get("data", ())]
        if not best_first or not self.plain.results:
            return found
        checked = {call for verdict in self.failing.values() for call in verdict.examples}
        return sorted(
            found, key=lambda finding: (finding["call"] not in checked, not finding["call"])
        )

    def _failed(self, part: MasterPart) -> list[MasterCell]:
        run = (test for test in part.tests if test in self.results)
        return [test for test in run if self.results[test].points < (test.points or 0)]


@dataclass
class Best:
    results: dict[MasterCell, CellResult] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    # For each part that was attempted and lost points, the run that its marks come from.
    faulty: dict[str, Run] = field(default_factory=dict)


def best_of(master: Master, runs: Sequence[Run]) -> Best:
    """`runs` has the notebook as written, and then any repaired version, which wins a tie."""
    best = Best(dict(runs[-1].results))
    for part in master.parts:
        run = min(reversed(runs), key=lambda run: run.lost(part))
        best.results |= {test: run.results[test] for test in part.tests if test in run.results}
        lost, findings = run.lost(part), run.findings(part)
        causes = {finding["cause"] for finding in findings}
        if not lost or causes == {NOT_ATTEMPTED.id}:
            continue
        best.faulty[part.id] = run
        loses = f"{part.id} loses {count(lost, 'point')}"
        if lost < runs[0].lost(part):
            best.flags.append(f"{loses} in code that ran only after repairs. See that they fit.")
        if OTHER_ATTRIBUTES.id in causes:
            best.flags.append(f"{loses}, and names an attribute otherwise than the master does.")
        others = {finding["cause"] for finding in findings if finding["concept"] != "rules"}
        if others == {ENDLESS.id} and lost < part.points:
            stop = next(f["actual"] for f in findings if f["cause"] == ENDLESS.id)
            stop = stop or "The code was stopped."
            best.flags.append(f"{loses} to a limit, and is right otherwise. {stop} {_LIMIT_REMEDY}")
    last = runs[-1]
    best.repairs += [*last.program.repairs, *last.runner.loading.repairs]
    best.flags += [*last.program.flags, *last.plain.flags]
    if best.faulty:
        may_be_why = f"That may be why points were lost in {', '.join(best.faulty)}."
        best.flags += [f"{doubt} {may_be_why}" for doubt in last.runner.loading.doubts]
    else:
        best.repairs += last.runner.loading.doubts
    return best
