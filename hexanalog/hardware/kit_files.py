"""A kit as the files that define it, and back."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import InputError, check_format, found_in
from hexanalog.basics.files import read_text
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import parse_ohms, parse_share, parse_watts, percent
from hexanalog.formats.position_json import position_from_json, position_to_json
from hexanalog.formats.position_text import join_moves
from hexanalog.formats.table import Columns, read_rows, write_rows
from hexanalog.hardware.bench import Bench
from hexanalog.hardware.breadboard import Hole
from hexanalog.hardware.build import check_buildable, check_kit_size
from hexanalog.hardware.checker import flaws
from hexanalog.hardware.controller.design import Controller
from hexanalog.hardware.controller.devices import MODELS, NANO
from hexanalog.hardware.expectation import Probe
from hexanalog.hardware.kit import Change, Kit, Moves, Part
from hexanalog.hardware.resistors import colour_bands, series_of
from hexanalog.machines.files.loading import machine_from_text
from hexanalog.machines.machine import STANDARD_NAME
from hexanalog.machines.registry import MachineChoice, machine_for
from hexanalog.machines.values import Values

# From format 4 on, every kit has its machine's file. In older ones, the standard machine has none.
FORMAT_VERSION = 4
MANIFEST, MACHINE_FILE = "kit.json", "machine.json"
_WIRING = ("step", "part", "kind", "ohms", "from", "to")
_MOVES = ("site", "player", "action", "part", "from", "to")
_NETWORK_KINDS = ("resistor", "wire", "supply")
_MAX_BYTES = 5_000_000


def wiring_csv(kit: Kit) -> str:
    rows = ((*part[:2], _plain(part.ohms), *map(str, part.holes)) for part in kit.steps)
    return write_rows([_WIRING, *((step, *row) for step, row in enumerate(rows, 1))])


def moves_csv(kit: Kit) -> str:
    steps = ((move, *change) for move, changes in kit.moves.items() for change in changes)
    rows = ((*move, action, part.name, *map(str, part.holes)) for move, action, part in steps)
    return write_rows([_MOVES, *rows])


def probes_csv(expected: Mapping[tuple[str, ...], Sequence[Probe]]) -> str:
    probes = ((join_moves(moves), probe) for moves, some in expected.items() for probe in some)
    rows = ((moves, probe.node, str(probe.hole), *probe[2:]) for moves, probe in probes)
    return write_rows([("position", "node", "hole", "volts", "low", "high"), *rows])


def move_wire_count(kit: Kit) -> int:
    """Enough for any game."""
    adding = [move for move, changes in kit.moves.items() if any(action == "add" for action, _ in changes)]
    sites = len({site for site, _ in adding})
    most = max((sum(action == "add" for action, _ in changes) for changes in kit.moves.values()), default=0)
    return most * (sites if len({player for _, player in adding}) > 1 else (sites + 1) // 2)


def resistor_counts(kit: Kit) -> dict[float, int]:
    return dict(sorted(Counter(part.ohms for part in kit.steps if part.kind == "resistor").items()))


def device_counts(kit: Kit) -> Counter[str]:
    """The controller's parts by their descriptions, less its resistors."""
    return Counter(MODELS[part.kind].description for part in kit.devices if part.kind != "resistor")


def parts_csv(kit: Kit) -> str:
    rows: list[Sequence[object]] = [("item", "count", "ohms", "series", "tolerance", "watts", "bands")]
    for ohms, count in resistor_counts(kit).items():
        bands = " ".join(colour_bands(ohms, kit.tolerance))
        ratings = percent(kit.tolerance), kit.watts
        rows.append(("resistor", count, _plain(ohms), series_of(ohms), *ratings, bands))
    others = {
        "wire": len(kit.of_kind("wire")),
        "wire for moves": move_wire_count(kit),
        "830-point breadboard": kit.boards,
        "USB cable" if kit.controller else f"{kit.supply:g} V supply": 1,
    }
    others |= device_counts(kit)
    return write_rows([*rows, *((item, count, *[None] * 5) for item, count in others.items())])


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
        content |= {"controller": NANO, "firmware_id": kit.firmware_id}
    return json.dumps(content, indent=1) + "\n"


