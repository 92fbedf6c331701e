"""A kit as the files that define it, and back."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import InputError, check_format, found_in
from hexanalog.basics.files import read_text
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import parse_ohms, parse_share, parse_watts
from hexanalog.circuits.catalogue.chips import NANO
from hexanalog.circuits.netlist import Netlist
from hexanalog.formats.position_json import position_from_json, position_to_json
from hexanalog.formats.position_text import join_moves
from hexanalog.formats.table import Columns, read_rows, write_rows
from hexanalog.games.position import Position
from hexanalog.hardware.bench import Bench
from hexanalog.hardware.breadboard import Hole
from hexanalog.hardware.build import check_buildable, check_kit_size, design
from hexanalog.hardware.checker import flaws
from hexanalog.hardware.controller.design import Controller
from hexanalog.hardware.expectation import Probe
from hexanalog.hardware.kit import PLACED_KINDS, Change, Kit, Moves, PlacedPart
from hexanalog.machines.files.loading import machine_from_text
from hexanalog.machines.machine import STANDARD_NAME, Machine
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.values import Values

# From format 4 on, every kit has its machine's file. In older ones, the standard machine has none.
FORMAT_VERSION = 4
MANIFEST = "kit.json"
MACHINE_FILE = "machine.json"
_WIRING = ("step", "part", "kind", "ohms", "from", "to")
_MOVES = ("site", "player", "action", "part", "from", "to")
_NETWORK_KINDS = tuple(PLACED_KINDS.values())
_MAX_BYTES = 5_000_000


def wiring_csv(kit: Kit) -> str:
    rows = ((*part[:2], plain_number(part.ohms), *map(str, part.holes)) for part in kit.steps)
    return write_rows([_WIRING, *((step, *row) for step, row in enumerate(rows, 1))])


def moves_csv(kit: Kit) -> str:
    steps = ((move, *change) for move, changes in kit.moves.items() for change in changes)
    rows = ((*move, action, part.name, *map(str, part.holes)) for move, action, part in steps)
    return write_rows([_MOVES, *rows])


def probes_csv(expected: Mapping[tuple[str, ...], Sequence[Probe]]) -> str:
    probes = ((join_moves(moves), probe) for moves, some in expected.items() for probe in some)
    rows = ((moves, probe.node, str(probe.hole), *probe[2:]) for moves, probe in probes)
    return write_rows([("position", "node", "hole", "volts", "low", "high"), *rows])


def manifest(kit: Kit) -> str:
    """All that the CSV files don't say, and the probes, since people write into probes.csv."""
    bench = kit.bench
    content = {
        "format": FORMAT_VERSION,
        "machine": kit.machine.name,
        "position": position_to_json(kit.position),
        "ohms": kit.machine.ohms,
        "parts": kit.changed_parts,
        "series_ohms": bench.series_ohms,
        "supply": bench.supply,
        "tolerance": kit.tolerance,
        "watts": kit.watts,
        "commissioning": kit.commissioning,
        "probes": {node: str(hole) for node, hole in kit.probes.items()},
    }
    if kit.controller:
        content |= {"controller": NANO.name, "firmware_id": kit.firmware_id}
    return json.dumps(content, indent=1) + "\n"


def kit_from_texts(
    texts: Mapping[str, str], folder: Path = Path(), given: MachineChoice | None = None
) -> Kit:
    """Raises InputError unless the holes make the machine. Parts may have been moved to others that do."""
    with _reading(folder / MANIFEST):
        stored = json.loads(texts[MANIFEST])
        check_format(stored["format"], FORMAT_VERSION)
        position = position_from_json(stored["position"])
        values = Values.parse(stored["ohms"], supply=stored["supply"])
        machine = machine_for(position.game, given, values)
        check_kit_size(machine)
        is_from_file = given is None and _has_machine_file(stored)
    if is_from_file:
        with _reading(folder / MACHINE_FILE):
            machine = machine_from_text(
                texts[MACHINE_FILE], position.game, stored["machine"], ohms=values.ohms
            )
            check_kit_size(machine)
    with _reading(folder / MANIFEST):
        kit = _kit_without_parts(stored, position, machine.at(values), is_given=given is not None)
    known = _as_named([branch.name for branch in kit.by_hand.branches])
    with _reading(folder / "wiring.csv"):
        steps = list(_parts(texts["wiring.csv"], known, kit.netlist))
    parts = tuple(part for part in steps if not _is_device(part, kit.netlist))
    devices = tuple(part for part in steps if _is_device(part, kit.netlist))
    with _reading(folder / "moves.csv"):
        moves = _moves(texts["moves.csv"], parts, known, kit.bench)

    kit = replace(kit, parts=parts, devices=devices, moves=moves)
    if flaw := next(flaws(kit), None):
        fault = "no longer make the machine" if given is None else "don't make the machine that you named"
        raise InputError(f"The files in {quoted(folder, 200)} {fault}: {flaw}.")
    return kit


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong inside is blamed on this file."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{quoted(path, 200)}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{quoted(path, 200)} is damaged. Build the kit again.") from None


