"""What the user is told about a file that was read."""

from terrain.land.imported.model import Model
from terrain.recipe import Recipe
from terrain.recipe.elevation_file import HeldFile

NOTED_STRETCH = 0.02  # by which the map's proportions may differ from a model's without a word


def summary(model: Model, recipe: Recipe) -> list[str]:
    """The size, the spacing and the range. A plain picture has none of them to tell."""
    if not (model.in_metres or model.how or model.placement):
        return []
    (rows, columns), values, level = model.values.shape, model.values, recipe.sea_level or 0
    facts = [f"{columns}x{rows} samples", f"{_spacing(recipe.extent, model)} apart"]
    if model.extent is None:
        facts[-1] += " (it states no spacing; --extent sets one)"
    elif abs(model.extent / recipe.extent - 1) > 1e-6:
        facts[-1] += f" by --extent (it states {_spacing(model.extent, model)})"
    if model.in_metres:
        low, high = (round(float(end) + level, 1) + 0 for end in (values.min(), values.max()))
        facts.append(f"{low:g} to {high:g} m high")
    sentence = "; ".join([f"read {model.name}: {', '.join(facts)}", *model.how])
    if level:
        sentence += f". The map's heights count from its water, at {level:g} m"
    return [sentence + "."]


def _spacing(extent: float, model: Model) -> str:
    metres = extent / (max(model.values.shape) - 1)
    return f"{metres:.4g} m" if metres < 1000 else f"{metres:.0f} m"


def doubts(model: Model, recipe: Recipe) -> list[str]:
    """What was guessed or changed, with the flag that decides otherwise."""
    notes, name = list(model.doubts), model.name
    if model.is_unit and recipe.relief is None and not isinstance(recipe.from_, HeldFile):
        notes.append(f"{name} runs from 0 to 1, so it is 1 m high; --relief gives the metres of 1.")
    if recipe.sketch is None and model.has_deep_greys and model.is_sketch(None):
        notes.append(
            f"{name} is so smooth that it was taken for a sketch, and followed loosely; "
            "--no-sketch follows it exactly."
        )
    if model.may_be_greys and (model.placement or model.how) and recipe.read_as == "relative":
        notes.append(
            f"{name} was scaled as a picture is; without --relief, --sea and --read-as, it keeps "
            "its own heights."
        )
    (rows, columns), (width, height) = model.values.shape, recipe.size
    fitting = (width - 1) * (rows - 1) / (columns - 1)
    if model.placement and abs(height - 1 - fitting) > max(1, NOTED_STRETCH * fitting):
        cells = (max(width, height) - 1) / (max(rows, columns) - 1)
        size = "x".join(str(max(1, round((side - 1) * cells)) + 1) for side in (columns, rows))
        notes.append(f"--size {width}x{height} stretches {name}; --size {size} keeps its shape.")
    return notes
