"""Whether a meter's readings fit a sound kit, and if not, which single fault explains them best.

On a sound board the readings are s·v + J δ + ε: the supply's level s times the expected volts, the
resistors' errors δ, which are the same in every position, and the meter's ε. That gives a covariance, and
each suspect is scored by the chi-squared of what it leaves unexplained.
"""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Mask
from hexanalog.basics.errors import InputError, expect
from hexanalog.basics.phrases import quoted
from hexanalog.basics.quantities import Quantity, parse_volts, si
from hexanalog.games.position import Position
from hexanalog.hardware.diagnose.faults import Suspect, other_values, suspects
from hexanalog.hardware.diagnose.readings import Readings, read_file, readings_from_mapping
from hexanalog.hardware.kit import Kit, PlacedPart
from hexanalog.hardware.meter import BenchSimulation, kit_reading
from hexanalog.hardware.network import Network
from hexanalog.hardware.supply import NANO_USUAL_VOLTS, NANO_WEAK_VOLTS, supply_levels

_SUPPLY_SPREAD = 0.1
# How much chi-squared a fault must explain. The best of some thousands explains about 15 by chance.
_CONVINCING = 30.0
_LISTED = 6
_CHUNK = 2_000


class Fault(NamedTuple):
    """`kind` is `open`, `wrong_value`, `wrong_strip`, `unbridged_rail`, `supply` or `swapped`."""

    part: str
    kind: str
    holes: tuple[str, str]
    probability: float
    description: str


class NextProbe(NamedTuple):
    position: Position
    node: str
    hole: str


class MeasuredMove(NamedTuple):
    """`candidates` are the measured values' choice, and `expected` the sound machine's."""

    position: Position
    candidates: tuple[str, ...]
    expected: tuple[str, ...]


@dataclass(frozen=True)
class Diagnosis:
    verdict: str
    """`ok` or `fault`."""
    faults: tuple[Fault, ...]
    """Likeliest first."""
    explained: bool
    """False if no single fault fits the readings."""
    supply: float
    """The supply's volts, as the readings imply them."""
    readings: int
    untested: tuple[str, ...]
    """Resistors that could be missing without these readings showing it."""
    next_probe: NextProbe | None
    moves: tuple[MeasuredMove, ...]
    """For each position with enough readings."""
    reread: tuple[str, ...] = ()
    """The nodes whose reading alone would explain the misfit, if it was mistyped."""


def diagnose(
    kit: Kit, readings: str | os.PathLike[str] | Mapping[str, Any], *, resolution: Quantity | None = None
) -> Diagnosis:
    """Judge a built kit by a meter's readings, and name its likeliest fault.

    Args:
        kit: A kit, from `build` or `open_kit`.
        readings: A file, or `{node: volts}`, or `{moves: {node: volts}}`.
        resolution: The meter's last digit. By default a 500th of the supply, and at most 10 mV.

    Returns:
        The `verdict`, the `faults`, and the `next_probe` to read.

    Examples:
        >>> kit = ha.build(ha.position("birdcage:2"))
        >>> ha.diagnose(kit, {"supply": 5, "alpha": 2.5, "a2": 1.26, "c2": 1.25}).verdict
        'ok'
    """
    expect(kit, Kit, "a kit, such as ha.open_kit('kit')")
    expect(readings, (str, os.PathLike, Mapping), "a file of readings, or volts by node")
    if isinstance(readings, Mapping):
        return _diagnosis(kit, readings_from_mapping(kit, readings), resolution)
    file = read_file(kit, Path(readings))
    diagnosis = _diagnosis(kit, file.readings, resolution)
    if diagnosis.verdict == "fault" and file.doubts:
        raise InputError(
            f"{quoted(readings, 200)}: the readings don't fit a sound board, but the cause may be in the "
            f"file. {' '.join(file.doubts)} Put units in a column titled unit, and moves in one titled "
            "position. Take out what has no bearing on the readings."
        )
    return diagnosis


