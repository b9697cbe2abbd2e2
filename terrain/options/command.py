"""Settings written back as the command that makes them."""

import os
import re
import shlex
from collections.abc import Sequence

from terrain.options.declare import Growing, declared


def command_line(command: str | Sequence[str], settings: object, base: object = None) -> str:
    """`terrain COMMAND` with a flag for each option that differs from `base`, or the default.

    `command` may be several words, such as ("gen", "alpine") with that preset as `base`. The seed
    is always given. Options that only a preset can set are left out.
    """
    words = ["terrain", *(command.split() if isinstance(command, str) else command)]
    arguments = []
    implied, inherited = (getattr(each, "implied", {}) for each in (settings, base))
    for key, known in declared(type(settings)).items():
        value = getattr(settings, known.field)
        usual = known.default if base is None else getattr(base, known.field)
        if implied.get(key) != inherited.get(key):  # then `base` may have given it, or not
            usual = implied[key] if base is None else None
        if value is None or known.place == "preset":
            continue
        if isinstance(known.kind, Growing):  # the flags add to what `base` has
            added = value[len(usual or ()) :]
            words += [word for item in added for word in (f"--{key}", known.kind.as_flag(item))]
            continue
        text = flag_text(known.kind.dump(value))
        if known.place == "argument":
            arguments.append(text)
        elif isinstance(value, bool):
            words += [f"--{key}" if value else f"--no-{key}"] * (value != usual)
        elif value != usual or key == "seed":
            words += [f"--{key}={text}"] if text[:1] in ("", "-") else [f"--{key}", text]
    if any(argument.startswith("-") for argument in arguments):
        words.append("--")
    return " ".join(map(_quoted, words + arguments))


def flag_text(value: object) -> str:
    """A dumped value as it is typed after its flag."""
    if isinstance(value, list):
        return ",".join(map(flag_text, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w.,/:=+-]+", word):
        return word
    if re.fullmatch(r"[\w .,/:=+*^()'-]*", word):  # double quotes suit cmd, PowerShell and sh
        return f'"{word}"'
    if os.name == "nt":  # PowerShell, which takes curly quotes for straight ones
        return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'"
    return shlex.quote(word)
