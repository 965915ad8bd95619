"""The bodies in `tests/fixtures`: each `topic--case.html` stands beside the `.md` that it must give."""

from pathlib import Path

FOLDER = Path(__file__).parents[1] / "fixtures"
BODIES = {f"{path.parent.name}/{path.stem}": path.read_bytes().decode() for path in sorted(FOLDER.glob("*/*.html"))}


def expected(name):
    return (FOLDER / f"{name}.md").read_bytes().decode().removesuffix("\n")
