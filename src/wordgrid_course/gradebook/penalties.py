"""Brings the gradebook's due date, extensions and penalties into line with wordgrid.toml."""

import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader.api import Grade, Gradebook, SubmittedAssignment, SubmittedNotebook
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import func

from ..course.assignment import Assignment
from ..course.deadline import Policy, read_policy
from ..course.settings import SETTINGS_FILE, Settings
from ..course.timestamps import reread_local_times
from ..files import write_atomically
from ..tables import tidy
from .partners import read_teams, those_meant
from .people import NotOneStudent, People


def apply_deadline(assignment: Assignment, gradebook: Gradebook) -> list[str]:
    """Recomputes every penalty, and commits. Returns warnings to show."""
    policy = read_policy(assignment.settings)
    stored = gradebook.find_assignment(assignment.name)
    submissions = gradebook.db.query(SubmittedAssignment).filter_by(assignment_id=stored.id)

    everyone = submissions.all()
    # What wordgrid.toml no longer sets is taken back, unless Formgrader has changed it since.
    written = _last_written(assignment)
    if policy.due:
        stored.duedate = policy.due.replace(tzinfo=None)
    elif stored.duedate and stored.duedate.isoformat() == written["due"]:
        stored.duedate = None
    due = stored.duedate.replace(tzinfo=UTC) if stored.duedate else None
    extensions, warnings = _extensions(assignment, policy, due, gradebook)
    affected = SubmittedAssignment.student_id.in_([*extensions, *written["extensions"]])
    for submission in submissions.filter(affected):
        who, extension = submission.student_id, submission.extension
        if who in extensions:
            submission.extension = extensions[who]
        elif extension is not None and extension.total_seconds() == written["extensions"][who]:
            submission.extension = None
    if due is None and written["due"]:
        # nbgrader fails on an extension that has no due date to extend.
        submissions.update({SubmittedAssignment.extension: None})

    local_times = reread_local_times(assignment, policy.zone)
    for submission in everyone:
        before, now = local_times.get(submission.student_id, (None, None))
        if submission.timestamp == before:
            submission.timestamp = now
    if due and local_times and policy.zone is None:
        warnings.append(
            f"The LMS's times are read as UTC. Set timezone under [deadline] in {SETTINGS_FILE}."
        )
    _set_penalties(assignment, gradebook, policy, due, {row.id: row for row in everyone})
    warnings += _gaps(assignment.settings, policy, due, everyone)
    gradebook.db.commit()

    now_written = {
        "due": policy.due.replace(tzinfo=None).isoformat() if policy.due else None,
        "extensions": {who: extra.total_seconds() for who, extra in extensions.items()},
    }
    if now_written != written:
        write_atomically(assignment.state / "deadline.json", json.dumps(now_written))
    return warnings


def last_due(assignment: Assignment, gradebook: Gradebook) -> datetime | None:
    """The due date or the latest extension, also of a student who has not handed in yet."""
    stored, policy = gradebook.find_assignment(assignment.name), read_policy(assignment.settings)
    if not stored.duedate:
        return None
    due: datetime = stored.duedate.replace(tzinfo=UTC)
    rows = gradebook.db.query(SubmittedAssignment.extension).filter_by(assignment_id=stored.id)
    granted = [due + row.extension for row in rows if row.extension]
    return max([due, *granted, *(policy.extended(due, x) for x in policy.extensions.values())])


def _last_written(assignment: Assignment) -> dict[str, Any]:
    try:
        saved = json.loads((assignment.state / "deadline.json").read_bytes())
        return {"due": saved["due"], "extensions": dict(saved["extensions"])}
    except (OSError, ValueError, KeyError, TypeError):
        return {"due": None, "extensions": {}}


