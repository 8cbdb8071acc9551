"""The work behind scripts/lint: lint.py BUILD_FOLDER [--all | PATH...]"""

import subprocess
import sys
from pathlib import Path

import layers
import names
import tidy

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("app", "assets", "compute", "examples", "include", "python", "render", "tests")
SUFFIXES = (".c", ".h", ".cpp", ".hpp", ".cu", ".cuh")
RECENT_SECONDS = 24 * 60 * 60


def git(*arguments: str) -> list[str]:
    done = subprocess.run(["git", "-C", ROOT, *arguments], check=True, capture_output=True, text=True)
    return done.stdout.splitlines()


def recently_changed(files: list[Path]) -> list[Path]:
    """What is uncommitted, or was committed within a day of the last commit; with no history, all."""
    try:
        since = int(git("log", "-1", "--format=%ct")[0]) - RECENT_SECONDS
        paths = git("log", f"--since=@{since}", "--name-only", "--format=")
        paths += git("diff", "--name-only", "HEAD") + git("ls-files", "--others", "--exclude-standard")
    except subprocess.CalledProcessError:
        return files
    changed = {ROOT / path for path in paths}
    return [file for file in files if file in changed]


def main(build_folder: str, *arguments: str) -> int:
    files = sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob("*") if file.suffix in SUFFIXES)
    problems = layers.violations(ROOT, files) + names.clashes(ROOT, files)
    print("\n".join(problems) or "layers and names: clean", flush=True)
    formatted = subprocess.run(["clang-format", "--dry-run", "--Werror", *files]).returncode == 0
    print("clang-format:", "clean" if formatted else "FAILED", flush=True)

    if not arguments:
        chosen = recently_changed(files)
    elif arguments == ("--all",):
        chosen = files
    else:
        paths = [Path(argument).resolve(strict=True) for argument in arguments]
        chosen = [file for file in files if any(file.is_relative_to(path) for path in paths)]
    tidy_is_clean = tidy.check(ROOT, Path(build_folder), files, chosen)
    return 0 if formatted and tidy_is_clean and not problems else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
