"""The form of each shaping edit."""

from collections.abc import Callable
from typing import Any

from terrain.land.edits import landforms, shores
from terrain.land.edits.site import Change, Site
from terrain.recipe.edits.edit import Edit

Form = Callable[[Site, Any], Change]
FORMS: dict[str, Form] = {
    "mountain": landforms.mountain,
    "ridge": landforms.ridge,
    "valley": landforms.valley,
    "crater": landforms.crater,
    "land": shores.land,
    "sea": shores.sea,
    "beach": shores.beach,
    "river": shores.river,
    "lake": shores.lake,
}


def formed(site: Site, edit: Edit) -> Change:
    return FORMS[edit.kind](site, edit)