def _kit_without_parts(
    stored: Mapping[str, Any], position: Position, machine: Machine, *, is_given: bool
) -> Kit:
    """All that the manifest says."""
    changed_parts = {part: parse_ohms(ohms) for part, ohms in stored["parts"].items()}
    if is_given or stored["format"] < 4:  # the machine's file of a newer kit has them already
        machine = machine.with_parts(changed_parts)
    bench = Bench(machine, stored["series_ohms"] and parse_ohms(stored["series_ohms"]))
    check_buildable(bench)
    controller = Controller(bench) if stored.get("controller") == NANO.name else None
    stages = (position.play(*moves) for moves in stored["commissioning"])
    return Kit(
        position,
        bench,
        design(bench, controller),
        tolerance=parse_share(stored["tolerance"], "tolerance", 0.5),
        watts=parse_watts(stored["watts"], "watts"),
        parts=(),
        moves={},
        probes={node: Hole.parse(stored["probes"][node]) for node in bench.wiring.nodes},
        commissioning=tuple(stage.moves[len(position.moves) :] for stage in stages),
        controller=controller,
        firmware_id=str(stored["firmware_id"]) if controller else "",
        changed_parts=changed_parts,
    )


def _is_device(part: PlacedPart, netlist: Netlist) -> bool:
    return part.name in netlist.devices or part.kind not in _NETWORK_KINDS


def open_kit(folder: str | Path, *, machine: MachineChoice | None = None) -> Kit:
    """Open a kit that was saved, and prove its layout again.

    Args:
        folder: Where `save_kit` or `hexanalog build` wrote it.
        machine: Another machine whose meters and selector are to read the same parts.

    Returns:
        The kit.

    Examples:
        >>> kit = ha.build(ha.position("birdcage:2"))
        >>> names = ha.save_kit(kit, "bridge")
        >>> ha.open_kit("bridge") == kit
        True
    """
    path = Path(folder).expanduser()
    path = path.parent if path.name == MANIFEST else path
    if not (path / MANIFEST).is_file():
        raise InputError(f"{quoted(folder, 200)} is not a kit's folder: it has no {MANIFEST}.")
    names = [MANIFEST, "wiring.csv", "moves.csv"]
    if (path / MACHINE_FILE).exists():
        names.append(MACHINE_FILE)
    return kit_from_texts({name: read_text(path / name, _MAX_BYTES) for name in names}, path, machine)


def _has_machine_file(stored: Mapping[str, Any]) -> bool:
    return bool(stored["format"] >= 4 or stored.get("machine", STANDARD_NAME) != STANDARD_NAME)


def _records(text: str, columns: Sequence[str]) -> Iterator[dict[str, str]]:
    rows = read_rows(text)
    for index, header in enumerate(rows):
        if set(columns) <= set(titles := [cell.lower() for cell in header.cells]):
            below = rows[index + 1 :]
            table = Columns(header, {title: titles.index(title) for title in columns}, below, ["step"])
            return (table.cells_of(row) | {"line": f"line {row.line}"} for row in below)
    raise InputError(f"it has no header with the columns {', '.join(columns)}.")


def _holes(record: Mapping[str, str]) -> tuple[Hole, Hole]:
    with found_in(record["line"]):
        return Hole.parse(record["from"]), Hole.parse(record["to"])


def _as_named(names: Sequence[str]) -> dict[str, str]:
    """A table's reader trims its cells, which a name from a user's graph may not survive."""
    return {" ".join(name.split()): name for name in names} | {name: name for name in names}


def _parts(text: str, known: Mapping[str, str], netlist: Netlist) -> Iterator[PlacedPart]:
    kinds = list(dict.fromkeys([*_NETWORK_KINDS, *(device.type.name for device in netlist.devices.values())]))
    for record in _records(text, _WIRING[1:]):
        if (kind := record["kind"].lower()) not in kinds:
            choices = f"{', '.join(kinds[:-1])} or {kinds[-1]}"
            raise InputError(f"{record['line']}: the kind must be {choices}, not {quoted(kind)}.")
        ohms = parse_ohms(record["ohms"], record["line"]) if kind == "resistor" else 0.0
        yield PlacedPart(_named(known, record["part"]), kind, ohms, *_holes(record))


def _moves(text: str, parts: Sequence[PlacedPart], known: Mapping[str, str], bench: Bench) -> Moves:
    sites = _as_named(bench.machine.game.sites)
    built = {part.name: part for part in parts}
    moves: dict[tuple[str, str], tuple[Change, ...]] = defaultdict(tuple)
    for record in _records(text, _MOVES):
        name = _named(known, record["part"])
        action = record["action"].lower()
        if action != "add" and not (action == "remove" and name in built):
            raise InputError(f"{record['line']}: a move must add a wire, or remove a part of wiring.csv.")
        part = built[name] if action == "remove" else PlacedPart(name, "wire", 0.0, *_holes(record))
        moves[_named(sites, record["site"]), record["player"].lower()] += (Change(action, part),)
    return dict(moves)


def _named(known: Mapping[str, str], cell: str) -> str:
    return known.get(cell) or known.get(" ".join(cell.split()), cell)


def plain_number(number: float) -> float:
    return int(number) if number == int(number) else number