def _diagnosis(kit: Kit, given: Readings, resolution: Quantity | None) -> Diagnosis:
    step = min(kit.supply / 500, 0.01) if resolution is None else parse_volts(resolution, "`resolution`")
    evidence = _Evidence(kit, given, step)

    changes = (change for position in given for change in kit.changes(position))
    parts = [*kit.parts, *{part.name: part for action, part in changes if action == "add"}.values()]
    found = list(suspects(parts, {hole.strip for part in parts for hole in part.holes}))
    misfits, levels = evidence.fits(found)
    leading = dict.fromkeys(found[index].part for index in np.argsort(misfits)[:60])
    resistors = (part for part in leading if part.kind == "resistor")
    finer = [value for part in resistors for value in other_values(part, kit.tolerance)]
    found += finer
    misfits, levels = np.hstack([(misfits, levels), evidence.fits(finer)])

    sound, level = evidence.fit(evidence.expected[None])
    # A meter that is noisier than stated must not make a fault convincing.
    noise = max(min(float(misfits.min()), float(sound[0])) / evidence.count, 1.0)
    limit = 2 * evidence.count + _CONVINCING
    faulty = sound[0] > limit or sound[0] - misfits.min() > _CONVINCING * noise
    scores = misfits / noise / 2 + [suspect.rarity for suspect in found]
    odds = np.exp(scores.min() - scores)

    faults = _as_shares(_by_part(found, odds)) if faulty else []
    explained = not faulty or misfits.min() <= limit + 0.002 * sound[0]
    if faulty:
        level = levels[[odds.argmax()]]
    free_misfit, free_level = evidence.fit(evidence.expected[None], spread=math.inf)
    scaled = evidence.sees_supply and free_misfit[0] <= min(limit, misfits.min() + _CONVINCING)
    supply = supply_levels(kit)
    if scaled and not supply.allows(free_level[0]):
        # The supply alone explains the readings. Its rivals are the faults that do so on a good supply.
        level, explained = free_level, True
        is_good = np.array([supply.allows(each) for each in levels])
        rivals = np.exp(np.minimum(free_misfit[0] / noise / 2 - scores, 0)) * is_good
        faults = _as_shares([_supply_fault(kit, float(level[0])), *_by_part(found, rivals)])
    elif not supply.allows(level[0]):
        faults = [_supply_fault(kit, float(level[0])), *faults]
    elif scaled and not faulty:
        level = free_level
    doubts_supply = any(fault.kind == "supply" for fault in faults)

    unseen = compress(found, np.abs(misfits - sound[0]) < _CONVINCING)
    untested = [part.name for part, kind, *_ in unseen if kind == "open" and part.kind == "resistor"]
    return Diagnosis(
        verdict="fault" if faults else "ok",
        faults=tuple(faults[:_LISTED]),
        explained=bool(explained),
        supply=float(level[0]) * kit.supply,
        readings=sum(map(len, given.values())),
        untested=() if faults else tuple(untested),
        next_probe=(doubts_supply and evidence.supply_probe()) or evidence.best_probe(found, odds),
        moves=tuple(filter(None, (_measured_move(kit, *entry) for entry in given.items()))),
        reread=evidence.doubtful_nodes(min(limit, misfits.min() + _CONVINCING)) if faulty else (),
    )


