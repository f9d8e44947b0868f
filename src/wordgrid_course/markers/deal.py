"""Deals the work that needs a person out among markers, with identical answers in one row."""

import itertools
import re
import secrets
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..course.assignment import Assignment
from ..errors import UserError
from ..files import private_folder, write_atomically
from ..grade.current import graded_marks
from ..grade.records import flagged, stale
from ..notebooks.masters import squeezed
from ..tables import count, listed
from .tickets import Holder, Ticket, read_tickets, save_tickets
from .work import Piece, about, is_prose, needs_a_person, pieces_of
from .workbook import DealtAnswer, workbook


def workbooks_folder(assignment: Assignment) -> Path:
    shared = assignment.root / "markers"
    return shared if assignment.is_default else shared / assignment.name


def deal(assignment: Assignment, markers: Sequence[str], again: bool = False) -> list[str]:
    """Leaves out what is already with a marker, unless `again`. Never replaces a workbook."""
    _check_names(markers)
    students = [student for student in graded_marks(assignment) if student.graded]
    outdated, tickets = stale(assignment), read_tickets(assignment)
    current = (student for student in students if student.id not in outdated)
    pieces = [p for each in current for p in pieces_of(assignment, each) if needs_a_person(p)]
    out = {
        (student, ticket.notebook, ticket.part, holder.digest): ticket.workbook
        for ticket in tickets.values()
        for student, holder in ticket.holders.items()
    }
    homes = [out.get((p.student.id, p.part.notebook, p.part.id, p.digest)) for p in pieces]
    fresh = [piece for piece, home in zip(pieces, homes, strict=True) if again or not home]

    lines, files = [], {}
    taken = {ticket.workbook.casefold() for ticket in tickets.values()}
    for marker, groups in zip(markers, _shares(_grouped(fresh), len(markers)), strict=True):
        if not groups:
            lines += [f"Nothing is left for {marker}."] * bool(fresh)
            continue
        path = _free_path(workbooks_folder(assignment), marker, taken)
        files[path] = workbook([_entry(group, path.name, tickets) for group in groups])
        answers = sum(map(len, groups))
        lines.append(
            f"{assignment.course.shown(path)}: {count(len(groups), 'row')} to mark, "
            f"for {count(answers, 'answer')}."
        )
    if files:
        private_folder(assignment.root / "markers")
        # Tickets first: a workbook without them could never be read back.
        save_tickets(assignment, tickets)
        for path, content in files.items():
            write_atomically(path, content)
        lines.append(
            "Send each marker their file. Put it back in its place when it is filled in, and run "
            f"`{assignment.command('gather')}`."
        )
    else:
        lines.append("There is nothing new to mark.")
    if not again and (dealt := [home for home in homes if home]):
        lines.append(
            f"Not dealt again, unless you add --again: {count(len(dealt), 'answer')} without a "
            f"mark in {', '.join(sorted(set(dealt)))}."
        )
    yours = sorted(set(flagged(assignment)) - {p.student.id for p in pieces} - {*outdated})
    grade = assignment.command("grade")
    return [
        *lines,
        *listed(f"Flagged by `{grade}`, with nothing for a marker to judge", yours, most=10),
        *listed(f"Left out until you run `{grade}`", outdated, most=10),
    ]


def _check_names(markers: Sequence[str]) -> None:
    for place, name in enumerate(markers):
        if not re.fullmatch(r"\w[\w .@'’-]{0,59}", name):
            raise UserError(
                f"{name!r} cannot name a workbook. Use up to 60 letters, digits, spaces or dashes."
            )
        if name.casefold() in (other.casefold() for other in markers[:place]):
            raise UserError(f"Two markers are called {name}. Give each a name of their own.")


def _grouped(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """By part, and then by text, which says nothing of who wrote it."""
    groups: dict[tuple[int, str, str, str], list[Piece]] = defaultdict(list)
    for piece in pieces:
        text = piece.unnamed(piece.answer)
        # Spacing matters in code alone.
        text = " ".join(text.split()) if is_prose(piece.part) else squeezed(text)
        groups[
            piece.student.parts.index(piece.part), text, about(piece), piece.part.comment
        ].append(piece)
    return [groups[key] for key in sorted(groups)]


def _shares(groups: list[list[Piece]], markers: int) -> list[list[list[Piece]]]:
    """Runs of rows, so that few people mark each question. Flagged work is shared out apart."""
    shares: list[list[list[Piece]]] = [[] for _ in range(markers)]
    for is_flagged in (False, True):
        rows = [group for group in groups if group[0].is_flagged == is_flagged]
        each, spare = divmod(len(rows), markers)
        remaining = iter(rows)
        for place, share in enumerate(sorted(shares, key=len)):
            share += itertools.islice(remaining, each + (place < spare))
    return shares


def _free_path(folder: Path, marker: str, taken: set[str]) -> Path:
    names = (f"{marker}{f'-{n}' * (n > 1)}.xlsx" for n in itertools.count(1))
    name = next(n for n in names if n.casefold() not in taken and not (folder / n).exists())
    taken.add(name.casefold())
    return folder / name


def _entry(group: list[Piece], workbook_name: str, tickets: dict[str, Ticket]) -> DealtAnswer:
    """Also adds its ticket, which no spreadsheet takes for a number or a date."""
    first = group[0]
    key = next(k for _ in itertools.count() if (k := f"T{secrets.token_hex(4)}") not in tickets)
    holders = {p.student.id: Holder(p.digest, p.mark, p.part.comment) for p in group}
    tickets[key] = Ticket(workbook_name, first.part.notebook, first.part.id, holders)
    shown = first.unnamed(first.answer), first.unnamed(about(first))
    return DealtAnswer(key, first.part, *shown, len(group), first.part.comment)
