"""How good is "fair"? The Hex machine against solved positions, our tree search and OpenSpiel's."""

import json
import sys
import time
from pathlib import Path

import pyspiel

import hexanalog as ha
from hexanalog.basics.statistics import Share


class OpenSpielSearch(ha.Player):
    uses_chance = True

    def __init__(self, playouts):
        self.playouts = playouts

    def choose(self, position, chance):
        game = pyspiel.load_game("hex", {"board_size": position.game.columns})
        seed = int(chance * 2**31)
        state = game.new_initial_state()
        sites = position.game.sites
        black, white = position.stones.values()
        for stones in zip(black, [*white, None], strict=False):
            for site in filter(None, stones):
                state.apply_action(sites.index(site))
        bot = pyspiel.MCTSBot(
            game, pyspiel.RandomRolloutEvaluator(1, seed), 1.4, self.playouts, 1000, True, seed, False
        )
        return sites[bot.step(state)]


def solved_positions():
    lines = (Path(__file__).parent.parent / "data/hex-solved.jsonl").read_text().splitlines()
    winnable = [row for row in map(json.loads, lines) if row["winning_moves"]]
    for sizes in ([4], [5], [6], [7], [4, 5, 6, 7]):
        rows = [row for row in winnable if row["size"] in sizes]
        found = [(ha.position(f"hex:{row['size']}", *row["moves"]), row["winning_moves"]) for row in rows]
        hits = sum(ha.read(position, "exact").move in wins for position, wins in found)
        chance = sum(len(wins) / len(position.legal_moves) for position, wins in found) / len(found)
        print(
            f"sizes {sizes}: wins in {hits} of {len(found)}, {Share(hits, len(found))}; chance {chance:.1%}"
        )


def matches(games):
    opponents = {spec: spec for spec in ("random", "mcts:100", "mcts:1000", "mcts:10000")}
    opponents |= {f"OpenSpiel's MCTS, {count}": OpenSpielSearch(count) for count in (100, 1000, 10_000)}
    for name, opponent in opponents.items():
        # Against mcts:1000 these are the games that `hexanalog claims` plays, so that there is one figure.
        sample = {"games": 1000, "seed": 0} if name == "mcts:1000" else {"games": games, "seed": 1}
        result = ha.match(ha.game("hex:7"), "machine", opponent, **sample)
        print(
            f"against {name}: {result.share(0)}",
            flush=True,
        )


def slowest_perfect_move():
    position = ha.position("birdcage:12")
    slowest = 0
    perfect = ha.player("perfect", position.game)
    perfect.choose(position, 0)
    while not position.winner:
        began = time.perf_counter()
        position = position.play(perfect.choose(position, 0))
        slowest = max(slowest, time.perf_counter() - began)
    print(f"perfect against itself on birdcage:12: {len(position.moves)} moves, the slowest {slowest:.2f} s")


if __name__ == "__main__":
    solved_positions()
    slowest_perfect_move()
    matches(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
