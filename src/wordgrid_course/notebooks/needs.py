"""Which top-level statements the answers seem to depend on, going by their names alone."""

from collections.abc import Iterable, Sequence

import wordgrid

from .statements import Statement

_READ_ONLY = {"print", "len", "str", "repr", "range", "enumerate", "sorted", *wordgrid.__all__}
# Their effects do not show in a statement's names.
_UNSEEN_EFFECTS = {"exec", "globals", "setattr", "setrecursionlimit", "*"}


def needed_statements(statements: Sequence[Statement], answers: Iterable[str]) -> set[Statement]:
    answers = set(answers)
    modules = set().union(*(s.names.binds for s in statements if s.is_import))

    def changes(statement: Statement) -> set[str]:
        names = statement.names
        handed = {name for name, callee in names.handed_to if callee not in _READ_ONLY | answers}
        return names.changes | (handed - modules)

    # Calling a helper changes whatever the helper changes.
    effects = {s.defines: changes(s) for s in statements if s.defines not in {"", *answers}}
    touched = {
        s: s.names.binds
        if s.defines
        else s.names.binds.union(changes(s), *(effects.get(name, ()) for name in s.names.calls))
        for s in statements
    }
    wanted, needed = set(answers), set[Statement]()
    more = {s for s in statements if _has_unseen_effects(s) or touched[s] & wanted}
    while more:
        needed |= more
        wanted = wanted.union(*(s.names.reads for s in more))
        more = {s for s in statements if s not in needed and touched[s] & wanted}
    return needed


def _has_unseen_effects(statement: Statement) -> bool:
    names = statement.names
    used = names.calls | names.attributes | names.binds
    return not statement.defines and bool(used & _UNSEEN_EFFECTS)