def kit_from_texts(
    texts: Mapping[str, str], folder: Path = Path(), given: MachineChoice | None = None
) -> Kit:
    """Raises InputError unless the holes make the machine. Parts may have been moved to others that do."""
    name = MANIFEST
    try:
        stored = json.loads(texts[name])
        check_format(stored["format"], FORMAT_VERSION)
        position = position_from_json(stored["position"])
        values = Values.parse(stored["ohms"], supply=stored["supply"])
        changed_parts = {part: parse_ohms(ohms) for part, ohms in stored["parts"].items()}
        check_kit_size(machine := machine_for(position.game, given, values))
        if given is None and _has_machine_file(stored):
            name = MACHINE_FILE
            machine = machine_from_text(texts[name], position.game, stored["machine"], ohms=values.ohms)
            check_kit_size(machine)
            name = MANIFEST
        machine = machine.at(values)
        if given is not None or stored["format"] < 4:  # the file of a newer kit has them already
            machine = machine.with_parts(changed_parts)
        bench = Bench(machine, stored["series_ohms"] and parse_ohms(stored["series_ohms"]))
        check_buildable(bench)
        probes = {node: Hole.parse(stored["probes"][node]) for node in bench.wiring.nodes}
        ends = (position.play(*moves) for moves in stored["commissioning"])
        commissioning = tuple(end.moves[len(position.moves) :] for end in ends)
        ratings = parse_share(stored["tolerance"], "tolerance", 0.5), parse_watts(stored["watts"], "watts")
        controller = Controller(bench) if stored.get("controller") == NANO else None
        firmware_id = str(stored["firmware_id"]) if controller else ""
        links = controller.links if controller else ()
        known = _as_named([*bench.wiring.names, *(link.wire for link in links)])
        name = "wiring.csv"
        steps, own = list(_parts(texts[name], known, controller)), controller.devices if controller else {}
        devices = tuple(part for part in steps if part.name in own or part.kind not in _NETWORK_KINDS)
        parts = tuple(part for part in steps if part not in devices)
        name = "moves.csv"
        moves = _moves(texts[name], parts, known, bench)
        kit = Kit(position, bench, *ratings, parts, moves, probes, commissioning, controller, devices)
        kit = replace(kit, firmware_id=firmware_id, changed_parts=changed_parts)
    except InputError as error:
        raise type(error)(f"{quoted(folder / name, 200)}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{quoted(folder / name, 200)} is damaged. Build the kit again.") from None
    if flaw := next(flaws(kit), None):
        fault = "no longer make the machine" if given is None else "don't make the machine that you named"
        raise InputError(f"The files in {quoted(folder, 200)} {fault}: {flaw}.")
    return kit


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
    names = (MANIFEST, "wiring.csv", "moves.csv", *[MACHINE_FILE] * (path / MACHINE_FILE).exists())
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


def _parts(text: str, known: Mapping[str, str], controller: Controller | None) -> Iterator[Part]:
    kinds = list(dict.fromkeys([*_NETWORK_KINDS, *(MODELS if controller else ())]))
    for record in _records(text, _WIRING[1:]):
        if (kind := record["kind"].lower()) not in kinds:
            choices = f"{', '.join(kinds[:-1])} or {kinds[-1]}"
            raise InputError(f"{record['line']}: the kind must be {choices}, not {quoted(kind)}.")
        ohms = parse_ohms(record["ohms"], record["line"]) if kind == "resistor" else 0.0
        yield Part(_named(known, record["part"]), kind, ohms, *_holes(record))


def _moves(text: str, parts: Sequence[Part], known: Mapping[str, str], bench: Bench) -> Moves:
    sites = _as_named(bench.machine.game.sites)
    built = {part.name: part for part in parts}
    moves: dict[tuple[str, str], tuple[Change, ...]] = defaultdict(tuple)
    for record in _records(text, _MOVES):
        name, action = _named(known, record["part"]), record["action"].lower()
        if action != "add" and not (action == "remove" and name in built):
            raise InputError(f"{record['line']}: a move must add a wire, or remove a part of wiring.csv.")
        part = built[name] if action == "remove" else Part(name, "wire", 0.0, *_holes(record))
        moves[_named(sites, record["site"]), record["player"].lower()] += (Change(action, part),)
    return dict(moves)


def _named(known: Mapping[str, str], cell: str) -> str:
    return known.get(cell) or known.get(" ".join(cell.split()), cell)


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number
