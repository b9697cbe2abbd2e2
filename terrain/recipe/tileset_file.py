"""The user's Tiled tileset with its pictures, and the table from our terrains to its own."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from terrain.errors import TerrainError, quoted
from terrain.options.kinds import Choice, File, InputFile, Kind, Line

LARGEST_FILE = 32 * 2**20
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp")
# Each of our terrains, and those that may stand in for it, best first.
STAND_INS = {
    "deep-water": "water",
    "water": "deep-water",
    "sand": "desert grass",
    "marsh": "grass",
    "desert": "sand steppe grass",
    "steppe": "savanna grass",
    "savanna": "steppe grass",
    "grass": "steppe savanna hills forest sand desert",
    "tundra": "steppe grass",
    "hills": "grass",
    "forest": "taiga jungle grass",
    "taiga": "forest jungle grass",
    "jungle": "forest taiga grass",
    "rock": "hills grass",
    "snow": "rock tundra grass",
}


class TilesetFile(File):
    """A .tsx, or a .tmx that holds a tileset. It becomes a .tsx whose pictures lie beside it, so
    that a copy of them all opens anywhere."""

    def __init__(self) -> None:
        super().__init__(".tsx", ".tmx", ".xml", largest=LARGEST_FILE)

    def parse(self, value: object) -> InputFile:
        if isinstance(value, InputFile):
            return value
        from xml.etree import ElementTree

        from terrain.formats.atomic import safe_name

        file = super().parse(value)
        try:
            root = ElementTree.fromstring(file.data)
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise TerrainError(f"{file.name} is not a Tiled tileset: {error}.") from None
        for tileset in root.iter("tileset"):
            if (
                tileset.find("wangsets/wangset") is not None
                or tileset.find("terraintypes") is not None
            ):
                break
        else:
            raise TerrainError(
                f"{file.name} has no terrain set; in Tiled, give its tileset a corner set."
            )
        tileset.attrib.pop("firstgid", None)
        tileset.tail = None
        pictures: dict[str, InputFile] = {}
        for image in tileset.iter("image"):
            source = PurePosixPath(image.get("source", "").replace("\\", "/"))
            if source.suffix.lower() not in PICTURES:
                raise TerrainError(f"{file.name} names {quoted(str(source))}, which is no picture.")
            picture = self._read(file.path.parent / source)
            name = f"{safe_name(source.stem)}{source.suffix}".lower()
            while name in pictures and pictures[name].data != picture.data:
                name = f"x{name}"
            pictures[name] = InputFile(name, picture.data, picture.path)
            image.set("source", name)
        if not pictures:
            raise TerrainError(f"{file.name} names no picture.")
        data = ElementTree.tostring(tileset, "UTF-8", xml_declaration=True)
        name = f"{safe_name(Path(file.name).stem).lower()}.tsx"
        return InputFile(name, data, file.path, tuple(pictures.values()))


class TerrainTable(Kind[tuple[tuple[str, str], ...]]):
    metavar = "OURS=THEIRS,..."
    allowed = "pairs such as water=Sea,grass=Meadow"

    def parse(self, value: object) -> tuple[tuple[str, str], ...]:
        if isinstance(value, str) and all("=" in pair for pair in value.split(",")):
            pairs = [pair.split("=", 1) for pair in value.split(",")]
        elif isinstance(value, Mapping) and value:
            pairs = [list(pair) for pair in value.items()]
        else:
            raise self.refuse(value)
        table = [(Choice(*STAND_INS).parse(a), Line(200).parse(b).strip()) for a, b in pairs]
        if len(dict(table)) < len(table):
            raise TerrainError(f"{quoted(value)} names one of our terrains twice.")
        return tuple(table)

    def dump(self, value: tuple[tuple[str, str], ...]) -> str | dict[str, str]:
        """As a flag spells it, unless a name holds a comma."""
        if any("," in theirs for _, theirs in value):
            return dict(value)
        return ",".join(map("=".join, value))
