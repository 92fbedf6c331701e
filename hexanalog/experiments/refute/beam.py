"""A search for the machine's defeat, a move at a time over whole layers of positions.

Where a layer is too wide, only the positions that look worst for the machine go on. The rest count as
unknown, so a verdict never rests on a guess, and a beam that cuts nothing is a complete search.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.progress import check_time
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, Position
from hexanalog.machines.batch import read_many
from hexanalog.machines.built import BuiltMachine
from hexanalog.machines.machine import Machine
from hexanalog.machines.selectors.base import Batch
from hexanalog.machines.standard import standard_machine

BEATEN, UNKNOWN, UNBEATEN = 1, 0, -1
# Few enough that the deadline is heard even where boards are read singly, and that signals take little room.
_CHUNK, _CHUNK_VALUES = 2_000, 250_000
# For each move in a layer, beside its board.
_KEPT_BYTES, _WORKING_BYTES = 10, 70


class Layer(NamedTuple):
    """Each position's verdict, and the moves from it to the next layer, sorted by position."""

    verdicts: Ints
    parents: Ints
    sites: Ints
    children: Ints

    def moves_from(self, node: int) -> list[tuple[int, int]]:
        found = slice(*np.searchsorted(self.parents, [node, node + 1]))
        return list(zip(self.sites[found].tolist(), self.children[found].tolist(), strict=True))


def search(
    chosen: Machine | BuiltMachine, start: Position, ties: str, width: int, deadline: float, room: int
) -> list[Layer]:
    """The machine is to move at `start`. The verdict is the first layer's.

    Raises TimeoutError past the deadline, and MemoryError if it would need more than `room` bytes.
    """
    game, machine = start.game, start.mover
    boards, layers = start.board[None].copy(), list[Layer]()
    while True:
        mover, winners = start.mover_after(len(layers)), game.winners_on(boards)
        ends = np.where(winners == machine + 1, UNBEATEN, BEATEN)
        verdicts: Ints = np.where(winners, ends, UNKNOWN).astype(np.int8)
        going = np.flatnonzero(winners == 0)
        if not len(going) or (ties != "every" and (verdicts == BEATEN).any()):
            layers.append(Layer(verdicts, *[np.zeros(0, np.int32)] * 3))
            break
        if mover != machine and len(going) > width:
            outlook = _outlook(game, boards[going], mover, deadline)
            going = np.sort(going[np.argsort(outlook * (1 - 2 * machine), kind="stable")[:width]])
        if mover == machine:
            allowed = _machine_moves(chosen, boards[going], mover, ties, deadline)
        else:
            allowed = boards[going] == FREE
        # The width doesn't bound this, since each of the machine's ties multiplies a layer.
        room -= verdicts.nbytes + _KEPT_BYTES * (count := int(np.count_nonzero(allowed)))
        if boards.nbytes + allowed.nbytes + count * (3 * boards.shape[1] + _WORKING_BYTES) > room:
            raise MemoryError
        rows, sites = np.nonzero(allowed)
        boards, children = distinct_boards(moved(boards[going], allowed, mover + 1))
        layers.append(Layer(verdicts, going[rows].astype(np.int32), sites.astype(np.int16), children))

    for made in reversed(range(len(layers) - 1)):
        verdicts, parents, _, children = layers[made]
        nodes, firsts = np.unique(parents, return_index=True)
        choose = np.minimum if ties == "every" and start.mover_after(made) == machine else np.maximum
        verdicts[nodes] = choose.reduceat(layers[made + 1].verdicts[children], firsts)
    return layers


def _readings(machine: Machine | BuiltMachine, boards: Ints, mover: int, deadline: float) -> Iterator[Batch]:
    def check_deadline(done: int, total: int) -> None:
        if done < total:  # ngspice may take minutes over one chunk
            check_time(deadline)

    game = machine.game
    step = min(_CHUNK, _CHUNK_VALUES // boards.shape[1])
    for begin in range(0, len(boards), step):
        check_time(deadline)
        chunk = boards[begin : begin + step]
        yield read_many(game, chunk, game.players[mover], machine=machine, progress=check_deadline)


def _machine_moves(
    machine: Machine | BuiltMachine, boards: Ints, mover: int, ties: str, deadline: float
) -> Mask:
    batches, sites = _readings(machine, boards, mover, deadline), np.arange(boards.shape[1])
    marked = (batch.move[:, None] == sites if ties == "first" else batch.candidates for batch in batches)
    return np.concatenate(list(marked))


def _outlook(game: Game, boards: Ints, mover: int, deadline: float) -> Floats:
    """By the standard machine, whichever one plays, since only its signals are known to measure that."""
    batches = _readings(judge := standard_machine(game), boards, mover, deadline)
    # Rounded, so that the beam doesn't depend on a processor's last digit.
    return np.concatenate([judge.selector.outlook(batch.signals, batch.move) for batch in batches]).round(9)


def moved(boards: Ints, moves: Mask, state: int) -> Ints:
    """A board for each of the marked moves."""
    rows, sites = np.nonzero(moves)
    after = boards[rows]
    after[np.arange(len(rows)), sites] = state
    return after


def distinct_boards(boards: Ints) -> tuple[Ints, Ints]:
    """The distinct boards, and each given board's place among them."""
    bits = np.hstack([np.packbits(boards == state, axis=1) for state in (1, 2)])
    words = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)
    order = np.lexsort(words.T)
    is_new = np.append(True, (words[order[1:]] != words[order[:-1]]).any(axis=1))
    places = np.empty(len(boards), dtype=np.int32)
    places[order] = np.cumsum(is_new) - 1
    return boards[order[is_new]], places
