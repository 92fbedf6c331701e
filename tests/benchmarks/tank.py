"""The commander against each baseline, with and without its circuit, on maps that it has never met."""

import resource
import time

import hexanalog as ha

if __name__ == "__main__":
    print("| Player | Against | Wins (95% interval) | Draws | Tanks left to each |\n|---|---|---|---|---|")
    pairs = [(a, b) for b in ("random", "advance", "woods") for a in ("machine", "distance")] + [
        ("machine", "distance")
    ]
    slowest = 0
    for a, b in pairs:
        began = time.perf_counter()
        result = ha.match("tank:random", a, b, games=1000, seed=1952, jobs=2)
        slowest = max(slowest, time.perf_counter() - began)
        left = "{:.1f} and {:.1f}".format(*result.survivors)
        print(
            f"| `{a}` | `{b}` | {result.share(0)} | {result.draws / result.games:.1%} | {left} |", flush=True
        )
    own, worker = (
        resource.getrusage(who).ru_maxrss / 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    print(f"The slowest match took {slowest:.0f} s on two cores, in {own + 2 * worker:.0f} MB in all.")
