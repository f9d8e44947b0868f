"""Marks the catalogue, or files of your own, and prints how the marks and hints came out."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from wordgrid.checks.model import RULES
from wordgrid.checks.parts import PARTS

from ..course import Course
from ..errors import UserError
from ..rubric import read_rubric
from ..settings import settings_above
from .mutation import explanation, mutants
from .pretenders import constants, memorisers
from .reading import Entry, entries, held_out, read_entries
from .scoring import Result, hint_quality, loses_behaviour, marking_error, score

Scored = Sequence[tuple[Entry, Result]]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m wordgrid_course.catalogue", description=__doc__)
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        help="solutions, as docs/marking.md describes; only trusted ones, as they run unconfined",
    )
    files = parser.parse_args(arguments).files
    try:
        seed = settings_above(Path.cwd()).seed
        if files:
            return sum(_report(str(path), read_entries(path), seed) for path in files) > 0
        course = Course.here()
        errors = _report("Catalogue", entries(), seed) + _report("Held out", held_out(), seed)
        return errors + _report_pretenders(course, seed) + _report_mutants(seed) > 0
    except UserError as error:
        print(error, file=sys.stderr)
        return 2


def _report(title: str, solutions: Iterable[Entry], seed: int) -> int:
    scored = [(entry, _scored(entry, seed)) for entry in solutions]
    errors = [(e, error) for e, result in scored if (error := marking_error(e, result))]
    print(f"{title} (seed {seed})", *_figures(scored), sep="\n  ")
    for entry, error in errors:
        print(f"  ✗ {entry.part}, {entry.name}: {error}")
    for entry, result in scored:
        if not entry.right and hint_quality(entry, result.findings) in ("general", "misleading"):
            given = ", ".join(dict.fromkeys(found.cause for found in result.findings.values()))
            quality = hint_quality(entry, result.findings)
            print(f"  {quality}: {entry.part}, {entry.name} ({entry.cause}) gets {given}")
    return len(errors)


def _scored(entry: Entry, seed: int) -> Result:
    try:
        compile(entry.source, entry.name, "exec")
    except SyntaxError as error:
        raise UserError(f"{entry.name!r} is not valid Python: {error}") from None
    return score(entry, seed)


def _figures(scored: Scored) -> Iterator[str]:
    right = [result for entry, result in scored if entry.right]
    wrong = [(entry, result) for entry, result in scored if not entry.right]
    broken = [result for entry, result in wrong if not entry.breaks_only_rules]
    rules_only = [result for entry, result in wrong if entry.breaks_only_rules]
    if right:
        yield f"right, with full marks: {sum(not r.lost for r in right)} of {len(right)}"
    if broken:
        caught = sum(bool(result.lost - {RULES}) for result in broken)
        yield f"wrong, losing behaviour points: {caught} of {len(broken)}"
    if rules_only:
        caught = sum(result.lost == {RULES} for result in rules_only)
        yield f"breaking a rule, losing only its points: {caught} of {len(rules_only)}"
    for place, field in (("in feedback", "findings"), ("in the notebook", "visible")) * bool(wrong):
        counts = Counter(hint_quality(entry, getattr(result, field)) for entry, result in wrong)
        yield (
            f"hints {place}: {counts['right']} right ({counts['right'] / len(wrong):.0%}), "
            f"{counts['general']} general, {counts['misleading']} misleading, {counts['none']} none"
        )


def _report_pretenders(course: Course, seed: int) -> int:
    points = {
        concept.id: concept.points for part in read_rubric(course) for concept in part.concepts
    }

    def share(entry: Entry) -> float:
        concepts = (*PARTS[entry.part].concepts, RULES)
        worth = {concept: points.get(f"{entry.part}_{concept}", 0) for concept in concepts}
        lost = sum(worth[concept] for concept in score(entry, seed).lost)
        return 1 - lost / total if (total := sum(worth.values())) else 0

    errors = 0
    for title, pretenders in (("Constant answers", constants), ("Memorised examples", memorisers)):
        shares = [share(entry) for entry in pretenders()]
        print(f"{title}: {len(shares)} solutions, earning at most {max(shares):.0%} of their part")
        errors += max(shares) > 0.25
    return errors


def _report_mutants(seed: int) -> int:
    every = list(mutants())
    survivors = [mutant for mutant in every if not loses_behaviour(mutant, seed)]
    print(
        f"Mutants: {len(every) - len(survivors)} of {len(every)} lose behaviour points. The rest:"
    )
    for mutant in survivors:
        print(f"  {mutant.part}, {mutant.name[:70]}: {explanation(mutant) or '✗ unexplained'}")
    return sum(not explanation(mutant) for mutant in survivors)


if __name__ == "__main__":
    sys.exit(main())
