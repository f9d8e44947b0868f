"""Tries small edits to a cell against its cases, keeps the one that helps most, and goes on.

The work is counted in steps, so the same cell always gets the same result.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..checking.calls import Outcome, Runner, Tryout
from ..checking.part import Case, Part, Trial
from . import expressions as e
from . import names as n
from . import statements as s
from .code import CellTree, EditRule, without_trials
from .edits import Draft, Edit, applied
from .scores import (
    NAMING,
    Score,
    cures,
    has_ended,
    helps,
    sample_of,
    score_of,
    screen_of,
    spoils,
    worth_of,
)
from .syntax import refusal, syntax_edits

MOST_EDITS = 3
MOST_LINES = 150
# What a rule may raise on code that it was not written for. The search is then given up.
UNFORESEEN = (RecursionError, LookupError, AttributeError, TypeError, ValueError, SyntaxError)
# In steps: a line that runs is one, and so is a character that is compiled.
BUDGET = 700_000
_BATCH, _FINALISTS, _MOST_ADDED, _MOST_OTHERS = 16, 4, 4, 80
# Changed code must not run where it could touch files or other programs.
_RISKY = re.compile(r"\b(os|shutil|subprocess|pathlib|socket|ctypes)(\.| +import| +as)|__import__")

# The likeliest and the fewest first: the search ends at the first edit that leaves nothing wrong.
EDIT_RULES = (
    *(n.misnamed, n.lacks_self, n.extra_self, n.lacks_self_dot, s.leftover_raise, e.loose_items),
    *(s.kept_none, n.unknown_name, n.unknown_attribute, n.other_class, e.loop_range, e.uncalled),
    *(n.unlike_name, n.unformatted, s.spread_out),
    *(e.other_brackets, e.half_comparison, s.dropped_result, n.outside_name, s.print_or_return),
    *(s.no_return, s.stuck, s.needless_else, s.half_swap, e.slice_end, e.extra_argument, e.unread),
    *(e.untrimmed, e.spacing, s.reindented, s.restarted, s.overwritten, e.nearly, e.other_length),
    *(n.other_attribute, s.other_keyword, s.gives_up, s.undone, e.one_off, e.other_sign),
    *(e.swapped, e.reshaped, e.converted, s.reordered, e.other_test, s.removed, e.unwrapped),
    *(e.other_size, e.dropped_test, n.other_variable),
)
# These put right what cannot be meant. Any other could fit the code to a test's few answers.
SURE_RULES = [rule for rule in EDIT_RULES if rule.kind.certain or rule.kind in NAMING]


@dataclass(frozen=True)
class Mend:
    """An edit that helped, and the cell with it. `lines` are numbered as in the student's cell."""

    edit: Edit
    note: str
    lines: tuple[int, ...]
    draft: Draft
    right: float


@dataclass
class Stage:
    """A version of the cell, with its recording on the cases that it gets wrong."""

    draft: Draft
    code: CellTree
    score: Score


