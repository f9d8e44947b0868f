"""Part D: judges the places of a list of words, across and down."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..bench import Call
from ..causes import CHANGES_ARGUMENT, LEFTOVERS, NO_RESULT
from ..model import REPEATED, Cause, Habit, Skill, Symptom, Trial, symptom
from .matches import Matches, atoms, extra, missed, only_extra, only_missed, stands_at

UNSWAPPED = Cause(
    "down-not-swapped",
    "vertical matches have row and column swapped",
    "Your vertical matches have row and column swapped. A position in the list of columns says "
    "which column first, and then how far down.",
)
ACROSS_SWAPPED = Cause(
    "across-swapped",
    "horizontal matches have row and column swapped",
    "Your horizontal matches have row and column swapped. Only the positions that come from the "
    "columns need to be turned round.",
)
ALL_SWAPPED = Cause(
    "row-col-swapped",
    "row and column swapped",
    "Every match has row and column swapped. The tuple is (word, row, col).",
)
DOUBLED = Cause(
    "searched-twice",
    "every match reported twice",
    "Every match is there twice. findHorizontal already looks both ways, so the reversed word "
    "needs no search of its own.",
)
ROWS_TWICE = Cause(
    "rows-searched-twice",
    "the columns are not searched",
    "Words that run down are missed, and words that run across come twice. Your second search "
    "seems to look at the rows again, and not at the columns.",
)
NO_WORD = Cause(
    "word-left-out",
    "word missing from the tuple",
    "The positions are right, but each tuple also starts with its word: (word, row, col).",
)
NO_ACROSS = Cause(
    "no-across",
    "horizontal matches missed",
    "Words that run across are missed. Search the rows as well as the columns, and see that the "
    "second result does not replace the first.",
)
NO_DOWN = Cause(
    "no-down",
    "vertical matches missed",
    "Words that run down are missed. They run across in the grid's columns: check that you "
    "search those, and that the matches reach the list that you return.",
)
NO_BACKWARDS = Cause(
    "no-backwards",
    "reversed words missed",
    "Words that read {} are missed. findHorizontal finds both directions: keep all its matches.",
)
ONE_WORD = Cause(
    "one-word-only",
    "only one word counts",
    "Only the {} of the list is reported. Look at what is indented inside the loop over the "
    "words: a return there ends the search, and a new list there forgets the words before.",
)
EITHER_OR = Cause(
    "across-or-down",
    "across or down, but not both",
    "When a word stands both across and down, one of the two is lost. Do both searches for every "
    "word, whatever the first one found.",
)
ONE_MATCH = Cause(
    "one-match-only",
    "only one match per search",
    "A word can stand in several places, and you keep only one. findHorizontal returns a list: "
    "every item of it needs its own tuple.",
)
MERGED = Cause(
    "equal-entries-merged",
    "equal entries merged",
    "An entry that should be there twice is there once. Nothing is merged: not across and down "
    "from one square, nor a word that is listed twice. Sets and dictionaries merge by themselves.",
)
SHRINKING_LIST = replace(
    CHANGES_ARGUMENT,
    hint=f"{CHANGES_ARGUMENT.hint} A loop also skips items when its list shrinks under it.",
)
STOPS_AT_ABSENT = Cause(
    "stops-at-absent",
    "stops at an absent word",
    "Once a word is not in the grid, other words are lost too. An absent word just adds nothing, "
    "and the search goes on.",
)


def _runs(trial: Trial, match: Any, direction: str) -> bool:
    return stands_at(trial.args[0], match[0], match[1], match[2], direction)


def _turned(matches: list[Any]) -> list[Any]:
    return [(word, col, row) for word, row, col in matches]


def _split(rows: list[str], expected: list[Any]) -> tuple[list[Any], ...]:
    """The distinct matches across, and those down."""
    distinct = list(dict.fromkeys(expected))
    return tuple([m for m in distinct if stands_at(rows, *m, way)] for way in ("across", "down"))


def _is_swapped(trial: Trial, direction: str) -> bool:
    if trial.answer is None:
        return False
    wanted: list[Any] = []
    for way, matches in zip(("across", "down"), _split(trial.args[0], trial.expected), strict=True):
        listed = [match for match in matches for _ in range(trial.args[1].count(match[0]))]
        wanted += _turned(listed) if way == direction else listed
    return sorted(trial.answer) == sorted(wanted)


def _halved(trial: Trial) -> list[Any]:
    counts = Counter(trial.answer)
    is_doubled = counts == Counter(trial.expected * 2)
    return list(trial.expected if is_doubled else trial.answer)


def _without_second_search(trial: Trial) -> list[Any]:
    across = _split(trial.args[0], trial.expected)[0]
    listed = [match for word in trial.args[1] for match in across if match[0] == word]
    is_twice = sorted(trial.answer) in (sorted(listed * 2), sorted(listed + _turned(listed)))
    return listed if is_twice else list(trial.answer)


def _names_absent_word(trial: Trial) -> bool:
    absent = set(trial.args[1]) - {match[0] for match in trial.expected}
    found = list(atoms(trial.outcome.value)) if not trial.outcome.problem else []
    return any(isinstance(atom, str) and atom in absent for atom in found)


def _is_carried_over(trial: Trial) -> bool:
    places = {match[1:] for match in trial.expected}
    several = len(trial.args[1]) > 1
    return several and only_extra(trial) and all(match[1:] in places for match in extra(trial))


class FindWords(Matches):
    name = "findWords"
    title = "Part D"
    concepts = ("across", "down", "everyMatch", "duplicates", "absent", "order", "format", REPEATED)
    helpers = ("getColumns", "findHorizontal")
    confusing = frozenset(["one letter", "shared corner", "listed twice", "reversed"])
    shape = (str, int, int)
    not_tuples = Cause(
        "not-tuples",
        "not a list of (word, row, col) tuples",
        "The matches are right, but the result has to be one flat list, and each match in it one "
        "tuple of three items: the word, the row and the column.",
    )
    general = Cause(
        "wrong-matches",
        "wrong matches",
        "The result should have a (word, row, col) for each place where a word stands, across or "
        "down. Print what findHorizontal gives you here, and compare it with what you return.",
        specific=False,
    )
    skills = (
        Skill("across", "across", NO_ACROSS, missed),
        Skill("down", "down", NO_DOWN, lambda t: t.answer is not None and only_missed(t)),
        Skill(
            "across off the diagonal", "across", ACROSS_SWAPPED, lambda t: _is_swapped(t, "across")
        ),
        Skill("down off the diagonal", "down", UNSWAPPED, lambda t: _is_swapped(t, "down")),
        Skill("leftwards", "across", NO_BACKWARDS, only_missed),
        Skill("upwards", "down", NO_BACKWARDS, only_missed),
        Skill("first word", "everyMatch", ONE_WORD, only_missed),
        Skill("last word", "everyMatch", ONE_WORD, only_missed),
        Skill("several across", "everyMatch", ONE_MATCH, only_missed),
        Skill("several down", "everyMatch", ONE_MATCH, only_missed),
        Skill("both ways", "everyMatch", EITHER_OR, only_missed),
        Skill("shared corner", "duplicates", MERGED, only_missed),
        Skill("listed twice", "duplicates", MERGED, only_missed),
        Skill("absent word", "absent", STOPS_AT_ABSENT, only_missed),
        Skill("after an absent word", "absent", STOPS_AT_ABSENT, only_missed),
    )
    habits = (
        Habit(ALL_SWAPPED, ("down",), lambda t: _turned(t.answer)),
        Habit(DOUBLED, ("duplicates",), _halved),
        Habit(ROWS_TWICE, ("down",), _without_second_search),
        LEFTOVERS,
    )
    symptoms = (
        *NO_RESULT,
        symptom(
            "never-matches",
            "never finds anything",
            "The list is always empty. Check that you use what findHorizontal returns, and that "
            "each match is added to the list that you return.",
            lambda t: t.answer == [],
            always=True,
        ),
        Symptom(SHRINKING_LIST, lambda t: t.outcome.changed and only_missed(t)),
        Symptom(UNSWAPPED, lambda t: _is_swapped(t, "down")),
        symptom(
            "carried-over",
            "matches carried over to the next word",
            "One word's matches turn up again when the next word is handled. Whatever holds the "
            "matches of one word has to start afresh for the next.",
            _is_carried_over,
        ),
        symptom(
            "absent-reported",
            "absent word reported",
            "A word that is not in the grid gets an entry. It should add nothing at all.",
            _names_absent_word,
        ),
        symptom(
            "not-triples",
            "not (word, row, col) tuples",
            "The result cannot be read as matches. It is a list with one (word, row, col) tuple "
            "for each match, where row and col are whole numbers.",
            lambda t: t.answer is None and not t.outcome.problem,
        ),
    )

    def skills_of(self, call: Call, expected: Any) -> Iterator[str]:
        rows, words = call.args
        across, down = _split(rows, expected)
        found = [any(match[0] == word for match in expected) for word in words]
        words_across, words_down = ([match[0] for match in each] for each in (across, down))
        ahead = {word for word, row, col in across + down if rows[row][col] == word[0]}
        needs = {
            "across": across,
            "down": down,
            "across off the diagonal": sorted(across) != sorted(_turned(across)),
            "down off the diagonal": sorted(down) != sorted(_turned(down)),
            "leftwards": any(word not in ahead for word in words_across),
            "upwards": any(word not in ahead for word in words_down),
            # Named after the word to which a faulty search is confined.
            "first word": any(found[1:]),
            "last word": any(found[:-1]),
            "several across": len(set(words_across)) < len(across),
            "several down": len(set(words_down)) < len(down),
            "both ways": set(words_across) & set(words_down),
            "one letter": any(len(word) == 1 for word in words),
            "reversed": any(rows[row][col] != word[0] for word, row, col in expected),
            "shared corner": set(across) & set(down),
            "listed twice": any(words.count(match[0]) > 1 for match in expected),
            "absent word": expected and not all(found),
            "after an absent word": not all(found) and any(found[found.index(False) :]),
        }
        return (name for name, needed in needs.items() if needed)

    def read(self, trial: Trial) -> Any:
        answer = super().read(trial)
        if answer is None and _lacks_only_words(trial):
            return list(trial.expected)
        return answer

    def slips(self, trial: Trial) -> dict[str, Cause]:
        slips = super().slips(trial)
        return (
            slips | {"format": NO_WORD} if "format" in slips and _lacks_only_words(trial) else slips
        )

    def blame(self, trial: Trial) -> str:
        if _names_absent_word(trial) and not _is_carried_over(trial):
            return "absent"
        if _is_carried_over(trial) or trial.case.concept in self.aspects:
            return "everyMatch"
        return trial.case.concept

    def order_slip(self, trial: Trial) -> Cause:
        pairs = zip(trial.answer, trial.expected, strict=True)
        yours, wanted = next(pair for pair in pairs if pair[0] != pair[1])
        if [match[0] for match in trial.answer] != [match[0] for match in trial.expected]:
            why = "Finish one word, across and down, before the next, in the order of the list."
        elif _runs(trial, wanted, "across") and not _runs(trial, yours, "across"):
            why = "For each word, the matches across come before the matches down."
        else:
            why = "Matches across go by row, then column; matches down by column, then row."
        hint = f"The matches are right, but not their order. {why} No sorting is needed."
        return Cause("wrong-order", "wrong order", hint)

    def marks(self, trial: Trial, match: Any, status: str) -> Iterator[dict[str, Any]]:
        word, row, col = match
        ways = [way for way in ("across", "down") if _runs(trial, match, way)]
        if word in trial.args[1] and not (status == "right" and match in missed(trial)):
            for way in ways or [None]:  # type: ignore[list-item]
                yield {"word": word, "row": row, "col": col, "direction": way, "status": status}


def _lacks_only_words(trial: Trial) -> bool:
    places = [match[1:] for match in trial.expected]
    return bool(places) and list(atoms(trial.outcome.value)) == list(atoms(places))
