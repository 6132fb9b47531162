"""Which earlier blocks of a page a block needs, judged by the names that it reads."""

import ast
import builtins
import dis
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

DEFINITIONS = ast.FunctionDef, ast.ClassDef
ACCESSES = "LOAD_NAME", "LOAD_GLOBAL", "STORE_NAME", "STORE_GLOBAL"
# A page sets its figures' style once, and no name shows that later figures need it.
PLOTS, STYLE = "from entroplane.teaching import plots", "plots.use_style()"


@dataclass(eq=False)
class Block:
    source: str
    folded: bool = False
    skippable: bool = False
    in_exercise: bool = False
    number: int = -1  # Among the blocks of its page.
    needs: dict[str, "Block | Import"] = field(default_factory=dict)
    imports: set[str] = field(default_factory=set)  # Its own import lines.
    unknown: set[str] = field(default_factory=set)  # Names that nothing binds.


@dataclass
class Import:
    line: str
    folded: bool


class Page:
    """The blocks of one page so far, and where each name last got its value."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.origin: dict[str, Block | Import] = {}
        self.globals_of: dict[str, set[str]] = {}  # For functions and classes.
        self.generators: set[str] = set()  # Drawing from one of these changes it.

    def add(self, source: str, folded: bool = False) -> Block:
        block = Block(source, folded)
        if STYLE in source:
            block.imports.add(STYLE)
        elif "plt." in source and any(STYLE in b.imports for b in self.blocks):
            block.needs = {line: Import(line, folded=False) for line in (PLOTS, STYLE)}
        self.blocks.append(block)
        statements, bound = ast.parse(source).body, set[str]()
        for statement in statements:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                bound |= self.record_import(statement, block)
                continue
            # A folded cell's last line is there to show something.
            shows = folded and statement is statements[-1]
            changed = set(changes(statement, self.origin, calls=not shows))
            bound |= self.record_names(statement, block, bound)
            self.origin |= dict.fromkeys(changed, block)
        # A function that is copied must work, even if the block never calls it.
        for name in bound & self.globals_of.keys():
            for used in self.reached(name) & self.origin.keys() - bound:
                self.need(used, block)
        unbound = block.unknown - bound - vars(builtins).keys()
        block.unknown = {name for name in unbound if not name.startswith("__")}
        return block

    def record_import(self, node: ast.Import | ast.ImportFrom, block: Block) -> set:
        start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
        lines = {
            alias.asname
            or alias.name.split(".")[0]: f"{start}import {ast.unparse(alias)}"
            for alias in node.names
        }
        for name, line in lines.items():
            block.imports.add(line)
            if self.origin.get(name) != Import(line, folded=False):
                self.origin[name] = Import(line, block.folded)
        return set(lines)

    def record_names(self, statement: ast.stmt, block: Block, bound: set) -> set:
        code = compile(ast.Module([statement], []), "cell", "exec", optimize=0)
        defines, stored = isinstance(statement, DEFINITIONS), set()
        for action, name in accesses(code, nested=not defines):
            if action == "STORE":
                stored.add(name)
                self.origin[name] = block
                self.globals_of.pop(name, None)
                self.generators.discard(name)
                continue
            for used in self.reached(name) - bound - stored:
                self.need(used, block)
                if used in self.generators:
                    self.origin[used] = block
        if isinstance(statement, DEFINITIONS):
            read = {name for action, name in accesses(code) if action == "LOAD"}
            self.globals_of[statement.name] = read
        match statement:
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Attribute(_, "default_rng"))
            ):
                self.generators.add(name)
        return stored

    def need(self, name: str, block: Block) -> None:
        if name not in self.origin:
            block.unknown.add(name)
        elif self.origin[name] is not block:
            block.needs.setdefault(name, self.origin[name])

    def reached(self, name: str) -> set[str]:
        """A name, and the globals that calling it may read."""
        found, waiting = set(), {name}
        while waiting:
            found |= waiting
            waiting = {n for w in waiting for n in self.globals_of.get(w, ())} - found
        return found

    def before(self, block: Block) -> list[Block | Import]:
        """What must run before a block, in order."""
        wanted = {block}
        for other in reversed(self.blocks):
            if other in wanted:
                wanted |= {b for b in other.needs.values() if isinstance(b, Block)}
        steps: list[Block | Import] = []
        imported: set[str] = set()
        for other in (b for b in self.blocks if b in wanted):
            lines = {i.line for i in other.needs.values() if isinstance(i, Import)}
            ordered = sorted(lines - imported, key=lambda x: (x[0] != "i", x))
            steps += [*(Import(line, folded=False) for line in ordered), other]
            imported |= lines | other.imports
        return steps[:-1]


def accesses(code: CodeType, nested: bool = True) -> Iterator[tuple[str, str]]:
    """Each LOAD and STORE of a global, in order, with the compiler's own scopes."""
    own = set()  # The names in a class's body.
    for instruction in dis.get_instructions(code):
        action, _, scope = instruction.opname.partition("_")
        name = instruction.argval
        if isinstance(name, CodeType) and nested:
            yield from accesses(name)
        elif scope == "NAME" and action == "STORE" and code.co_name != "<module>":
            own.add(name)
        elif instruction.opname in ACCESSES and name not in own:
            yield action, name


def changes(node: ast.AST, origin: dict, calls: bool) -> Iterator[str]:
    """Names whose values are changed in place: `x[0] = 1`, or a bare `x.sort()`."""
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            yield from root(node)
        case ast.Expr(ast.Call(ast.Attribute(owner))) if calls:
            yield from (n for n in root(owner) if isinstance(origin.get(n), Block))
    for child in ast.iter_child_nodes(node):
        yield from changes(child, origin, calls)


def root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
