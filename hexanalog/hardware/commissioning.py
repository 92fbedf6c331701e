"""A few positions in which every part shows. On an empty board many carry no current, or read alike."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.games.position import Position
from hexanalog.hardware.controller.sensing import CurrentLaw, Sensed, Swap, possible_swaps
from hexanalog.hardware.expectation import Probe, band, banded, node_network
from hexanalog.hardware.kit import Change, Kit
from hexanalog.hardware.meter import BenchSimulation
from hexanalog.machines.reading import Reading

_TRIALS = 48
_MOST_POSITIONS = 8
# In widths of the tolerance band. From 2, a fault leaves the band whatever the other parts do.
_SHOWS = 2.0
_SHOWS_WELL = 8.0
# In the current law's allowances. A swap is named from 2, and a sound board's own errors may take 1 off.
_SWAP_SHOWS = 3.0


class Check(NamedTuple):
    """What a sound board shows after these moves."""

    moves: tuple[str, ...]
    changes: list[Change]
    probes: list[Probe]
    reading: Reading


def checks_for(kit: Kit, solver: str) -> list[Check]:
    readings = {moves: BenchSimulation.on(kit.bench, solver).read(at) for moves, at in kit.stages.items()}
    return [
        Check(moves, kit.changes(reading.position), banded(kit, reading.position, reading.voltages), reading)
        for moves, reading in readings.items()
    ]


def choose_positions(kit: Kit) -> tuple[tuple[str, ...], ...]:
    trials = list(_trial_positions(kit.position))
    chosen = _showing_resistors(kit, trials)
    if kit.controller:
        chosen += _showing_swaps(kit, trials, [kit.position, *chosen])
    return tuple(map(kit.moves_to, chosen))


def _showing_resistors(kit: Kit, trials: Sequence[Position]) -> list[Position]:
    """Greedily: each position shows the most of what the earlier ones left dim."""
    exposures = [_exposure(kit, position) for position in trials]
    reached = _exposure(kit, kit.position)
    chosen: list[Position] = []

    def worth(exposure: Floats) -> float:
        return float((exposure >= _SHOWS).sum() + np.minimum(exposure / _SHOWS_WELL, 1).sum())

    while trials and len(chosen) < _MOST_POSITIONS:
        gains = [worth(np.maximum(reached, exposure)) - worth(reached) for exposure in exposures]
        # Each move is a little more work for the builder.
        best = max(range(len(trials)), key=lambda at: round(gains[at] * 0.99 ** len(trials[at].moves), 4))
        if gains[best] < 0.5:
            break
        reached = np.maximum(reached, exposures[best])
        chosen.append(trials[best])
    return chosen


def _showing_swaps(kit: Kit, trials: Sequence[Position], earlier: Sequence[Position]) -> list[Position]:
    """Two sense wires that read alike in all the earlier positions could be swapped unseen."""
    law = CurrentLaw(kit)

    def shown_in(position: Position, swaps: set[Swap]) -> set[Swap]:
        sound = Sensed(tuple(position.board.tolist()), tuple(node_network(kit, position).volts.tolist()))
        return {swap for swap in swaps if law.misfits(swap.applied_to(sound)).max() >= _SWAP_SHOWS}

    hidden = set(possible_swaps(kit))
    for position in earlier:
        hidden -= shown_in(position, hidden)
    shown = {position: shown_in(position, hidden) for position in trials}
    chosen = []
    while hidden := hidden.intersection(set().union(*shown.values())):
        best = max(trials, key=lambda trial: (len(shown[trial] & hidden), -len(trial.moves)))
        chosen.append(best)
        hidden -= shown[best]
    return chosen


def hidden_resistors(kit: Kit) -> list[str]:
    """Those whose loss takes no reading out of its band, such as a link to a dead end."""
    reached = np.max([_exposure(kit, position) for position in kit.stages.values()], axis=0)
    parts = zip(kit.of_kind("resistor"), reached.tolist(), strict=True)
    return [part.name for part, exposure in parts if exposure <= 1]


def _exposure(kit: Kit, position: Position) -> Floats:
    """For each resistor, the greatest change that its loss makes at a probe, in widths of the band."""
    network = node_network(kit, position)
    width, _ = band(kit, network)
    readable = ~kit.bench.circuit(position).reduction.floating
    effects = network.effects([network.opened(part) for part in kit.of_kind("resistor")])
    return np.asarray(np.abs(effects / width)[:, readable].max(axis=1))


def _trial_positions(start: Position) -> Iterator[Position]:
    draw = random.Random(0)
    free: Sequence[str] = [site for site in start.legal_moves if site.isprintable() and '"' not in site]
    for _ in range(_TRIALS if free else 0):
        moves = draw.sample(free, draw.randint(1, min(len(free), max(len(free) // 3, 4))))
        end = start.moves_until_end([start.game.sites.index(site) for site in moves])
        position = start.play(*moves[:end])
        yield start.play(*moves[: end - 1]) if position.winner else position
