import ast
import json
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import yaml
from helpers import REPOSITORY_ROOT, create_file
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from emendo.documents.document import WORD_EXTENSION
from emendo.documents.syntaxes.registry import SYNTAX_BY_EXTENSION

PROJECT = tomllib.loads((REPOSITORY_ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
(HOOK,) = yaml.safe_load((REPOSITORY_ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))


def find_imported_packages(directory):
    modules = set()
    for path in directory.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Import(names=aliases):
                    modules.update(alias.name for alias in aliases)
                case ast.ImportFrom(module=module, level=0):
                    modules.add(module)
    return {module.partition(".")[0] for module in modules}


def list_reported_paths(result):
    return {suggestion["path"] for suggestion in json.loads(result.stdout)}


def test_each_direct_import_is_a_declared_dependency():
    extras = [names for extra, names in PROJECT["optional-dependencies"].items() if extra != "dev"]
    declared = {
        canonicalize_name(Requirement(requirement).name)
        for requirements in (PROJECT["dependencies"], *extras)
        for requirement in requirements
    }
    provided = {
        package
        for package, distributions in packages_distributions().items()
        if declared & set(map(canonicalize_name, distributions))
    }
    assert find_imported_packages(REPOSITORY_ROOT / "src") - sys.stdlib_module_names - provided == {
        "emendo"
    }


def test_the_package_the_hook_and_the_readme_name_one_python_version():
    version = (REPOSITORY_ROOT / ".python-version").read_text().strip()
    assert PROJECT["requires-python"] == f">={version}"
    assert HOOK["language_version"] == f"python{version}"
    assert f"\npython{version} -m venv " in (REPOSITORY_ROOT / "README.md").read_text(
        encoding="utf-8"
    )


def test_the_hook_selects_each_known_extension():
    extensions = [*SYNTAX_BY_EXTENSION, WORD_EXTENSION, ".odt"]
    assert [name for name in extensions if re.search(HOOK["files"], f"a{name}")] == extensions


def test_the_hook_checks_the_same_files_as_a_directory_walk(run_emendo):
    documents = {
        "essay.txt",
        "docs/NOTES.MD",
        "docs/requirements.md",
        "v1.2/paper.ltx",
        "docs/index.rst",
        "library/api.py",
    }
    skipped = {
        *("requirements-dev.txt", "src/CMakeLists.txt", "robots.txt", "LICENSE.md", "main.py"),
        "figure.pdf",
        *(".draft.md", ".github/guide.md", "docs/~$essay.docx", "lists/emendo-words.txt"),
    }
    for name in documents | skipped:
        create_file(name, "# " * name.endswith(".py") + "We recieved it.\n")
    create_file("emendo.toml", 'syntaxes = { "library/*.py" = "python" }')
    selected = [
        name
        for name in sorted(documents | skipped)
        if re.search(HOOK["files"], name) and not re.search(HOOK["exclude"], name)
    ]
    for arguments in (["check", "."], [*HOOK["entry"].split()[1:], *selected]):
        result = run_emendo(*arguments, "--format", "json")
        assert (result.exit_code, list_reported_paths(result)) == (1, documents)
