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

# In order of how good they are for the machine's opponent.
BEATEN = 1
UNKNOWN = 0
UNBEATEN = -1
# Few enough that the deadline is heard even where boards are read singly, and that signals take little room.
_CHUNK = 2_000
_CHUNK_VALUES = 250_000
# For each move in a layer, beside its board.
_KEPT_BYTES = 10
_WORKING_BYTES = 70


class Layer(NamedTuple):
    """Each position's verdict, and the moves from it to the next layer, sorted by position."""

    verdicts: Ints
    parents: Ints
    sites: Ints
    children: Ints
    """Move m takes `sites[m]`, from this layer's position `parents[m]` to the next one's `children[m]`."""

    def moves_from(self, node: int) -> list[tuple[int, int]]:
        """The site and the child of each move from this position."""
        first, end = np.searchsorted(self.parents, [node, node + 1])
        return list(zip(self.sites[first:end].tolist(), self.children[first:end].tolist(), strict=True))


def search(
    chosen: Machine | BuiltMachine, start: Position, ties: str, width: int, deadline: float, room: int
) -> list[Layer]:
    """The machine is to move at `start`. The verdict is the first layer's.

    Raises TimeoutError past the deadline, and MemoryError if it would need more than `room` bytes.
    """
    layers = _expand(chosen, start, ties, width, deadline, room)
    _back_up(layers, start, ties)
    return layers


def _expand(
    chosen: Machine | BuiltMachine, start: Position, ties: str, width: int, deadline: float, room: int
) -> list[Layer]:
    """Layer after layer, with a verdict only where the game is over."""
    game = start.game
    boards = start.board[None].copy()
    layers: list[Layer] = []
    while True:
        mover = start.mover_after(len(layers))
        verdicts = _verdicts_of_ends(game, boards, start.mover)
        going = np.flatnonzero(verdicts == UNKNOWN)
        # Unless it must be beaten however its ties fall, one lost game is enough.
        if not len(going) or (ties != "every" and (verdicts == BEATEN).any()):
            no_moves = np.zeros(0, np.int32)
            return [*layers, Layer(verdicts, no_moves, no_moves, no_moves)]

        if mover == start.mover:
            allowed = _machine_moves(chosen, boards[going], mover, ties, deadline)
        else:
            going = going[_worst_for_machine(game, boards[going], mover, width, deadline)]
            allowed = boards[going] == FREE
        room = _room_left(room, boards, allowed)
        rows, sites = np.nonzero(allowed)
        boards, children = distinct_boards(moved(boards[going], allowed, mover + 1))
        layers.append(Layer(verdicts, going[rows].astype(np.int32), sites.astype(np.int16), children))


def _back_up(layers: list[Layer], start: Position, ties: str) -> None:
    """Minimax, from the last layer back. The opponent picks how ties fall too, except under `every`."""
    for made in reversed(range(len(layers) - 1)):
        layer = layers[made]
        nodes, first_moves = np.unique(layer.parents, return_index=True)
        machine_chooses = ties == "every" and start.mover_after(made) == start.mover
        best = np.minimum if machine_chooses else np.maximum
        verdict_of_move = layers[made + 1].verdicts[layer.children]
        layer.verdicts[nodes] = best.reduceat(verdict_of_move, first_moves)  # over each position's moves


def _verdicts_of_ends(game: Game, boards: Ints, machine_side: int) -> Ints:
    winners = game.winners_on(boards)
    verdicts = np.where(winners == machine_side + 1, UNBEATEN, BEATEN).astype(np.int8)
    verdicts[winners == 0] = UNKNOWN
    return verdicts


def _worst_for_machine(game: Game, boards: Ints, opponent: int, width: int, deadline: float) -> Ints:
    """The rows of the `width` boards that look worst for the machine, in the order in which they came."""
    if len(boards) <= width:
        return np.arange(len(boards))
    for_first_player = _outlook(game, boards, opponent, deadline)
    for_machine = for_first_player if opponent == 1 else -for_first_player
    return np.sort(np.argsort(for_machine, kind="stable")[:width])


def _room_left(room: int, boards: Ints, allowed: Mask) -> int:
    """The bytes left once this layer is kept. Raises MemoryError if they are too few to make the next.

    The beam's width alone doesn't bound a layer, since the machine's ties multiply it.
    """
    moves = int(np.count_nonzero(allowed))
    room -= len(boards) + _KEPT_BYTES * moves
    working = boards.nbytes + allowed.nbytes + moves * (3 * boards.shape[1] + _WORKING_BYTES)
    if working > room:
        raise MemoryError
    return room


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
    sites = np.arange(boards.shape[1])
    marked = []
    for batch in _readings(machine, boards, mover, deadline):
        marked.append(batch.move[:, None] == sites if ties == "first" else batch.candidates)
    return np.concatenate(marked)


def _outlook(game: Game, boards: Ints, mover: int, deadline: float) -> Floats:
    """How good each board looks for the first player.

    The standard machine judges, whichever one plays, since only its signals are known to measure that.
    """
    judge = standard_machine(game)
    batches = _readings(judge, boards, mover, deadline)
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
    words = _packed(boards)
    order = np.lexsort(words.T)
    differs_from_previous = (words[order[1:]] != words[order[:-1]]).any(axis=1)
    is_new = np.append(True, differs_from_previous)
    places = np.empty(len(boards), dtype=np.int32)
    places[order] = np.cumsum(is_new) - 1
    return boards[order[is_new]], places


def _packed(boards: Ints) -> Ints:
    """Each board as a few 64-bit words, which sort far faster than its row would."""
    as_bytes = np.hstack([np.packbits(boards == state, axis=1) for state in (1, 2)])
    missing_bytes = -as_bytes.shape[1] % 8
    return np.pad(as_bytes, ((0, 0), (0, missing_bytes))).view(np.uint64)
