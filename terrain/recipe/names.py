"""The value of `--names`: one of our styles, or the user's own list."""

from functools import lru_cache

from terrain.errors import TerrainError, quoted, suggest
from terrain.options.kinds import Choice, File, InputFile, NameOrFile

STYLES = ("english", "norse", "latin", "japanese", "island", "elvish")
DEFAULT_STYLE = STYLES[0]
NAMED_KINDS = ("town", "peak", "river", "lake", "sea", "range")
LONGEST_NAME = 80


class Names(NameOrFile):
    def __init__(self) -> None:
        super().__init__(Choice(*STYLES), File(".txt"))

    def parse(self, value: object) -> str | InputFile:
        names = super().parse(value)
        if isinstance(names, InputFile):
            read_names(names)
        return names


@lru_cache(maxsize=4)
def read_names(file: InputFile) -> dict[str, tuple[str, ...]]:
    """By kind, and "" for those that any kind may take. A line is `name`, or `kind: name`."""
    kinds: dict[str, str] = {}
    for number, line in enumerate(file.text().splitlines(), 1):
        place, line = f"{file.name}, line {number}", " ".join(line.split())
        if not line or line.startswith("#"):
            continue
        kind, colon, name = (each.strip() for each in line.rpartition(":"))
        if colon and kind.lower() not in NAMED_KINDS:
            raise TerrainError(f"{place}: {quoted(kind)} is no kind. {suggest(kind, NAMED_KINDS)}")
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or {",", ";"} & set(name):
            raise TerrainError(
                f"{place}: {quoted(name)} is not a name; give one on each line, of at most "
                f"{LONGEST_NAME} characters and with no comma or semicolon."
            )
        kinds.setdefault(name, kind.lower())
    if not kinds:
        raise TerrainError(f"{file.name} holds no names; give one on each line.")
    return {
        kind: tuple(name for name in kinds if kinds[name] == kind)
        for kind in dict.fromkeys(kinds.values())
    }
