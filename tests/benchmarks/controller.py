"""How often the compiled firmware lights an ideal move, how soon, and how often it warns for nothing."""

import sys
import tempfile
from itertools import islice
from pathlib import Path

import hexanalog as ha

sys.path.append(str(Path(__file__).parents[1]))
from helpers.nano import Nano, moves_of, shown


def measure(name, count, folder):
    """The board jumps from each position to the next at any moment, and has other parts each time."""
    game = ha.game(name)
    ha.save_kit(ha.build(game.start(), controller="nano"), folder)
    nano = Nano(folder, seed=1)
    right = 0
    warned = 0
    slowest = 0.0
    nano.run(0.1 * len(game.sites) + 1)
    for position in islice(
        (p for p in ha.random_positions(game.start(), 2 * count, 7) if not p.winner), count
    ):
        nano.rebuild()
        nano.play(moves_of(position))
        seen = []
        for _ in range(50):
            nano.run(0.01)
            seen.append(shown(nano, game))
        right += any(seen[-1] == [move, position.to_play] for move in ha.read(position, "ideal").candidates)
        slowest = max(slowest, 0.01 * next(n for n in range(50, 0, -1) if n == 1 or seen[n - 2] != seen[-1]))
        warned += set(game.players) <= set(seen[-1])
    print(f"{name}: {right} of {count} right after 0.5 s, and the slowest took {slowest:.2f} s.", end=" ")
    print(f"It showed {warned} false warnings.", flush=True)


if __name__ == "__main__":
    for board in sys.argv[2:] or ("hex:5", "hex:7", "birdcage:4"):
        with tempfile.TemporaryDirectory() as scratch:
            measure(board, int(sys.argv[1]) if sys.argv[1:] else 500, Path(scratch, "kit"))
