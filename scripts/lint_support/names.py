"""Types that share a full name. The linker would keep one's inline functions for both, without a word."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

OPENING = re.compile(r"namespace ([\w:]* ?)\{")
DEFINITION = re.compile(r"(?:struct|class|enum class) (?:alignas\(\w+\) )?(\w+)(?: final)?(?: : [^;]*|(?: : .*)? \{.*)")


def types_in(file: Path) -> Iterator[str]:
    """Those outside any anonymous namespace, in code that clang-format has laid out."""
    scopes: list[str] = []
    for line in file.read_text().splitlines():
        if opening := OPENING.fullmatch(line):
            scopes.append(opening[1].strip())
        elif line.startswith("}  // namespace"):
            scopes.pop()
        elif (definition := DEFINITION.fullmatch(line)) and all(scopes):
            yield "::".join([*scopes, definition[1]])


def clashes(root: Path, files: list[Path]) -> list[str]:
    places: dict[str, set[str]] = defaultdict(set)
    for file in files:
        for name in types_in(file):
            places[name].add(str(file.relative_to(root)).replace(".nocuda.", ".cuda."))
    return [f"{name} is defined in {' and '.join(sorted(paths))}" for name, paths in places.items() if len(paths) > 1]
