"""Decides which of a notebook's top-level statements a worker runs, and compiles them once.

Statements that only try the answers out, draw or ask are left out: they are often slow, and no
mark depends on them. The rest are *needed* if the answers depend on them, and otherwise optional.
"""

import __future__

import ast
import marshal
import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

from wordgrid.checking.wording import shorten

from ..notebooks.masters import Master
from ..notebooks.statements import CANNOT_PARSE, Broken, Statement, blank_out, read_code
from ..submissions.rebuild import Rebuilt, Slot
from .worker.messages import SILENCED, CompiledStatement

_DRAWING_MODULES = {"matplotlib", "ipywidgets", "IPython", "google"}
_PLENTY_OF_LINES = 300
_READ_ONLY = {"print", "len", "str", "repr", "range", "enumerate", "sorted", "help"}
# Their effects do not show in a statement's names.
_UNSEEN_EFFECTS = {"exec", "globals", "setattr", "setrecursionlimit", "*"}
_MAGICS_WITH_EFFECTS = {"writefile", "file", "run", "env", "set_env", "cd"}


@dataclass(eq=False)
class Line:
    """A statement to run, and the cell that it stands in."""

    slot: Slot
    statement: Statement
    step: CompiledStatement
    is_needed: bool
    printed: str | None = None

    def describe(self) -> str:
        return describe(self.slot, self.statement.node.lineno, self.statement.text)


@dataclass
class Program:
    lines: list[Line] = field(default_factory=list)
    # Each cell's plain Python, by the file name that its code was compiled under.
    files: dict[str, str] = field(default_factory=dict)
    own_sources: list[str] = field(default_factory=list)
    # Names that must still be callable once every statement has run.
    called: set[str] = field(default_factory=set)
    # For a definition that did not take: the cause, the line's number and its text.
    failures: dict[str, tuple[str, int, str]] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def describe(slot: Slot, line_number: int, text: str) -> str:
    return f"Line {line_number} of {slot.place} ({shorten(text, 60)})"


def plan(master: Master, rebuilt: Rebuilt) -> Program:
    program = Program()
    # The given cells go first, so that an answer moved above them still finds its imports.
    given = [slot for slot in rebuilt.slots if _is_given_code(slot, rebuilt)]
    starters = [s for s in rebuilt.slots if s.master in master.solutions and s.kind == "code"]
    slots = [*given, *(s for s in starters if s not in rebuilt.own_code), *rebuilt.own_code]
    found = _statements(slots, given, program)
    statements = [statement for _, statement in found]
    needed, wanted = needed_statements(statements, master.answers)
    demos = {s for slot, s in found if slot in given and slot.master and slot.master.is_demo}
    trials = (_trials(statements, master.answers) | demos) - needed
    read = wanted.union(*(s.names.reads for s in statements if s not in trials))
    program.called = set(master.answers).union(*(s.names.calls for s in needed))
    if any("wordgrid_course" in source for source in program.own_sources):
        program.flags.append("The code mentions wordgrid_course, which only instructors have.")
    files = {slot: _file_name(position) for position, slot in enumerate(slots)}
    future = 0
    for slot, statement in found:
        if statement.names.imports == {"__future__"} and "annotations" in statement.names.binds:
            future = __future__.annotations.compiler_flag
        if statement in trials:
            if "system" in statement.names.attributes and "get_ipython" in statement.names.calls:
                program.repairs.append("Shell commands (lines that start with !) were not run.")
        elif statement in needed or not _is_idle_import(statement, read):
            _add(program, slot, statement, files[slot], future, statement in needed)
    return program


def _is_idle_import(statement: Statement, read: set[str]) -> bool:
    """A library that nothing uses, such as matplotlib, would slow every worker down."""
    names = statement.names
    is_library = statement.is_import and not names.imports <= sys.stdlib_module_names
    return is_library and not read & {*names.binds, "eval", "exec", "globals"}


def _is_given_code(slot: Slot, rebuilt: Rebuilt) -> bool:
    cell = slot.master
    is_given = cell is not None and cell.role in ("given", "open")
    return is_given and slot.kind == "code" and slot not in rebuilt.own_code


def _file_name(position: int) -> str:
    return f"<cell {position + 1}>"


