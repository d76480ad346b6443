"""How the wizard's modules depend on each other and on the wording."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import auditui.tui
from auditui.wording import has_template

FOLDER = Path(auditui.tui.__file__).parent
FILES = [file for file in FOLDER.rglob("*.py") if file.name != "__init__.py"]


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_circle_of_imports_and_none_of_the_analysis():
    names = {file: ".".join(file.relative_to(FOLDER.parents[1]).with_suffix("").parts) for file in FILES}
    graph = {names[file]: set(imports_of(file)) for file in FILES}
    imported = list(TopologicalSorter(graph).static_order())
    assert "auditui.tui.app" in imported
    assert [name for name in imported if name.startswith(("auditui.analysis", "auditui.checks"))] == []


def test_every_sentence_that_it_names_exists():
    source = "".join(file.read_text(encoding="utf-8") for file in FILES)
    calls = re.findall(r"""say\(\s*["']([^"']+)["'](?: if .+? else "([^"]+)")?""", source)
    keys = {key for call in calls for key in call if key}
    assert len(keys) > 200
    assert sorted(key for key in keys if not has_template(key)) == []
