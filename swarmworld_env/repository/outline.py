"""The symbols and imports of one source file, read with tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from swarmworld_env.extras import needs

with needs("repository"):
    import tree_sitter_javascript
    import tree_sitter_python
    import tree_sitter_typescript
    from tree_sitter import Language, Node, Parser

_GRAMMARS = {
    **dict.fromkeys(("py", "pyi"), tree_sitter_python.language),
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), tree_sitter_javascript.language),
    **dict.fromkeys(("ts", "mts", "cts"), tree_sitter_typescript.language_typescript),
    "tsx": tree_sitter_typescript.language_tsx,
}
_CLASSES = {"class_definition", "class_declaration", "abstract_class_declaration", "internal_module"}
_DEFINITIONS = _CLASSES | {
    *("function_definition", "function_declaration", "generator_function_declaration", "method_definition"),
    *("interface_declaration", "type_alias_declaration", "enum_declaration", "variable_declarator"),
}
_WRAPPERS = {
    *("decorated_definition", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause"),
    *("block", "export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"),
}
_SUITES, _CASES = ("describe", "suite"), ("test", "it")
# Visiting only these words is several times faster than a query over the whole syntax tree.
_PYTHON_KEYWORD = re.compile(rb"import")
_SCRIPT_KEYWORD = re.compile(rb"import|require|from")
_MAX_DEPTH = 16
_MAX_NAME = 120


class Symbol(NamedTuple):
    name: str
    """With the classes or suites around it, as `Stack.push`."""
    line: int
    is_case: bool
    """It would be a test, if the file is one of tests."""


class Outline(NamedTuple):
    symbols: tuple[Symbol, ...] = ()
    imports: tuple[str, ...] = ()
    """As written: `..a.b` in Python, `../a/b` in scripts."""


def is_python(path: str) -> bool:
    return path.endswith((".py", ".pyi"))


@cache
def _language(suffix: str) -> Language:
    return Language(_GRAMMARS[suffix]())


def outline(path: str, data: bytes) -> Outline:
    """Empty for other languages. Of a file with syntax errors, it gives what can still be read."""
    suffix = path.rpartition(".")[2]
    if suffix not in _GRAMMARS:
        return Outline()
    root = Parser(_language(suffix)).parse(data).root_node
    python = is_python(path)
    keywords, read = (_PYTHON_KEYWORD, _python_imports) if python else (_SCRIPT_KEYWORD, _script_imports)
    words = (root.descendant_for_byte_range(*found.span()) for found in keywords.finditer(data))
    imports = (name for word in words if word and word.parent for name in read(word, word.parent))
    return Outline(tuple(_symbols(root, "", python, 0)), tuple(dict.fromkeys(imports)))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _symbols(parent: Node, prefix: str, python: bool, depth: int) -> Iterator[Symbol]:
    for node in parent.named_children if depth < _MAX_DEPTH else ():
        kind, name, body, is_case = node.type, "", None, False
        if kind in _WRAPPERS:
            yield from _symbols(node, prefix, python, depth + 1)
        elif kind in _DEFINITIONS:
            named = node.child_by_field_name("name")
            name = _text(named) if named and named.type.endswith("identifier") else ""
            body = node.child_by_field_name("body") if kind in _CLASSES else None
            is_case = python and kind not in _CLASSES and name.startswith("test")
        elif kind == "expression_statement" and not python and node.named_children:
            inner = node.named_children[0]
            if inner.type in _CLASSES:
                yield from _symbols(node, prefix, python, depth + 1)
            name, body, is_case = _test_call(inner)
        if name:
            name = prefix + name[:_MAX_NAME]
            yield Symbol(name, node.start_point[0] + 1, is_case)
            if body:
                yield from _symbols(body, name + ".", python, depth + 1)


def _test_call(call: Node) -> tuple[str, Node | None, bool]:
    """The title of `describe("…", …)` or `it("…", …)`, a suite's body, and whether it is a case."""
    arguments = call.child_by_field_name("arguments")
    called = _text(call.child_by_field_name("function")).partition(".")[0]
    if not arguments or called not in _SUITES + _CASES or arguments.named_child_count < 2:
        return "", None, False
    title, *_, callback = arguments.named_children
    body = callback.child_by_field_name("body") if called in _SUITES else None
    return _text(title).strip("\"'`"), body, called in _CASES


def _python_imports(word: Node, statement: Node) -> Iterator[str]:
    if word.type != "import":
        return
    module = _text(statement.child_by_field_name("module_name"))
    prefix = module + "." if module.strip(".") else module
    names = statement.children_by_field_name("name")
    for name in names:
        yield prefix + _text(name.child_by_field_name("name") or name)
    if module and not names:
        yield module


def _script_imports(word: Node, statement: Node) -> Iterator[str]:
    if statement.type == "import" and statement.parent:  # the callee of import("…")
        statement = statement.parent
    source = statement.child_by_field_name("source")
    if statement.type == "call_expression" and _text(word) in ("require", "import"):
        arguments = statement.child_by_field_name("arguments")
        source = arguments.named_children[0] if arguments and arguments.named_children else None
    if source and source.type == "string":
        yield _text(source)[1:-1]
