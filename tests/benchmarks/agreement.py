"""The batch against single readings on 100,000 seeded positions of each game. It takes some minutes."""

import sys
from collections import Counter

import numpy as np

import hexanalog as ha

COUNT = 100_000

for name in sys.argv[1:] or ("hex:7", "birdcage:4"):
    game = ha.game(name)
    seen = Counter()
    sample = list(ha.random_positions(game.start(), COUNT, seed=1952))
    batch = ha.read_many(game, [position.board for position in sample])
    for index, position in enumerate(sample):
        found = tuple(game.sites[site] for site in np.flatnonzero(batch.candidates[index]))
        move = game.sites[batch.move[index]] if batch.move[index] >= 0 else None
        for solver in ("ideal", "ngspice", "exact") if index % 100 == 0 else ("ideal",):
            reading = ha.read(position, solver)
            seen[f"differ from {solver}"] += (move, found) != (reading.move, reading.candidates)
        seen.update(
            tied=len(found) > 1,
            finished=not found,
            islands=bool(reading.point) and bool(reading.circuit.reduction.floating.any()),
        )
    print(name, dict(seen), flush=True)
