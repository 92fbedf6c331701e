"""How often the lamps and the bulbs show the ideal machine's move, and what a position costs."""

import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import hexanalog as ha
from hexanalog.basics.statistics import Share

# Each has 5 V from rail to rail, as a kit does. A current counts as its drop in 10 kΩ.
BOARDS = {"birdcage:4": (5, 1e4), "hex:7": (2.5, 1)}


def sample(game, count):
    return list(islice((p for p in ha.random_positions(game.start(), 2 * count, 1) if not p.winner), count))


def lamps(name, count):
    game = ha.game(name)
    volts, to_volts = BOARDS[name]
    perfect = ha.real_machine(game, ohms="10k", volts=volts)
    right = {5e-3: [], 1e-3: [], -1: []}
    real = []
    ours = 0.0
    plain = 0.0
    with tempfile.TemporaryDirectory() as folder:
        deck = Path(folder, "lamps.cir")
        for seed, position in enumerate(sample(game, count)):
            ideal = ha.read(position, "ideal", ohms="10k", volts=volts)
            deck.write_text(perfect.to_spice(position, lamps=True))
            began = time.perf_counter()
            lit = perfect.read_lamps(position).move
            between = time.perf_counter()
            subprocess.run(["ngspice", "-b", deck], capture_output=True, check=True)
            ours = ours + between - began
            plain = plain + time.perf_counter() - between

            others = (abs(each - ideal.level) for site, each in ideal.signals.items() if site != ideal.move)
            gap = min(others, default=1e9) * to_volts
            for clear in (each for each in right if gap > each):
                right[clear].append(lit in ideal.candidates)
            build = ha.real_machine(game, ohms="10k", volts=volts, tolerance="1%", offset="5mV", seed=seed)
            real.append(build.read_lamps(position).move in ideal.candidates)
    for clear, found in right.items():
        which = f"no other signal within {1e3 * clear:g} mV" if clear > 0 else "ties and all"
        print(f"{name}, ideal parts, {which}: {sum(found)} of {len(found)}")
    print(f"{name}, 1% parts and 5 mV offsets: {sum(real)} of {len(real)}")
    print(f"{name}: {1e3 * ours / count:.0f} ms a position, {ours / plain:.2f}× ngspice -b", flush=True)


def bulbs(count):
    game = ha.game("birdcage:4")
    for ohms, volts in ((1, 6.3), (47, 12), (470, 48)):
        kept = ha.compare_real(
            sample(game, count), ha.real_machine(game, ohms=ohms, volts=volts, bulbs=True)
        ).kept
        lost = Share(kept.trials - kept.hits, kept.trials)
        print(f"bulbs with {ohms} Ω on {volts} V: the brightest is not an ideal move in {lost}", flush=True)


if __name__ == "__main__":
    positions = int(sys.argv[1]) if sys.argv[1:] else 1000
    for board in BOARDS:
        lamps(board, positions)
    bulbs(positions)
