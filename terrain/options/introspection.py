"""Declared options as a function's keywords, for `help()`, notebooks and editors."""

import inspect
from collections.abc import Callable
from itertools import groupby
from typing import Any, TypeVar

from terrain.options.declare import declared

Function = TypeVar("Function", bound=Callable[..., Any])


def with_keywords(settings: type) -> Callable[[Function], Function]:
    """Show a function's `**options` as one keyword for each option, with its help."""

    def decorate(function: Function) -> Function:
        signature, options = inspect.signature(function), declared(settings).values()
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        keywords = [
            inspect.Parameter(each.field, inspect.Parameter.KEYWORD_ONLY, default=None)
            for each in options
        ]
        function.__signature__ = signature.replace(parameters=own + keywords)  # type: ignore[attr-defined]
        lines = [inspect.cleandoc(function.__doc__ or "")]
        for group, members in groupby(options, lambda each: each.group):
            lines.append(f"\n{group}:")
            for each in members:
                is_told = each.default not in (None, ()) and each.key != "seed"
                default = f" Default: {each.kind.dump(each.default)!r}." if is_told else ""
                lines.append(f"    {each.field}: {each.help}.")
                lines.append(f"        Takes {each.kind.allowed}.{default}")
        function.__doc__ = "\n".join(lines)
        return function

    return decorate