class _Evidence:
    """Every probe in every position that was read or could be, as one vector."""

    def __init__(self, kit: Kit, given: Readings, step: float) -> None:
        self._kit, self._step = kit, step
        self._positions = list(dict.fromkeys([*given, *kit.stages.values()]))
        probes = list(kit.probes.values())
        self._networks = [Network(kit.parts_in(position), probes, kit.supply) for position in self._positions]
        read = [given.get(position, {}) for position in self._positions]
        measured = np.array([volts.get(node, np.nan) for volts in read for node in kit.probes])
        # What a meter shows on a floating node means nothing.
        self._live = np.concatenate([~kit.bench.circuit(p).reduction.floating for p in self._positions])
        self._read: Mask = self._live & ~np.isnan(measured)
        self.count = int(self._read.sum())
        if not self.count:
            raise InputError("Every node that was read floats, so the readings say nothing.")
        self.expected = np.concatenate([network.volts for network in self._networks])
        self.sees_supply = bool(self.expected[self._read].max() > kit.supply / 10)

        names = [part.name for part in kit.of_kind("resistor")]
        self._spread = kit.tolerance * np.concatenate([each.sensitivity(names) for each in self._networks])
        # The meter's resistance is unknown: anything from a cheap one's 1 MΩ up.
        loading = 5 * np.concatenate([network.loading for network in self._networks])
        causes = np.column_stack([self._spread, loading])[self._read]
        covariance = causes @ causes.T + np.eye(self.count) * (0.7 * step) ** 2
        self._whiten = np.linalg.inv(np.linalg.cholesky(covariance)).T
        self._measured = measured[self._read] @ self._whiten

    def effects(self, found: Sequence[Suspect], *, everywhere: bool = False) -> Floats:
        wanted = [everywhere or read.any() for read in self._read.reshape(len(self._networks), -1)]
        nothing = np.zeros((len(found), len(self._kit.probes)))
        return np.hstack(
            [
                network.effects([suspect.edit(network) for suspect in found]) if needed else nothing
                for network, needed in zip(self._networks, wanted, strict=True)
            ]
        )

    def fit(self, predicted: Floats, spread: float = _SUPPLY_SPREAD) -> tuple[Floats, Floats]:
        """For each prediction, the chi-squared at the supply's best level, and that level."""
        white, pull = predicted[:, self._read] @ self._whiten, 1 / spread**2 + 1e-9
        level = (white @ self._measured + pull) / ((white**2).sum(axis=1) + pull)
        return ((self._measured - level[:, None] * white) ** 2).sum(axis=1) + pull * (level - 1) ** 2, level

    def fits(self, found: Sequence[Suspect]) -> Floats:
        """Two rows: each suspect's chi-squared, and the supply's level that goes with it."""
        chunks = (found[start : start + _CHUNK] for start in range(0, len(found), _CHUNK))
        fits = (self.fit(self.expected + self.effects(chunk)) for chunk in chunks)
        return np.hstack([np.zeros((2, 0)), *fits])

    def doubtful_nodes(self, limit: float) -> tuple[str, ...]:
        """Those without whose reading a sound board on a good supply has a chi-squared in the limit."""
        # Projecting a reading's own direction out leaves the fit of the others.
        ways = self._whiten / np.linalg.norm(self._whiten, axis=1, keepdims=True)
        sound, pull = self.expected[self._read] @ self._whiten, 1 / _SUPPLY_SPREAD**2
        along_sound, along_measured = ways @ sound, ways @ self._measured
        cross = sound @ self._measured - along_sound * along_measured + pull
        level = cross / (sound @ sound - along_sound**2 + pull)
        misfit = self._measured @ self._measured - along_measured**2 + pull - level * cross
        supply = supply_levels(self._kit)
        fitting = [n for n in np.argsort(misfit) if misfit[n] <= limit and supply.allows(level[n])]
        return tuple(dict.fromkeys(self._probe(index).node for index in np.flatnonzero(self._read)[fitting]))

    def _probe(self, index: int) -> NextProbe:
        which, node = divmod(index, len(self._kit.probes))
        name, hole = list(self._kit.probes.items())[node]
        return NextProbe(self._positions[which], name, str(hole))

    def supply_probe(self) -> NextProbe | None:
        """The plus rail, unless it has been read."""
        plus = self._kit.netlist.plus
        return None if self._read[plus :: len(self._kit.probes)].any() else self._probe(plus)

    def best_probe(self, found: Sequence[Suspect], odds: Floats) -> NextProbe | None:
        """The unread probe on which the faults that are still possible disagree the most."""
        unread = np.flatnonzero(self._live & ~self._read)
        if not len(unread):
            return None
        likely = np.argsort(-odds)[:_CHUNK]
        width = 2 * np.sqrt((self._spread[unread] ** 2).sum(axis=1) + self._step**2)
        effects = self.effects([found[index] for index in likely], everywhere=True)
        bins = np.rint(effects[:, unread] / width).astype(int)
        entropies = []
        for column in bins.T:
            shares = np.bincount(column - column.min(), odds[likely]) / odds[likely].sum()
            entropies.append(round(-float(shares @ np.log(shares + 1e-300)), 3))
        return self._probe(int(unread[np.argmax(entropies)]))


def _by_part(found: Sequence[Suspect], odds: Floats) -> list[Fault]:
    """Each part once, with its likeliest fault and that one's odds, best first."""
    best: dict[str, Fault] = {}
    for index in np.argsort(-odds, kind="stable")[: np.count_nonzero(odds > 1e-3)].tolist():
        part, kind, *_ = suspect = found[index]
        if part.name not in best:
            best[part.name] = Fault(part.name, kind, _holes(part), float(odds[index]), suspect.description)
    return list(best.values())


def _as_shares(faults: Sequence[Fault]) -> list[Fault]:
    total = sum(fault.probability for fault in faults)
    return [fault._replace(probability=fault.probability / total) for fault in faults]


def _supply_fault(kit: Kit, level: float) -> Fault:
    part = kit.of_kind("supply")[0]
    wanted = si(kit.supply, "V")
    if kit.controller:
        wanted = f"a Nano's usual {si(NANO_USUAL_VOLTS, 'V')}, or {si(NANO_WEAK_VOLTS, 'V')} on a weak port"
    gives = f"it gives about {si(round(level * kit.supply, 2), 'V')}, not {wanted}"
    if abs(level) < 0.01:
        gives = "it is off, unplugged or shorted"
    return Fault(part.name, "supply", _holes(part), 1.0, gives)


def _holes(part: PlacedPart) -> tuple[str, str]:
    return str(part.start), str(part.end)


def _measured_move(kit: Kit, position: Position, volts: Mapping[str, float]) -> MeasuredMove | None:
    try:
        chosen = kit_reading(kit.bench, position, volts).candidates
    except InputError:
        return None
    if not chosen:
        return None
    return MeasuredMove(position, chosen, BenchSimulation.on(kit.bench, "ideal").read(position).candidates)
