"""The value of any `--palette` option."""

from pathlib import Path

from terrain.options.kinds import Choice, File, NameOrFile

PALETTE_FOLDER = Path(__file__).parent.parent / "palettes"
DEFAULT_PALETTE = "natural"
PALETTE_NAMES = tuple(sorted(path.stem for path in PALETTE_FOLDER.glob("*.toml")))
PALETTE = NameOrFile(Choice(*PALETTE_NAMES), File(".toml", ".gpl", ".hex", ".cpt"))
