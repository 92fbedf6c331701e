"""Choosing a machine, by name or from a file. It is done once, where a request comes in."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import InputError, expect, found_in
from hexanalog.basics.files import exists, read_text
from hexanalog.basics.phrases import quoted, suggestion
from hexanalog.basics.quantities import Quantity
from hexanalog.games.base import Game
from hexanalog.machines.built import BuiltMachine
from hexanalog.machines.files.loading import MAX_MACHINE_BYTES, machine_from_dict, machine_from_text
from hexanalog.machines.machine import (
    CHANGED_NAME,
    LONGEST_NAME,
    STANDARD_NAME,
    Machine,
    Parts,
    check_same_game,
    name_from_file,
)
from hexanalog.machines.standard import standard_machine
from hexanalog.machines.two_sheet import two_sheet_machine
from hexanalog.machines.unbeaten import unbeaten_machine
from hexanalog.machines.values import NO_VALUES, Values

Entries = Mapping[str, Any]
MachineChoice = Machine | str | os.PathLike[str] | Entries | Callable[[Game], Entries]
# A new built-in machine adds a line here.
MACHINES: dict[str, Callable[[Game], Machine]] = {
    STANDARD_NAME: standard_machine,
    "two-sheet": two_sheet_machine,
    "unbeaten": unbeaten_machine,
}


def machine(
    game: Game,
    name: MachineChoice = STANDARD_NAME,
    *,
    ohms: Quantity | None = None,
    volts: Quantity | None = None,
    supply: Quantity | None = None,
) -> Machine:
    """Get a machine, to use or to change.

    Args:
        game: The game, as `game` gives it.
        name: `"standard"`, `"two-sheet"`, `"unbeaten"`, or the file of your own. Or a dict with the
            entries of such a file, or a function from a game to that dict.
        ohms: The standard resistor, such as `470` or `"4k7"`. By default the machine's own, or else 1 Ω.
        volts: The highest rail. By default the machine's own, or else 1 V.
        supply: In place of `volts`, the volts from rail to rail. In Hex that is twice as much.

    Returns:
        The machine, whose `with_` methods give changed copies.

    Examples:
        >>> ha.machine(ha.game("hex:5"), ohms="10k").with_parts({"R_c3_d3": "47k"})
        <Machine custom for hex:5>
    """
    expect(game, Game, "a game, such as ha.game('hex:7')")
    return machine_for(game, name, Values.parse(ohms, volts, supply))


def machine_for(
    game: Game, choice: MachineChoice | None, values: Values = NO_VALUES, parts: Parts | None = None
) -> Machine:
    """The machine that a request asks for. Its `parts` stand beside the standard resistor of its `values`."""
    return machine_as_it_stands(game, choice, values.ohms).at(values).fitted_with(parts)


def machine_as_it_stands(game: Game, choice: MachineChoice | None, ohms: float | None) -> Machine:
    """With its own values. Only a file of format 1 may need `ohms`, since it has none."""
    if choice is None:
        return standard_machine(game)
    if isinstance(choice, Machine):
        check_same_game(choice.game, game, f"The machine {quoted(choice.name)}")
        return choice
    if isinstance(choice, BuiltMachine):
        raise InputError("This takes a machine's design, and not one build of it. Give `build.machine`.")
    if isinstance(choice, Mapping):
        return _machine_of_entries(choice, game, CHANGED_NAME, ohms)
    if callable(choice):
        entries = choice(game)
        expect(entries, Mapping, "the function to return a dict with the entries of a machine's file")
        return _machine_of_entries(entries, game, _name_of_function(choice), ohms)
    expect(choice, (str, os.PathLike), "a machine, its name, its file or a dict of its entries")
    if is_built_in(choice):
        return MACHINES[str(choice).strip().lower()](game)
    return open_machine(choice, game, ohms)


def _machine_of_entries(entries: Entries, game: Game, name: str, ohms: float | None) -> Machine:
    """A changed copy of a built-in machine takes `name`, or reports and decks would mistake it for ours."""
    made = machine_from_dict(entries, game, name, ohms)
    claimed = entries.get("name")
    if is_built_in(claimed) and not _equals_built_in(made, str(claimed)):
        return made.with_name(name)
    return made


def _equals_built_in(made: Machine, name: str) -> bool:
    try:
        ours = machine_for(made.game, name, Values(made.chosen_ohms, made.chosen_volts))
    except InputError:  # ours doesn't play this game
        return False
    return made.design == ours.design and made.selector == ours.selector


def _name_of_function(function: object) -> str:
    name = getattr(function, "__name__", "")
    return name[:LONGEST_NAME] if name.isidentifier() and not is_built_in(name) else CHANGED_NAME


def is_built_in(choice: object) -> bool:
    return isinstance(choice, str) and choice.strip().lower() in MACHINES


def open_machine(
    path: str | os.PathLike[str], game: Game | None = None, ohms: float | None = None
) -> Machine:
    """Without a game, it is for the one that the file names."""
    name = os.fspath(path)
    if not exists(name):
        raise InputError(
            f"{quoted(name, 200)} is no machine's name or file.{suggestion(name, MACHINES)} "
            f"The names are: {', '.join(MACHINES)}."
        )
    text = read_text(Path(name), MAX_MACHINE_BYTES)
    with found_in(quoted(name, 200)):
        return machine_from_text(text, game, name_from_file(name), ohms=ohms)
