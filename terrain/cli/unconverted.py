"""Commands that take their values as typed.

Typer converts values with Pydantic, which takes longer to import than a small map takes to make.
Our options check their own values, so `terrain gen` goes without.
"""

from functools import partial
from typing import Any

from typer.core import TyperCommand, TyperGroup


class UnconvertedCommand(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _unconverted(super().get_params(ctx))


class UnconvertedGroup(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _unconverted(super().get_params(ctx))


def _unconverted(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        parameter.process_value = partial(_as_typed, parameter)
    return parameters


def _as_typed(parameter: Any, ctx: Any, value: object) -> object:
    return parameter.callback(ctx, parameter, value) if parameter.callback else value
