"""Prints the imports between a package's files, as Python's own compiler and finder see them."""

import dis
import importlib.util
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType


def imports_in(code: CodeType) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each module as written, with the names that are taken from it."""
    steps = [one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:]):
        if step.opname == "IMPORT_NAME":
            yield "." * level.argval + step.argval, names.argval or ("*",)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from imports_in(constant)


def file_of(module: str, root: Path) -> str | None:
    """Searches as an import would, but runs nothing."""
    folders = [str(root)]
    origin = None
    for part in module.split("."):
        spec = PathFinder.find_spec(part, folders)
        if spec is None:
            return None
        folders, origin = list(spec.submodule_search_locations or []), spec.origin
    return origin


def main(package: Path) -> None:
    for file in package.rglob("*.py"):
        home = ".".join(file.parent.relative_to(package.parent).parts)
        for written, names in imports_in(compile(file.read_bytes(), file, "exec")):
            module = importlib.util.resolve_name(written, home)
            for name in names:
                inner = file_of(f"{module}.{name}", package.parent)
                target = Path(inner or file_of(module, package.parent) or file)
                if target != file and target.suffix == ".py" and package in target.parents:
                    print(file.relative_to(package), target.relative_to(package), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