def _statements(
    slots: list[Slot], given: list[Slot], program: Program
) -> list[tuple[Slot, Statement]]:
    """Every statement, apart from those that would undo a real definition."""
    cells = [read_code(slot.source) for slot in slots]
    written = {s.defines for code in cells for s in code.statements if not s.is_stub}
    written |= {broken.defines for code in cells for broken in code.broken}
    bound: set[str] = set()
    defined: set[str] = set()
    found = []
    for position, (slot, code) in enumerate(zip(slots, cells, strict=True)):
        lines = code.source.split("\n")
        for statement in code.statements:
            if statement.is_stub and statement.defines in written | bound:
                blank_out(statement.node, lines)
            elif _overwrites(statement, defined):
                blank_out(statement.node, lines)
                where = describe(slot, statement.node.lineno, statement.text)
                program.repairs.append(f"{where} would overwrite a function, and was left out.")
            else:
                defined.add(statement.defines)
                found.append((slot, statement))
                bound |= statement.names.binds if slot not in given else set()
        for broken in code.broken:
            _note_syntax_error(program, slot, broken)
        program.files[_file_name(position)] = source = "\n".join(lines)
        if slot not in given and source.strip():
            program.own_sources.append(source)
    return found


def _note_syntax_error(program: Program, slot: Slot, broken: Broken) -> None:
    where = describe(slot, broken.line_number, broken.text)
    lost = f"this definition of {broken.defines}" if broken.defines else "it"
    program.repairs.append(f"{where} has a syntax error, so {lost} was left out.")
    cause = f"its cell has a syntax error ({broken.error})"
    program.failures[broken.defines] = cause, broken.line_number, broken.text


def _overwrites(statement: Statement, defined: set[str]) -> bool:
    """As in `search = search(rows)`, `search = []` or `del search`."""
    node, lost = statement.node, statement.names.binds & defined
    if not isinstance(node, ast.Assign):
        return isinstance(node, ast.Delete) and bool(lost)
    is_data = isinstance(node.value, ast.Constant | ast.List | ast.Tuple | ast.Dict)
    return bool(lost if is_data else lost & statement.names.calls) and len(node.targets) == 1


def needed_statements(
    statements: list[Statement], answers: Iterable[str]
) -> tuple[set[Statement], set[str]]:
    """The statements that the answers depend on, and the global names that they pass through."""
    answers = set(answers)
    harmless = _READ_ONLY | SILENCED | answers
    modules = set().union(*(s.names.binds for s in statements if s.is_import))

    def changes(statement: Statement) -> set[str]:
        handed = {name for name, callee in statement.names.handed_to if callee not in harmless}
        return statement.names.changes | (handed - modules - answers)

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
    return needed, wanted


def _has_unseen_effects(statement: Statement) -> bool:
    names = statement.names
    if statement.defines:
        return False
    if "get_ipython" in names.calls:
        texts = {node.value for node in ast.walk(statement.node) if isinstance(node, ast.Constant)}
        return bool(texts & _MAGICS_WITH_EFFECTS)
    return bool((names.calls | names.attributes | names.binds) & _UNSEEN_EFFECTS)


def _trials(statements: list[Statement], answers: Iterable[str]) -> set[Statement]:
    """Statements that use the answers, a picture or a magic, directly or through other names."""
    tainted = {*answers, *SILENCED, "get_ipython"}
    tainted = tainted.union(
        *(s.names.binds for s in statements if s.names.imports & _DRAWING_MODULES)
    )
    users: set[Statement] = set()
    while more := {s for s in statements if s not in users and s.names.reads & tainted}:
        users |= more
        tainted = tainted.union(*(s.names.binds for s in more))
    return users


def _add(
    program: Program, slot: Slot, statement: Statement, file: str, future: int, is_needed: bool
) -> None:
    is_optional = not (is_needed or statement.defines or statement.is_import)
    if is_optional and len(program.lines) > _PLENTY_OF_LINES:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.Module([statement.node], [])
            code = compile(module, file, "exec", future, dont_inherit=True)
    except CANNOT_PARSE as error:
        number = getattr(error, "lineno", None) or statement.node.lineno
        text = "".join(program.files[file].split("\n")[number - 1 : number]).strip()
        message = getattr(error, "msg", "it is too complex")
        _note_syntax_error(program, slot, Broken(number, text, message, statement.defines))
        return
    step = CompiledStatement(marshal.dumps(code), tuple(statement.names.binds), is_optional)
    program.lines.append(Line(slot, statement, step, is_needed))