def _extensions(
    assignment: Assignment, policy: Policy, due: datetime | None, gradebook: Gradebook
) -> tuple[dict[str, timedelta], list[str]]:
    if due is None or not policy.extensions:
        return {}, []
    people = People(assignment, gradebook)
    teams, _ = read_teams(assignment, people)
    own: dict[str, timedelta] = {}
    shared: dict[str, timedelta] = {}
    warnings = []
    for name, extension in policy.extensions.items():
        about = f"{assignment.settings.file_of(name)}: the extension for {name!r} is not applied"
        try:
            students = those_meant(name, teams, people)
        except NotOneStudent as cause:
            warnings.append(f"{about}: {cause}")
            continue
        if (own_due := policy.extended(due, extension)) < due:
            warnings.append(f"{about}: it ends before the due date.")
        else:
            extensions = shared if name in policy.shared_extensions else own
            for student in students:
                extensions[student] = max(own_due - due, extensions.get(student, timedelta()))
    return shared | own, warnings


def _set_penalties(
    assignment: Assignment,
    gradebook: Gradebook,
    policy: Policy,
    due: datetime | None,
    submissions: dict[str, Any],
) -> None:
    notebooks = gradebook.db.query(SubmittedNotebook.id, SubmittedNotebook.assignment_id)
    notebooks = notebooks.add_columns(SubmittedNotebook.late_submission_penalty)
    totals = gradebook.db.query(Grade.notebook_id, func.sum(Grade.score))
    late = {key for key, row in submissions.items() if due and row.total_seconds_late > 0}
    scores = dict(totals.group_by(Grade.notebook_id).all()) if late else {}
    rule = _rule(assignment, policy)

    changes = []
    for notebook, submission, before in notebooks:
        if submission in submissions:
            score = scores.get(notebook, 0.0)
            penalty = rule(submissions[submission], score) if submission in late else None
            penalty = tidy(max(0.0, min(penalty, score))) if penalty else None
            if penalty != before:
                changes.append({"id": notebook, "late_submission_penalty": penalty})
    gradebook.db.bulk_update_mappings(SubmittedNotebook, changes)


def _rule(assignment: Assignment, policy: Policy) -> Callable[[Any, float], float | None]:
    """A share of the points earned, so that the notebooks' penalties add up to the total's."""
    if policy.percent_per_day is not None:
        return lambda submission, score: (
            (score / 100)
            * policy.percent_off(
                submission.duedate.replace(tzinfo=UTC), submission.timestamp.replace(tzinfo=UTC)
            )
        )
    # Without a rate in wordgrid.toml, a late plugin named in nbgrader_config.py still decides.
    stock = AssignLatePenalties(config=assignment.course.config)
    stock.init_plugin()

    def by_plugin(submission: Any, score: float) -> float | None:
        late = submission.total_seconds_late
        if late <= policy.grace.total_seconds():
            return None
        penalty: float | None = stock.plugin_inst.late_submission_penalty(
            submission.student_id, score, late
        )
        return penalty

    return by_plugin


def _gaps(
    settings: Settings, policy: Policy, due: datetime | None, submissions: list[Any]
) -> list[str]:
    own = f"[{settings.section}deadline]"
    if due is None:
        if policy.percent_per_day or policy.extensions:
            return [f"{SETTINGS_FILE} sets no due date under {own}, so nobody is late."]
        return []
    warnings = []
    if settings.section and "due" in settings.borrowed:
        warnings.append(
            f"The due date under [deadline] counts for every assignment that has none of its own. "
            f"If it is not this one's, set due under {own} in {SETTINGS_FILE}."
        )
    if 0 < (rate := policy.percent_per_day or 0) < 1:
        warnings.append(f"The penalty is {rate:g}% a day. For {rate:.0%}, write {rate * 100:g}.")
    if untimed := sum(submission.timestamp is None for submission in submissions):
        warnings.append(
            f"No hand-in time is known for {untimed} of {len(submissions)} students, so they "
            "count as on time. `wordgrid collect --help` says how to supply times."
        )
    return warnings
