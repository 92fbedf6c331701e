"""The claims in Nash's note, each put to a test. None is assumed."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from hexanalog.basics.errors import InputError
from hexanalog.basics.progress import Progress, checked_progress
from hexanalog.basics.statistics import Share
from hexanalog.experiments.match.runner import match
from hexanalog.experiments.refute.refutation import refute
from hexanalog.formats.position_text import game
from hexanalog.games.base import Game
from hexanalog.games.duality import is_self_dual
from hexanalog.games.position import on_board
from hexanalog.machines.read import read
from hexanalog.players.pairing import Pairing, pairing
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
    found, progress = [], checked_progress(progress)
    for name, statement, test, *sizes in _CLAIMS:
        found.append(Claim(name, statement, *test(sizes[quick])))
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


def _one_winner(family: str) -> Callable[[int], _Finding]:
    def witness_at(size: int) -> str | None:
        board = game(f"{family}:{size}")
        count = len(board.sites)
        for start in range(0, 1 << count, _FILLED_AT_ONCE):
            codes = np.arange(start, min(start + _FILLED_AT_ONCE, 1 << count), dtype="<u4")
            bits = np.unpackbits(codes.view(np.uint8).reshape(-1, 4), axis=1, count=count, bitorder="little")
            white = bits.view(np.int8)
            connected = (board.winners_on(1 - white) != 0).astype(int) + (board.winners_on(2 * white) != 0)
            if len(odd := np.flatnonzero(connected != 1)):
                return str(on_board(board, 1 + white[odd[0]], 0))
        return None

    evidence = "On every full board, exactly one player is connected."
    return partial(_for_each_size, witness_at, evidence, "On this board, both or neither are.")


def _extra_stone(largest: int) -> _Finding:
    def witness_at(size: int) -> str | None:
        board = game(f"hex:{size}")
        boards = list(product(range(3), repeat=size * size))
        for mover in (0, 1):
            winners = {}
            for stones in boards:
                position = on_board(board, np.array(stones), mover)
                ended = position.winner and board.players.index(position.winner) + 1
                winners[stones] = ended or SmallSolver(position, 1, narrows=False).winner(position, math.inf)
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


def _pairing_wins_misere(found: Pairing) -> bool:
    """Play it out. The winner answers in the pairs, and leaves the first move's cell to the loser.

    Dummies are paired too. On an even board one is left over: Black takes it, with the pairing transposed.
    """
    board = game(found.game.name.replace("hex", "misere"))
    is_even = len(board.sites) % 2 == 0

    def placed(name: str | None) -> int:
        site = board.sites.index(str(name))
        return (board.mirrored(site) or 0) if is_even else site

    paired = [placed(name) for pair in found.pairs or () for name in pair]
    shunned = placed(found.first)
    order = [*paired, *(site for site in range(len(board.sites)) if site not in (*paired, shunned))]
    partner = {site: order[index ^ 1] for index, site in enumerate(order[: len(order) // 2 * 2])}
    own, start = 2 - is_even, np.zeros(len(board.sites), np.int8)
    start[order[-1:] if is_even else []] = own
    layer = {start.tobytes()}
    while layer:
        replies = set()
        for stones in (np.frombuffer(data, np.int8) for data in layer):
            for site in np.flatnonzero(stones == 0):
                after = stones.copy()
                after[site] = 3 - own
                if board.winner_on(after):
                    continue
                free = [cell for cell in partner if not after[cell]]
                urgent = [cell for cell in free if after[partner[cell]] == 3 - own]
                whole = [cell for cell in free if not after[partner[cell]]]
                after[(urgent or whole or free or [shunned])[0]] = own
                if board.winner_on(after):
                    return False
                replies.add(after.tobytes())
        layer = replies
    return True


def _pairing_remark(largest: int) -> _Finding:
    def witness_at(size: int) -> str | None:
        return None if _pairing_wins_misere(pairing(game(f"hex:{size}"))) else f"misere:{size}"

    evidence = "Used to force its cells on the opponent, each pairing wins against every defence."
    failure = "Here the pairing, used to force its cells on the opponent, fails."
    return _for_each_size(witness_at, evidence, failure, largest)


def _triangle_advantage(largest: int) -> _Finding:
    """Large is taken to mean plainly larger than in Hex on about as many cells."""
    found = _winners_are("triangle", "black", "black")(largest)
    if found.verdict != "holds":
        return found
    games = 8 * largest**2
    results = (match(name, "mcts:1000", "mcts:1000", games=games) for name in ("triangle:10", "hex:7"))
    here, in_hex = (Share(sum(one.winner == one.starter for one in each.played), games) for each in results)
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
        if _winner(board := game(spec, first=first)) != first:
            return _Finding("refuted", "The second player wins here.", None, repr(board))
    evidence = f"It wins all {len(graphs)} such games on up to {largest} labelled nodes, and the cages to 12."
    return _Finding("holds", evidence, largest)


def _fair_machine(size: int) -> _Finding:
    openings = (game(f"hex:{side}").start() for side in range(3, size + 1))
    errors = (
        start for start in openings if read(start, "exact").move not in (solve(start).winning_moves or ())
    )
    weak, strong = (match(f"hex:{size}", "machine", b, games=200).share(0) for b in ("random", "mcts:1000"))
    evidence = (
        f"On {size}×{size} it wins {weak.value:.0%} against random, and {strong.value:.0%} against mcts:1000."
    )
    if (error := next(errors, None)) is None:
        return _Finding("open", f"{evidence} No error was found.", size)
    verdict = "holds" if strong.interval[0] > 0.5 else "open"
    return _Finding(verdict, f"{evidence} Its opening on {error} loses a won game.", size)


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
