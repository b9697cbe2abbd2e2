"""Turns declared options into a Typer command's flags."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import typer

from terrain.options.command import flag_text
from terrain.options.declare import Growing, Option, Source, declared, spelling
from terrain.options.kinds import Choice, Number, Switch, Whole

Command = Callable[..., None]


def with_flags(
    settings: type, without: Collection[str] = (), first: Sequence[str] = ()
) -> Callable[[Command], Command]:
    """Give a command one parameter for each option. They reach its `**flags`, None if not given.

    Typer passes them on as text: the option's kind checks them, as it does for a preset.
    The options named `first` leave their groups, and open the help with the command's own.
    """

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        options = declared(settings)
        parameters = [_parameter(options[key]._replace(group="")) for key in first]
        parameters += [p.replace(kind=p.KEYWORD_ONLY) for p in own if p.kind != p.VAR_KEYWORD]
        parameters += [
            _parameter(each)
            for each in options.values()
            if each.place != "preset" and each.key not in (*without, *first)
        ]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return command

    return decorate


def from_flags(settings: type, flags: Mapping[str, object]) -> Source:
    def locate(key: str) -> str:
        name, space, within = key.partition(" ")
        known = declared(settings)[spelling(name)]
        return known.key if known.place == "argument" else f"--{known.key}{space}{within}"

    # A repeatable flag that was not given arrives as an empty list.
    return Source({key: value for key, value in flags.items() if value not in ((), [])}, locate)


def _parameter(known: Option) -> inspect.Parameter:
    kind, key = known.kind, known.key
    shared: dict[str, Any] = {
        "help": _help(known),
        "show_default": False,
        "rich_help_panel": known.group or None,
    }
    annotation: Any = str | None
    if known.place == "argument":
        info = typer.Argument(None, metavar=key.upper(), **shared)
    elif isinstance(kind, Switch):
        info, annotation = (
            typer.Option(None, f"--{key}/--no-{key}", metavar=" ", **shared),
            bool | None,
        )
    else:
        info = typer.Option(None, f"--{key}", metavar=kind.metavar, **shared)
        annotation = list[str] | None if isinstance(kind, Growing) else annotation
    return inspect.Parameter(
        known.field, inspect.Parameter.KEYWORD_ONLY, default=info, annotation=annotation
    )


def _help(known: Option) -> str:
    kind, facts = known.kind, []
    if isinstance(kind, Choice):
        facts.append(", ".join(kind.names))
    elif isinstance(kind, Whole | Number):
        facts.append(f"{kind.low:.15g} to {kind.high:.15g}")
    if known.default not in (None, ()) and known.default is not False and known.key != "seed":
        facts.append(f"default {flag_text(kind.dump(known.default))}")
    return f"{known.help} ({'; '.join(facts)})" if facts else known.help
