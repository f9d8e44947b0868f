"""Reads timestamp.txt. nbgrader's `parse_utc` misreads offsets such as `15:00:00 -0800`."""

import json
from datetime import UTC, datetime


def read_timestamp(data: bytes) -> datetime | None:
    """In UTC and without a zone, as the gradebook keeps it. The ValueError names the fault."""
    text = data.decode(json.detect_encoding(data), "replace").strip()
    if not text:
        return None
    try:
        # nbgrader's exchange writes "2027-02-05 23:10:00.123456 UTC".
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        from ..lateness.times import read_time

        moment = read_time(text)
    if not 1970 < moment.year < 3000:
        raise ValueError("is not a time at which work can have been handed in")
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
