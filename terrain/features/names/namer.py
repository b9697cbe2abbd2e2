"""A name is a function of the seed, the kind of thing and a key, so no size or tile changes it."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any

from terrain.options.kinds import InputFile
from terrain.recipe import Recipe
from terrain.recipe.names import DEFAULT_STYLE, NAMED_KINDS, read_names

OWN_SETTING = 2 / 3  # of the towns at a harbour or a ford say so in their names
FEWEST_TO_LEARN = 20  # names of a list, from whose letters more are made when it runs out
SHORTEST, LONGEST = 4, 13  # letters in a word
TRIES = 60
# Runs that are hard to say, and words that chance must not spell.
UNFIT = re.compile(
    r"[^aeiouyøå ]{5}|[aeiouøå]{4}|(.)\1\1|(...)\2|(ai|ea|oo)(w|x|v|ck|dd|ll|ld|r[ln]|sk|nd)"
    r"|f[ua]+[cg]|cunt|shit|c[o]+ck|dick|nig|slut|twat|wank|piss|rape|nazi|coon|kike|tit|cum|turd"
    r"|porn|poo[^l]|homo|gook|paki|puta|pute|merd|fag|kuk|hell"
)


class Namer:
    def __init__(self, recipe: Recipe) -> None:
        self._seed, given = recipe.seed, recipe.names or DEFAULT_STYLE
        self._list = given if isinstance(given, InputFile) else None
        self._style = _styles()[given if isinstance(given, str) else DEFAULT_STYLE]
        unnamed = sum(each.kind == "town" and not each.name for each in recipe.edit or ())
        self._towns = unnamed + (recipe.towns or 0)
        self._taken = {each.name for each in recipe.edit or ()}

    @property
    def has_list(self) -> bool:
        return self._list is not None

    def name(
        self,
        kind: str,
        key: object,
        *,
        rank: int | None = None,
        form: str | None = None,
        taken: Collection[str] = (),
    ) -> str:
        """`rank` counts from the greatest of its kind in the home square, and picks from the user's
        list. `form` is a town's setting, or "bay"."""
        listed = self._listed(kind)
        if rank is not None and rank < len(listed):
            return listed[rank]
        draws = _draws(self._seed, kind, key)
        for attempt in count():
            learnt = self._learnt(draws) if attempt < TRIES else None
            if learnt is not None:
                name = PLAIN_FORMS.get(form or kind, "{}").format(learnt)
            else:
                name = self._made(kind, form, draws)
            is_new = name not in taken and name not in self._taken
            if is_new and (learnt or _is_fit(name)):
                break
        return name

    def _listed(self, kind: str) -> list[str]:
        """A kind's own names, and then its share of those that have no kind: towns take theirs
        first, and the rest are dealt round."""
        if self._list is None:
            return []
        names = read_names(self._list)
        own, common = list(names.get(kind, ())), [*names.get("", ())]
        common = [name for name in common if name not in self._taken]
        for_towns = max(self._towns - len(names.get("town", ())), 0)
        if kind == "town":
            return own + common[:for_towns]
        others = NAMED_KINDS[1:]
        return own + common[for_towns + others.index(kind) :: len(others)]

    def _made(self, kind: str, form: str | None, draws: Iterator[float]) -> str:
        if form is None or (kind == "town" and next(draws) > OWN_SETTING):
            form = kind
        stem = "".join(_pick(each.split(), draws) for each in self._style["stem"]).replace("-", "")
        before, after = _pick(self._style[form].split(), draws).replace("_", " ").split("{}")
        if stem[-1] == after[:1]:
            stem = stem[:-1]
        return before + (stem if before.strip() == before != "" else stem.title()) + after

    def _learnt(self, draws: Iterator[float]) -> str | None:
        """A word in the manner of the user's list: each letter follows two as it does there."""
        if self._list is None or (chain := _chain(self._list)) is None:
            return None
        followers, known = chain
        for _ in range(TRIES):
            word = "  "
            while len(word) <= LONGEST + 2 and (letter := _pick(followers[word[-2:]], draws)):
                word += letter
            word = word.strip()
            if SHORTEST <= len(word) <= LONGEST and word not in known:
                return word
        return None


PLAIN_FORMS = {
    "river": "River {}",
    "lake": "Lake {}",
    "peak": "Mount {}",
    "range": "{} Range",
    "sea": "{} Sea",
    "bay": "{} Bay",
}


def _is_fit(name: str) -> bool:
    longest = max(map(len, name.split()))
    return SHORTEST <= longest <= LONGEST and not UNFIT.search(name.lower())


def _draws(seed: int | str, kind: str, key: object) -> Iterator[float]:
    """Numbers from 0 up to 1, without end."""
    for block in count():
        digest = blake2b(f"names/{seed}/{kind}/{key}/{block}".encode()).digest()
        yield from (int.from_bytes(digest[at : at + 4]) / 2**32 for at in range(0, 64, 4))


def _pick(choices: list[str], draws: Iterator[float]) -> str:
    return choices[int(next(draws) * len(choices))]


@cache
def _styles() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("styles.toml").read_text("utf-8"))


@lru_cache(maxsize=4)
def _chain(file: InputFile) -> tuple[dict[str, list[str]], set[str]] | None:
    """The letters that follow each pair, with "" for the end; and the names themselves."""
    names = [name for each in read_names(file).values() for name in each]
    if len(names) < FEWEST_TO_LEARN:
        return None
    followers = defaultdict(list)
    for name in names:
        padded = "  " + name
        for at in range(len(name) + 1):
            followers[padded[at : at + 2]].append(padded[at + 2 : at + 3])
    return followers, set(names)
