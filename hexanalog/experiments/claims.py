"""The claims in Nash's note, each put to a test. None is assumed."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import InputError
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.statistics import Share
from hexanalog.experiments.match.runner import match
from hexanalog.experiments.misere_pairing import pairing_wins_misere
from hexanalog.experiments.refute.refutation import refute
from hexanalog.formats.position_text import game
from hexanalog.games.base import Game
from hexanalog.games.duality import is_self_dual
from hexanalog.games.position import on_board
from hexanalog.machines.read import read
from hexanalog.players.pairing import pairing
from hexanalog.players.perfect import oracle_of, solve
from hexanalog.players.small_solver import SmallSolver

_FILLED_AT_ONCE = 1 << 16


class Claim(NamedTuple):
    name: str
    statement: str
    verdict: str
    """`holds` (as far as `size`), `refuted` (by `witness`) or `open`."""
    evidence: str
    size: int | None = None
    witness: str | None = None


class _Finding(NamedTuple):
    verdict: str
    evidence: str
    size: int | None = None
    witness: str | None = None


def claims(*, quick: bool = False, progress: Progress | None = None) -> list[Claim]:
    """Test the claims of Nash's note, which takes a minute or two.

    Args:
        quick: Try small boards only, which misses some refutations.
        progress: Is called with the steps done and the steps in all.

    Returns:
        A verdict on each claim, with its evidence.

    Examples:
        >>> ha.claims(quick=True)[0].verdict  # doctest: +SKIP
        'holds'
    """
    progress = checked_progress(progress)
    found = []
    for name, statement, test, full_size, quick_size in _CLAIMS:
        found.append(Claim(name, statement, *test(quick_size if quick else full_size)))
        progress(len(found), len(_CLAIMS))
    return found


def _for_each_size(
    witness_at: Callable[[int], str | None], evidence: str, failure: str, largest: int
) -> _Finding:
    for size in range(1, largest + 1):
        if witness := witness_at(size):
            return _Finding("refuted", failure, size, witness)
    return _Finding("holds", evidence, largest)


def _winner(board: Game) -> str:
    return oracle_of(board).winner(board.start(), math.inf)


def _every_colouring(cells: int) -> Iterator[Ints]:
    """Rows of 0 and 1, some at a time. They are the binary digits of all the numbers with so many."""
    for start in range(0, 1 << cells, _FILLED_AT_ONCE):
        numbers = np.arange(start, min(start + _FILLED_AT_ONCE, 1 << cells), dtype="<u4")
        as_bytes = numbers.view(np.uint8).reshape(-1, 4)
        yield np.unpackbits(as_bytes, axis=1, count=cells, bitorder="little").view(np.int8)


def _winning_state(board: Game, stones: tuple[int, ...], mover: int) -> int:
    """That of the stones of whoever wins with perfect play."""
    position = on_board(board, np.array(stones), mover)
    if position.winner:
        return board.players.index(position.winner) + 1
    return SmallSolver(position, 1, narrows=False).winner(position, math.inf)


def _one_winner(family: str) -> Callable[[int], _Finding]:
    def witness_at(size: int) -> str | None:
        board = game(f"{family}:{size}")
        for is_white in _every_colouring(len(board.sites)):
            black_connects = board.winners_on(1 - is_white) != 0
            white_connects = board.winners_on(2 * is_white) != 0
            both_or_neither = np.flatnonzero(black_connects == white_connects)
            if len(both_or_neither):
                return str(on_board(board, 1 + is_white[both_or_neither[0]], 0))
        return None

    evidence = "On every full board, exactly one player is connected."
    return partial(_for_each_size, witness_at, evidence, "On this board, both or neither are.")


def _extra_stone(largest: int) -> _Finding:
    def witness_at(size: int) -> str | None:
        board = game(f"hex:{size}")
        boards = list(product(range(3), repeat=size * size))
        for mover in (0, 1):
            winners = {stones: _winning_state(board, stones, mover) for stones in boards}
            for stones, cell in product(boards, range(size * size)):
                with_extra = (*stones[:cell], winners[stones], *stones[cell + 1 :])
                if not stones[cell] and winners[with_extra] != winners[stones]:
                    return f"{on_board(board, np.array(stones), mover)}, with {board.sites[cell]}"
        return None

    evidence = (
        "In every position, with either side to move, the winner still wins with one more stone anywhere."
    )
    return _for_each_size(witness_at, evidence, "This stone loses a won game.", largest)


def _winners_are(family: str, on_odd: str, on_even: str) -> Callable[[int], _Finding]:
    def test(largest: int) -> _Finding:
        winners = {size: _winner(game(f"{family}:{size}")) for size in range(1, largest + 1)}
        listed = ", ".join(f"{size}: {winner}" for size, winner in winners.items())
        wrong = [size for size, winner in winners.items() if winner != (on_odd if size % 2 else on_even)]
        if not wrong:
            return _Finding("holds", f"The winners by size are {listed}.", largest)
        start = game(f"{family}:{wrong[0]}").start()
        moves = " or ".join(solve(start).winning_moves or ())
        how = f" On {start}, Black wins by {moves}." if moves else ""
        return _Finding("refuted", f"The winners by size are {listed}.{how}", wrong[0], str(start))

    return test


def _dualization(largest: int) -> _Finding:
    for size in range(1, largest + 1):
        verdict = pairing(game(f"hex:{size}")).verdict
        if verdict == "none":
            evidence = (
                f"There is one up to {size - 1}×{size - 1}. On {size}×{size}, every first move is ruled out."
            )
            return _Finding("refuted", evidence, size, f"hex:{size}")
        if verdict == "unknown":
            return _Finding("open", f"There is one up to size {size - 1}.", size - 1)
    return _Finding("holds", "A pairing was found for each size.", largest)


def _pairing_remark(largest: int) -> _Finding:
    def witness_at(size: int) -> str | None:
        return None if pairing_wins_misere(pairing(game(f"hex:{size}"))) else f"misere:{size}"

    evidence = "Used to force its cells on the opponent, each pairing wins against every defence."
    failure = "Here the pairing, used to force its cells on the opponent, fails."
    return _for_each_size(witness_at, evidence, failure, largest)


def _starter_s_share(name: str, games: int) -> Share:
    played = match(name, "mcts:1000", "mcts:1000", games=games).played
    return Share(sum(each.winner == each.starter for each in played), games)


def _triangle_advantage(largest: int) -> _Finding:
    """Large is taken to mean plainly larger than in Hex on about as many cells."""
    found = _winners_are("triangle", "black", "black")(largest)
    if found.verdict != "holds":
        return found
    games = 8 * largest**2
    here = _starter_s_share("triangle:10", games)
    in_hex = _starter_s_share("hex:7", games)
    evidence = (
        f"The first player wins up to size {largest}. Between equal tree searches the first wins "
        f"{here.value:.0%} on triangle:10, and {in_hex.value:.0%} on hex:7."
    )
    return _Finding("holds" if here.interval[0] > in_hex.interval[1] else "open", evidence, largest)


def _self_dual_games(nodes: int) -> Iterator[list[tuple[str, str]]]:
    """A planar graph with as many faces as nodes has 2n − 2 edges, one of which joins the terminals."""
    pairs = list(combinations(["alpha", "beta", *"abcdefgh"[: nodes - 2]], 2))
    for links in combinations_with_replacement(pairs, 2 * nodes - 3):
        if len({node for link in links for node in link}) == nodes:
            try:
                if is_self_dual(game(links)):
                    yield list(links)
            except InputError:  # it has no dual
                continue


def _self_dual(largest: int) -> _Finding:
    graphs = [links for nodes in range(2, largest + 1) for links in _self_dual_games(nodes)]
    cages: Iterable[object] = (f"birdcage:{size}" for size in range(1, 13))
    for spec, first in product([*graphs, *cages], ("cut", "short")):
        board = game(spec, first=first)
        if _winner(board) != first:
            return _Finding("refuted", "The second player wins here.", None, repr(board))
    evidence = f"It wins all {len(graphs)} such games on up to {largest} labelled nodes, and the cages to 12."
    return _Finding("holds", evidence, largest)


def _fair_machine(size: int) -> _Finding:
    weak = match(f"hex:{size}", "machine", "random", games=200).share(0)
    strong = match(f"hex:{size}", "machine", "mcts:1000", games=1000 if size >= 7 else 200).share(0)
    evidence = (
        f"On {size}×{size} it wins {weak.value:.0%} against random, and {strong.value:.0%} against mcts:1000."
    )
    for side in range(3, size + 1):
        start = game(f"hex:{side}").start()
        if read(start, "exact").move not in (solve(start).winning_moves or ()):
            verdict = "holds" if strong.interval[0] > 0.5 else "open"
            return _Finding(verdict, f"{evidence} Its opening on {start} loses a won game.", size)
    return _Finding("open", f"{evidence} No error was found.", size)


def _unbeaten_cage(size: int) -> _Finding:
    found = refute(game(f"birdcage:{size}"), "every" if size > 3 else "first")
    if found.position:
        sense = "however its ties fall" if found.ties == "every" else "under the default tie rule"
        return _Finding("refuted", f"Moving first, it is beaten {sense}.", size, str(found.position))
    verdict = "holds" if found.verdict == "unbeaten" else "open"
    return _Finding(verdict, f"The search says {found.verdict}.", size)


# A name, the claim, its test, and the size to go up to: in full, and quickly.
_CLAIMS: tuple[tuple[str, str, Callable[[int], _Finding], int, int], ...] = (
    ("no-draws", "Hex has no draws", _one_winner("hex"), 5, 4),
    ("extra-stone", "An extra stone never hurts", _extra_stone, 3, 2),
    ("first-wins-hex", "The first player wins Hex", _winners_are("hex", "black", "black"), 7, 5),
    ("dualization", "The first player may have a dualization strategy", _dualization, 6, 4),
    (
        "misere",
        "The first player wins the negative game on even boards, and the second on odd",
        _winners_are("misere", "white", "black"),
        4,
        3,
    ),
    ("misere-proof", "A dualization strategy would prove that", _pairing_remark, 4, 3),
    (
        "tate",
        "The first player wins Tate on odd boards, and the second on even",
        _winners_are("tate", "black", "white"),
        4,
        4,
    ),
    ("triangle-winner", "Triangle has exactly one winner", _one_winner("triangle"), 6, 5),
    ("triangle-advantage", "Triangle's first player has a large advantage", _triangle_advantage, 6, 3),
    ("self-dual", "The first player wins on self-dual graphs", _self_dual, 5, 4),
    ("fair-machine", "The Hex machine plays a fair, but not perfect game", _fair_machine, 7, 4),
    ("unbeaten-cage", "The switching machine is unbeaten when it moves first", _unbeaten_cage, 4, 3),
)
