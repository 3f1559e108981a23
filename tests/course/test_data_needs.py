"""A chapter's cells that are passed over leave none of the others without a name."""

import ast
import symtable

import pytest

from hogface.course.book.chapters import chapters_of, code_cells, read_notebook, shipped_workbook


def needs_of(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    needs = (call for call in calls if ast.unparse(call.func) == "course.needs")
    return {ast.unparse(argument) for call in needs for argument in call.args}


def globals_read(table):
    names = {
        one.get_name() for one in table.get_symbols() if one.is_referenced() and one.is_global()
    }
    return names.union(*map(globals_read, table.get_children()))


def undeclared(sources):
    """The names that a cell reads, and that only cells with further needs have set."""
    setters = {}
    for source in sources:
        table, needs = symtable.symtable(source, "cell", "exec"), needs_of(source)
        for name in (one.get_name() for one in table.get_symbols() if one.is_local()):
            setters.setdefault(name, []).append(needs)
        read = globals_read(table) & setters.keys()
        yield from (name for name in read if not any(one <= needs for one in setters[name]))


def test_a_missing_need_is_found():
    cells = ["course.needs('lfw'); a = b = 1", "course.needs('lfw'); a", "def f(a): return a + b"]
    assert list(undeclared(cells)) == ["b"]


@pytest.mark.parametrize("path", chapters_of(shipped_workbook()), ids=lambda path: path.stem)
def test_cell_declares_the_needs_of_the_cells_that_it_builds_on(path):
    assert list(undeclared(cell.source for cell in code_cells(read_notebook(path)))) == []
