"""Draws the steps of a recorded search: the board on the left, and the tree on the right."""

from collections import Counter

from ..pictures.boards import TileBoard
from ..pictures.canvas import Canvas, canvas_over
from ..pictures.scene import Scene
from ..pictures.style import ACTIVE, RIGHT, WRAPPED, WRONG
from ..puzzles.paths import Square, path_fault
from .calls import Path, Recording, Visit
from .faults import Review
from .story import Step, answer_squares, tell
from .tree import WIDTH, Tree


class SearchFilm:
    """The plain board is painted once; each frame paints only what lies on top of it."""

    def __init__(self, recording: Recording, brief: bool = False) -> None:
        self.review = review = Review(recording)
        self.steps = tell(review, brief)
        self._answer = answer_squares(recording.result)[: len(review.word) + 1]
        named = [visit.square for visit in recording.visits if visit.square] + self._answer
        rim = not all(map(review.letter, named))
        longest = max(len(review.rows), len(review.rows[0]))
        self.board = TileBoard(review.rows, rim, pitch=max(30, min(60, 400 // longest)))
        plain = self.board.scene()
        self._tree = Tree(review, max(plain.height, 240), brief)

        self._board_top = max(0, (self._tree.height - plain.height) / 2)
        self._tree_left = plain.width
        self.backdrop = Scene(plain.width + WIDTH, self._tree.height)
        self.backdrop.place(plain, 0, self._board_top)

    def paint(self, step: Step) -> Canvas:
        on_board, tree = Scene(), Scene()
        on_board.place(self._board_scene(step), 0, self._board_top)
        tree.place(self._tree.scene(step), self._tree_left, 0)
        canvas = canvas_over(self.backdrop)
        canvas.paint(on_board.shapes)
        canvas.paint(tree.shapes, right_of=self._tree_left)
        return canvas

    def _board_scene(self, step: Step) -> Scene:
        board, scene, visit = self.board, Scene(), step.visit
        if step.kind == "end" and self._answer:
            fault = path_fault(self.review.rows, self.review.word, self._answer)
            legal = self._answer[: fault.step] if fault else self._answer
            board.path(scene, legal, ACTIVE if fault else RIGHT)
            if fault and fault.step < len(self._answer):
                board.attempt(scene, legal, self._answer[fault.step], WRONG)
        elif visit and visit.square:
            self._draw_call(scene, step, visit, visit.square)
        return scene

    def _draw_call(self, scene: Scene, step: Step, visit: Visit, square: Square) -> None:
        board, before, fault = self.board, visit.route[:-1], step.fault
        for tried in self._turned_down(step, visit):
            board.fade(scene, tried)
        if visit.outcome == "yes" and step.kind != "enter" and not fault:
            board.path(scene, self._winning_route(visit), RIGHT)
            if not self.review.is_extra(visit):
                board.ring(scene, square, RIGHT)
        elif step.kind == "enter" and not fault:
            board.path(scene, visit.route)
            board.ring(scene, square, ACTIVE)
        elif fault and fault.kind == "untried":
            board.path(scene, visit.route)
            board.ring(scene, fault.square, step.tone)
        elif step.kind == "return":
            board.path(scene, before)
            board.attempt(scene, [], square, step.tone)
            if before:
                board.step(scene, square, before[-1], step.tone)
        else:
            board.path(scene, before)
            board.attempt(scene, before, square, step.tone)
        if fault and fault.kind == "off board" and (really := board.wrapped_round(square)):
            board.ring(scene, really, WRAPPED)
        for stale in self.left_behind(step):
            board.ring(scene, stale, WRONG)

    def _turned_down(self, step: Step, visit: Visit) -> set[Square]:
        """The squares already tried from the end of the path."""
        caller = visit.parent if step.kind == "try" else visit
        calls = (
            caller.children if caller else [v for v in self.review.recording.visits if not v.parent]
        )
        return {
            call.square
            for call in calls
            if call.square and self.board.holds(call.square)
            if call.outcome == "no" and (call.ended or 0) < step.time
        }

    def _winning_route(self, visit: Visit) -> tuple[Square, ...]:
        while winners := [child for child in visit.children if child.outcome == "yes"]:
            visit = winners[0]
        return visit.route[: len(self.review.word)]

    def left_behind(self, step: Step) -> set[Square]:
        """Squares that are in pathSoFar only because a pop is missing."""
        unpopped = {
            fault.square
            for visit, fault in self.review.on_return.items()
            if fault.kind == "no pop" and (visit.ended or 0) <= step.time
        }
        if not (unpopped and step.visit):
            return set()
        route = step.visit.route if step.kind == "enter" else step.visit.route[:-1]
        return unpopped & set(Counter(path_at(step) or ()) - Counter(route))


def path_at(step: Step) -> Path:
    """What pathSoFar held: when the call made its first own call, or else when it ended."""
    visit = step.visit
    if visit is None:
        return None
    if step.kind == "enter":
        path, first = visit.children[0].path_before, visit.children[0].square
        # Where the caller pushes, the first neighbour is on the path already.
        ahead = path and len(path) > len(visit.chain) and path[-1] == first
        return visit.path_before if ahead else path
    return visit.path_after if visit.ended else visit.path_before
