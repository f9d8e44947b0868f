"""Reads who works with whom: a row for each team, or an LMS's list with a row for each student."""

import re
from pathlib import Path

from ..course.assignment import Assignment
from ..course.deadline import folded
from ..errors import UserError
from ..gradebook.opening import built_gradebook
from ..gradebook.partners import TypedTeam, read_teams, save_teams
from ..gradebook.people import People
from ..lms.csv_text import Row, read_csv
from ..lms.sheet import ID_HEADINGS, squeezed_heading
from ..tables import count, listed

_TEAM = re.compile(r"(group|team|pair)(name|id|code|number|no)?")
_NAME = re.compile(r"(full|student|first|last|sur)?name")
_ID = re.compile("|".join([*ID_HEADINGS, "canvasuserid", "loginid", "identifier"]))
# Such as "Partner 2" or "Student A email".
_MEMBER = re.compile(r"((?:student|partner|member)(?:\d+|[a-d])?)(?:id|name|email|username)?")


def collect_partners(assignment: Assignment, path: Path) -> list[str]:
    """Replaces the assignment's teams. Returns lines that say what was understood."""
    typed = read_partners(path)
    with built_gradebook(assignment) as gradebook:
        people = People(assignment, gradebook)
    save_teams(assignment, typed)
    teams, problems = read_teams(assignment, people)
    handed_in, absent, idle = set(assignment.students()), [], []
    for team in teams:
        working = [member.id for member in team if member.id in handed_in]
        if not working:
            idle.append(" and ".join(member.names[0] for member in team))
        for member in team if working else ():
            if member.id not in handed_in:
                guess = "" if member.is_known else _guess(people, member.names[0], working)
                absent.append(f"{member.names[0]}, from {working[0]}.{guess}")
    remedy = f"If they did, use their ids, or run `{assignment.command('collect')} --sheet FILE`"
    return [
        f"Read {count(len(typed), 'team')} from {path}. Each shares a mark and a feedback page.",
        *listed("No work of their own, so they get their partner's mark", absent),
        *listed(f"Neither has handed in. {remedy}", idle),
        *listed("NOT applied", problems),
    ]


def _guess(people: People, name: str, partners: list[str]) -> str:
    close = people.closest(name, likeness=0.85)  # Most absent partners are no slip.
    return f" Or did you mean {close}?" if close and close not in partners else ""


def read_partners(path: Path) -> list[TypedTeam]:
    file = read_csv(path)
    # A name can hold a comma, so any other separator is the likelier.
    tables = [list(file.rows(delimiter)) for delimiter in reversed(file.delimiters)]
    rows = max(tables, key=lambda rows: sum(len(row.cells) > 1 for row in rows))
    places = (place for place, row in enumerate(rows) if _is_header(row))
    header = rows[start] if (start := next(places, -1)) >= 0 else None
    teams: dict[str | int, TypedTeam] = {}
    lines: dict[str, tuple[str | int, int]] = {}
    for row in rows[start + 1 :]:
        if header and row.cells == header.cells:
            continue
        label, people = _people(header, row) if header else ("", [[c] for c in row.cells if c])
        team = folded(label) or row.line
        for names in people:
            first, line = lines.setdefault(folded(" ".join(names)), (team, row.line))
            if first != team and not _same(teams[first], people):
                raise UserError(
                    f"{path} has {names[0]} in two teams, on lines {line} and {row.line}. "
                    "Correct one, or tell two students of that name apart by their ids."
                )
            if first == team and names not in teams.setdefault(team, []):
                teams[team].append(names)
    if not (found := [team for team in teams.values() if len(team) > 1]):
        raise UserError(
            f"{path} names no partners. Put each team on a row, with an id, a full name or an "
            "email in each cell; or give each student a row, with a column headed Group."
        )
    return found


def _same(one: TypedTeam, other: TypedTeam) -> bool:
    """Each partner may have a row that names the other."""
    return sorted(folded(str(names)) for names in one) == sorted(folded(str(n)) for n in other)


def _is_header(row: Row) -> bool:
    """Samples can be called "student1" and "student3"; headings count from the start."""
    known = (_TEAM, _NAME, _ID, re.compile(r"(student|partner|member)[12ab]?(id|name|email)?"))
    headings = map(squeezed_heading, row.cells)
    return sum(any(kind.fullmatch(heading) for kind in known) for heading in headings) > 1


def _people(header: Row, row: Row) -> tuple[str, TypedTeam]:
    """The row's team, if it names one, and its people, each with their name first."""
    label, people, name = "", dict[str, list[str]](), list[str]()
    for column, heading in enumerate(map(squeezed_heading, header.cells)):
        member = _MEMBER.fullmatch(heading)
        if _TEAM.fullmatch(heading):
            label = label or row[column]
        elif not row[column]:
            continue
        elif _NAME.fullmatch(heading):
            name.insert(0 if heading == "firstname" else len(name), row[column])
        elif member or _ID.fullmatch(heading):
            people.setdefault(member[1] if member else "student", []).append(row[column])
    if name:
        people["student"] = [" ".join(name), *people.get("student", ())]
    return label, list(people.values())