class Search:
    """`trials` show how the cell does as it stands, on such of the `cases` as were run."""

    def __init__(
        self,
        runner: Runner,
        part: Part,
        cases: Sequence[Case],
        trials: Sequence[Trial],
        helpers: str = "",
        rules: Sequence[EditRule] = EDIT_RULES,
    ) -> None:
        self._rules = rules
        self._runner, self._part, self._helpers = runner, part, helpers
        run = {trial.case: trial for trial in trials}
        self._cases = sample_of(part, [run.get(case) or Trial(case, Outcome()) for case in cases])
        spread = cases[:: len(cases) // _MOST_OTHERS + 1]
        self._others = [c for c in cases if not (c.hidden or c.mixed) or c in spread]
        self._returned = {trial.case for trial in trials if not trial.outcome.problem}
        self._left = BUDGET
        self.mends: list[Mend] = []
        self.stages: list[Stage] = []
        self.lines_of_failures: list[int] = []
        self._syntax_mends = 0

    def run(self, cell: str) -> "Search":
        if cell.count("\n") > MOST_LINES or len(cell) > 100 * MOST_LINES or _RISKY.search(cell):
            return self
        draft, sure = self._readable(Draft.of(cell)), 0
        while draft and (stage := self._stage(draft)):
            if not self.stages and stage.score.right == 1 and self._widen(draft.text):
                continue
            self.stages.append(stage)
            sure = len(self.mends) if self._is_sure(sure) else sure
            if stage.score.right == 1 or len(self.mends) >= MOST_EDITS:
                break
            best = self._best(stage)
            draft = self._take(draft, *best) if best else None
        del self.mends[max(sure, self._syntax_mends) :]
        del self.stages[len(self.mends) - self._syntax_mends + 1 :]
        # Lines that only set a call up say nothing about its result.
        if self.stages and not self.is_solved and not any(c.call.setup for c in self._cases):
            self.lines_of_failures = self._lines_of_failures(self.stages[-1])
        return self

    @property
    def is_solved(self) -> bool:
        return bool(self.stages) and self.stages[-1].score.right == 1

    def _lines_of_failures(self, stage: Stage) -> list[int]:
        """Those that ran in its failing calls, and in no call that went well."""
        working = [trial.case for trial in stage.score.trials if trial.is_flawless]
        has_found = any(case.expected for case in working)
        recorded = self._try([stage.draft.text], working, record=True) if has_found else []
        return [n for each in recorded for n in stage.code.recording.lines if n not in each.lines]

    def _is_sure(self, sure: int) -> bool:
        """Whether the edits since the last sure one have shown themselves to be real."""
        if len(self.stages) < 2:
            return True
        before, after = self.stages[sure - self._syntax_mends], self.stages[-1]
        if sure == len(self.mends) - 1 and cures(before.score, after.score, self.mends[-1].edit):
            return True
        return helps(before.score, after.score, self.mends[-1].edit)

    def _take(self, draft: Draft, edit: Edit, score: Score | None) -> Draft:
        lines, after = tuple(map(draft.origin, edit.lines)), draft.edited(edit.changes)
        self.mends.append(
            Mend(edit, edit.note(draft.text), lines, after, score.right if score else 0)
        )
        return after

    def _readable(self, draft: Draft) -> Draft | None:
        for _ in range(2 * MOST_EDITS):
            if not (error := refusal(draft.text)):
                return replace(draft, text=without_trials(draft.text))
            if not (edits := syntax_edits(draft.text, error)[: 2 * _BATCH]):
                break
            texts = [applied(draft.text, edit.changes) for edit in edits]
            is_whole = not refusal(texts[0])
            scores = self._scores([*map(without_trials, texts)], self._cases) if is_whole else []
            best = max(range(len(scores)), key=lambda place: scores[place].near, default=0)
            draft = self._take(draft, edits[best], scores[best] if scores else None)
            if self.mends[1:] and self.mends[-2].edit.kind is self.mends[-1].edit.kind:
                again = self.mends.pop()  # the same slip, made twice, is one
                self.mends[-1] = replace(again, lines=self.mends[-1].lines + again.lines)
            self._syntax_mends = len(self.mends)
        del self.mends[:]
        self._syntax_mends = 0
        return None

    def _stage(self, draft: Draft) -> Stage | None:
        if not (scores := self._scores([draft.text], self._cases)):
            return None
        stopped = {trial.case for trial in scores[0].trials if not has_ended(trial)}
        if not self.stages and (too_long := stopped & self._returned):
            # These do end, so being stopped here shows nothing.
            self._cases = [case for case in self._cases if case not in too_long]
            return self._stage(draft)
        wrong = [trial.case for trial in scores[0].trials if not trial.is_flawless]
        if not (recorded := self._try([draft.text], wrong or self._cases[:1], record=True)):
            return None
        code = CellTree(draft.text, recorded[0], (wrong or self._cases)[0].call, self._part.prints)
        return Stage(draft, code, scores[0])

    def _widen(self, text: str) -> bool:
        """Adds to the sample what this version still gets wrong, if it gets anything wrong."""
        trials = (t for score in self._scores([text], self._others) for t in score.trials)
        missed = [t.case for t in trials if has_ended(t) and not t.is_flawless]
        missed = [case for case in missed if case not in self._cases]
        self._cases += missed[:_MOST_ADDED]
        return bool(missed)

    def _best(self, stage: Stage) -> tuple[Edit, Score] | None:
        found: list[tuple[float, Edit, str, Score]] = []
        for edit, new, score in self._hopeful(stage):
            if score.right == 1 and self._widen(new):
                if len(scores := self._scores([stage.draft.text, new], self._cases)) < 2:
                    break
                stage.score, score = scores
            elif score.right == 1 or (edit.kind.certain and cures(stage.score, score, edit)):
                return edit, score
            if worth := worth_of(stage.score, score, edit):
                found.append((worth, edit, new, score))
            # Nothing can be learnt from other edits while a name is unknown.
            if any(each[1].kind in NAMING for each in found) and edit.kind not in NAMING:
                break
        ranked = sorted(found, key=lambda each: -each[0])[:_FINALISTS]
        before = self._scores([stage.draft.text], self._others) if ranked else []
        for _, edit, new, score in ranked:
            if not any(map(spoils, before, self._scores([new], self._others))):
                return edit, score
        return None

    def _hopeful(self, stage: Stage) -> Iterator[tuple[Edit, str, Score]]:
        """The edits that do well on a few cases, each with its text and its score on the sample."""
        screen = screen_of(stage.score.trials)
        candidates, floor = _candidates(stage.code, self._rules), self._left * self._kept_back()
        for bar in self._scores([stage.draft.text], screen):
            while self._left > floor and (batch := list(islice(candidates, _BATCH))):
                scores = self._scores([new for _, new in batch], screen)
                passed = [
                    (score.near, edit, new)
                    for (edit, new), score in zip(batch, scores, strict=False)
                    if score.near > bar.near or cures(bar, score, edit)
                ]
                for _, edit, new in sorted(passed, key=lambda each: -each[0])[:_FINALISTS]:
                    yield from ((edit, new, x) for x in self._scores([new], self._cases))

    def _kept_back(self) -> float:
        """The share of the budget that is left for later edits."""
        return 0.35 if len(self.mends) < MOST_EDITS - 1 else 0

    def _scores(self, texts: Sequence[str], cases: Sequence[Case]) -> list[Score]:
        return [score_of(self._part, cases, each.outcomes) for each in self._try(texts, cases)]

    def _try(
        self, texts: Sequence[str], cases: Sequence[Case], record: bool = False
    ) -> list[Tryout]:
        calls = [case.call for case in cases]
        if not texts or not calls:
            return []
        tried = self._runner.try_out(texts, calls, helpers=self._helpers, record=record)
        self._left -= sum(each.steps for each in tried) + sum(map(len, texts))
        if len(tried) < len(texts):
            self._left = 0
        return tried


def _candidates(code: CellTree, rules: Sequence[EditRule]) -> Iterator[tuple[Edit, str]]:
    seen = {code.source}
    for edit in code.edits(rules):
        if (text := applied(code.source, edit.changes)) not in seen:
            seen.add(text)
            yield edit, text
