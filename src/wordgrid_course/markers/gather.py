"""Enters the markers' marks and comments in the gradebook, and lists those that it cannot."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..course.assignment import Assignment
from ..errors import UserError
from ..grade.current import graded_marks
from ..grade.records import stale
from ..grade.summary import awaiting
from ..gradebook.manual import ManualMark, save_manual_marks
from ..gradebook.marks import PartMarks, read_marks
from ..tables import count, listed, tidy
from .deal import workbooks_folder
from .replies import Reply, read_replies
from .tickets import Holder, Ticket, read_tickets, save_tickets
from .work import Piece, marked_cells, pieces_of


@dataclass
class _Offer:
    """What one row asks for one student. None leaves the mark or the comment as it is."""

    reply: Reply
    holder: Holder
    piece: Piece
    mark: float | None
    comment: str | None


def gather(assignment: Assignment, paths: Sequence[Path] = ()) -> list[str]:
    """Without `paths`, reads what is in markers/."""
    if not (tickets := read_tickets(assignment)):
        raise UserError(f"Nothing has been dealt. Run `{assignment.command('deal')} NAME …` first.")
    files, offers = _files(paths or [workbooks_folder(assignment)]), _Offers(assignment, tickets)
    for path in files:
        try:
            replies = read_replies(path)
        except UserError as error:
            if len(files) == 1:
                raise
            offers.refused.append(str(error))
        else:
            for reply in replies:
                offers.add(reply)

    entries, corrected = [], list[str]()
    for rivals in offers.by_answer.values():
        if all(map(_was_read, rivals)):
            continue
        if conflict := _conflict(rivals):
            offers.refused.append(conflict)
        else:
            entries.append(_accept(rivals, corrected))
    save_manual_marks(assignment, entries)
    save_tickets(assignment, tickets)
    marks, comments = sum(bool(e.points) for e in entries), sum(bool(e.comment) for e in entries)
    return [
        f"Read {count(len(files), 'file')}, and entered {count(marks, 'new mark')} and "
        f"{count(comments, 'comment')}.",
        *listed("Corrected by the same marker", corrected),
        *listed("NOT applied; mend the row, or use Formgrader", [*dict.fromkeys(offers.refused)]),
        *(awaiting(assignment, read_marks(assignment)) or ["No answer awaits marking."]),
    ]


class _Offers:
    """The rows that are sound in themselves, and why the others are not."""

    def __init__(self, assignment: Assignment, tickets: dict[str, Ticket]) -> None:
        self._assignment, self._tickets = assignment, tickets
        self._students = {student.id: student for student in graded_marks(assignment)}
        self._stale = stale(assignment)
        self._pieces = functools.cache(self._read_pieces)
        self.by_answer: dict[tuple[str, str, str], list[_Offer]] = defaultdict(list)
        self.refused: list[str] = []

    def _read_pieces(self, student: str) -> dict[tuple[str, str], Piece]:
        marks = self._students.get(student)
        found = pieces_of(self._assignment, marks) if marks else ()
        return {(piece.part.notebook, piece.part.id): piece for piece in found}

    def add(self, reply: Reply) -> None:
        ticket = self._tickets.get(reply.ticket)
        if reply.fault or not ticket:
            fault = reply.fault or f"no such ticket was dealt for {self._assignment.name}"
            self.refused += [f"{reply.place}: {fault}."] * bool(reply.mark or reply.comment)
            return
        for student, holder in ticket.holders.items():
            try:
                self._offer(reply, ticket, student, holder)
            except ValueError as cause:
                self.refused.append(f"{reply.place}: {cause}.")

    def _offer(self, reply: Reply, ticket: Ticket, student: str, holder: Holder) -> None:
        comment = reply.comment if reply.comment not in ("", holder.comment.strip()) else None
        if not (reply.mark or comment):
            return
        if student in self._stale:
            remedy = f"Run `{self._assignment.command('grade')}`, and gather again"
            raise ValueError(f"the work or the tests of {student} have changed. {remedy}")
        piece = self._pieces(student).get((ticket.notebook, ticket.part))
        if not piece or piece.digest != holder.digest:
            raise ValueError(f"the answer of {student}, or its points, changed after it was dealt")
        mark = reply.points(sum(cell.maximum for cell in marked_cells(piece.part)))
        offer = _Offer(reply, holder, piece, mark, comment)
        self.by_answer[student, ticket.notebook, ticket.part].append(offer)


def _files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        # Excel keeps a file that starts with ~ beside one that is open.
        files += sorted(filter(Path.is_file, path.glob("[!.~]*"))) if path.is_dir() else [path]
    if not files:
        raise UserError(f"There is no workbook in {paths[0]}. Put them there, or name each file.")
    return files


def _was_read(offer: _Offer) -> bool:
    """Then Formgrader may have overruled it since, which stands."""
    is_same = offer.mark in (None, offer.holder.mark) and offer.comment is None
    return is_same and bool(offer.holder.read_from) and not offer.piece.part.awaits_marking


def _conflict(rivals: list[_Offer]) -> str:
    """A marker may correct their own mark, but nobody else's."""
    piece = rivals[0].piece
    who = f'{piece.student.id}, "{piece.part.title}"'
    if len({o.mark for o in rivals} - {None}) > 1:
        given = (f"{o.mark:g} in {o.reply.place}" for o in rivals if o.mark is not None)
        return f"{who}: the marks differ: {'; '.join(given)}."
    if len({offer.comment for offer in rivals} - {None}) > 1:
        return f"{who}: the comments differ in {'; '.join(o.reply.place for o in rivals)}."
    for offer in rivals:
        holder = offer.holder
        is_own = holder.read_from in ("", offer.reply.path.stem)
        free = None, offer.mark, holder.mark if is_own else None
        if offer.mark is not None and piece.mark not in free:
            has = f"the gradebook has {piece.mark:g} from Formgrader or another file"
            return f"{who}: {offer.reply.place} gives {offer.mark:g}, but {has}."
        replaceable = "", offer.comment, holder.comment.strip() if is_own else ""
        if offer.comment and piece.part.comment.strip() not in replaceable:
            return f"{who}: {offer.reply.place} would replace someone else's comment."
    return ""


