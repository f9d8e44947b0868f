"""The search tree: every call is a node under its caller. A view of it follows the search."""

from itertools import pairwise

from matplotlib.path import Path

from ..pictures.scene import Point, Scene, Shape
from ..pictures.style import ACTIVE, INK, MUTED, PAPER, RIGHT, RULE, SPENT, WHITE, WRONG
from .calls import Visit
from .faults import Review
from .story import Step, is_refusal

WIDTH = 390
_MARGIN = 20
_TOP = 24
_NODE_ROOM = 30


class Tree:
    def __init__(self, review: Review, least_height: float, brief: bool) -> None:
        self._review = review
        visits = review.recording.visits
        self._refusals = {visit for visit in visits if is_refusal(review, visit)}
        self._visits = [v for v in visits if not (brief and v in self._refusals)]
        depth = max((len(visit.chain) for visit in self._visits), default=1)
        self.height = min(max(least_height, 2 * _TOP + depth * 34), 380)
        self._level = max(27, min(56, (self.height - 2 * _TOP) / depth))
        self._radius = min(12, self._level * 0.37)
        self._x = self._spread()

    def _spread(self) -> dict[Visit, float]:
        """Leaves go side by side in the order they were called, and a caller over its calls."""
        parents = {visit.parent for visit in self._visits}
        leaves = [visit for visit in self._visits if visit not in parents]
        small = sum(leaf in self._refusals for leaf in leaves)
        room = WIDTH - 2 * _MARGIN
        narrow = max(9, min(22, (room - _NODE_ROOM * (len(leaves) - small)) / max(small, 1)))
        x: dict[Visit, float] = {}
        edge = 0.0
        for leaf in leaves:
            width = narrow if leaf in self._refusals else _NODE_ROOM
            x[leaf], edge = edge + width / 2, edge + width
        for visit in reversed(self._visits):
            if visit not in x:
                below = [x[child] for child in visit.children if child in x]
                x[visit] = (below[0] + below[-1]) / 2
        self._extent = edge + 2 * _MARGIN
        return {visit: at + _MARGIN + max(0, room - edge) / 2 for visit, at in x.items()}

    def scene(self, step: Step) -> Scene:
        """The calls made so far. Calls in progress stay in view, however wide the tree is."""
        made = [visit for visit in self._visits if visit.started <= step.time]
        focus = step.visit or (made[-1] if made else None)
        chain = [visit for visit in focus.chain if visit in self._x] if focus else []
        # The view moves half a page at a time, so that the tree mostly stands still.
        newest, page = self._x[made[-1]] if made else 0, WIDTH / 2
        newest = next((self._x[v] for v in reversed(made) if not v.children), newest)
        left = max(0, min(((newest + _MARGIN) // page - 1) * page, self._extent - WIDTH))
        top = max(0, 2 * _TOP + len(chain) * self._level - self.height)

        spots: dict[Visit | None, Point] = {None: (WIDTH / 2, _TOP - top)}
        for visit in made:
            x = self._x[visit] - left
            if visit in chain:
                x = max(_MARGIN, min(x, WIDTH - _MARGIN))
            # A small letter hangs below the end of its branch.
            lift = 7 if visit in self._refusals else 0
            spots[visit] = x, _TOP + len(visit.chain) * self._level - top - lift
        shown = [visit for visit in made if 0 < spots[visit][0] < WIDTH]

        scene = Scene(WIDTH, self.height)
        if ends := [spots[end] for visit in shown for end in (visit.parent, visit)]:
            branches = Path(ends, [Path.MOVETO, Path.LINETO] * len(shown))
            scene.shapes.append(Shape(branches, edge=RULE))
        if step.visit:
            for above, below in pairwise([None, *chain]):
                scene.line([spots[above], spots[below]], ACTIVE.colour, 2)
        for visit in shown:
            if visit.outcome == "yes" and _is_over(visit, step):
                scene.line([spots[visit.parent], spots[visit]], RIGHT.colour, 3.5)
        scene.box(spots[None], (62, 22), INK, radius=11)
        scene.text(spots[None], "isWord", 12, WHITE, "code")
        for visit in shown:
            self._node(scene, visit, spots[visit], step)
        if left and not top:
            scene.text((8, 14), "← earlier calls", 11, MUTED, align="left")
        return scene

    def _node(self, scene: Scene, visit: Visit, at: Point, step: Step) -> None:
        review, over, (x, y) = self._review, _is_over(visit, step), at
        letter = review.letter(visit.square) or "·"
        if visit.outcome == "yes" and review.is_extra(visit) and not visit.children:
            letter = "✓"
        if visit in self._refusals:
            if visit is step.visit:
                scene.box((x, y + 7), (16, 18), PAPER, INK, radius=5, weight=1.5)
            scene.text((x, y + 7), letter, 11, INK if visit is step.visit else MUTED, "code")
            return
        tone = ACTIVE if not over else RIGHT if visit.outcome == "yes" else SPENT
        size, solid = (self._radius * 2, self._radius * 2), tone is not SPENT
        fill, edge = (
            tone.colour if solid else tone.tint,
            INK if visit is step.visit else tone.colour,
        )
        scene.box(at, size, fill, edge, radius=99, weight=1.5, dashes=tone.dashes)
        scene.text(at, letter, self._radius * 1.2, WHITE if solid else INK, "letter")
        fault = review.on_entry.get(visit) or (over and review.on_return.get(visit))
        corner = x + self._radius, y - self._radius * 0.8
        if fault and fault.kind != "untried":
            scene.badge(corner, WRONG, 6)
        elif tone is RIGHT and letter != "✓":
            scene.badge(corner, RIGHT, 6)


def _is_over(visit: Visit, step: Step) -> bool:
    broke_off = step.kind == "end" and step.visit is not None and visit in step.visit.chain
    return visit.ended is not None and visit.ended <= step.time and not broke_off
