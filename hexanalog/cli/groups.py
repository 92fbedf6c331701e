"""Options that travel together. Typer knows only flat ones, so a dataclass is spread into its fields."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from inspect import Parameter, signature
from typing import Any


def flat_parameters(command: Callable[..., Any]) -> dict[str, Parameter]:
    flat: dict[str, Parameter] = {}
    for name, parameter in signature(command).parameters.items():
        kind: Any = parameter.annotation
        alone = {name: parameter.replace(kind=Parameter.KEYWORD_ONLY)}
        flat |= flat_parameters(kind) if is_dataclass(parameter.annotation) else alone
    return flat


def call_with(command: Callable[..., Any], flat: Mapping[str, Any]) -> Any:
    kinds: dict[str, Any] = {name: each.annotation for name, each in signature(command).parameters.items()}
    groups = {name: call_with(kinds[name], flat) for name in kinds if is_dataclass(kinds[name])}
    return command(**{name: flat[name] for name in kinds if name not in groups}, **groups)