def _accept(rivals: list[_Offer], corrected: list[str]) -> ManualMark:
    piece = rivals[0].piece
    mark = next((offer.mark for offer in rivals if offer.mark is not None), None)
    comment = next((offer.comment for offer in rivals if offer.comment), None)
    if mark is not None and piece.mark not in (None, mark) and rivals[0].holder.read_from:
        corrected.append(f'{piece.student.id}, "{piece.part.title}": {piece.mark:g} → {mark:g}')
    for offer in rivals:
        holder = offer.holder
        holder.read_from = offer.reply.path.stem if offer.mark is not None else holder.read_from
        holder.mark = holder.mark if mark is None else mark
        holder.comment = comment or holder.comment
    points = {} if mark is None else _spread(piece.part, mark)
    return ManualMark(piece.student.id, piece.part.notebook, piece.part.id, points, comment)


def _spread(part: PartMarks, mark: float) -> dict[str, float | None]:
    """nbgrader has marks for cells alone. A rise goes to the failed ones, by what each lost."""
    cells = marked_cells(part)
    earned = {cell.id: cell.auto or 0.0 for cell in cells}
    is_rise = mark >= sum(earned.values())
    room = {c.id: c.maximum - earned[c.id] if is_rise else earned[c.id] for c in cells}
    points: dict[str, float | None] = dict.fromkeys(earned)
    change, total = mark - sum(earned.values()), sum(room.values())
    *others, last = [cell.id for cell in cells if room[cell.id] > 0] or [cells[0].id]
    shares = {cell: tidy(change * room[cell] / total) for cell in others}
    shares[last] = change - sum(shares.values())
    return points | {cell: tidy(earned[cell] + share) for cell, share in shares.items()}
