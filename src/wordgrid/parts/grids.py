"""What Parts A and B share: the kinds of grid that trip a nested loop up."""

from collections.abc import Iterator, Sequence


def grid_traits(rows: Sequence[str]) -> Iterator[str]:
    height, width = len(rows), len(rows[0])
    if height != width:
        yield "wide" if height < width else "tall"
    if height == width == 1:
        yield "one square"
    if len(set("".join(rows))) < height * width:
        yield "repeats"
