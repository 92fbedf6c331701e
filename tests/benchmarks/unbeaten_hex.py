"""How much error the Hex machine `unbeaten` can bear. With `search`, find its values again instead."""

import sys
from itertools import islice
from pathlib import Path

import numpy as np

import hexanalog as ha
from hexanalog.experiments.tune.every_line import on_every_line
from hexanalog.experiments.tune.parameters import ParameterSpace
from hexanalog.experiments.tune.task import Task
from hexanalog.experiments.workers import Workers
from hexanalog.hardware.network import METER_OHMS

sys.path.append(str(Path(__file__).parents[1]))
from hex_certificate import certify_hex, ohms_of

GAME = ha.game("hex:4")
KIT_MILLIVOLTS = 5_000


def proved():
    ohms = ohms_of(ha.machine(GAME, "unbeaten", ohms="10k").to_dict())
    print(f"positions that White can reach: {certify_hex(4, 4, ohms):,}")
    most = next(each for each in (0.04, 0.035, 0.03, 0.025, 0.02) if certify_hex(4, 4, ohms, each))
    print(f"read exactly, it is proved for resistors within {most:.1%}")
    for tolerance in (0.02, 0.01):
        for millivolts in range(50, 0, -5):
            if certify_hex(4, 4, ohms, tolerance, millivolts / KIT_MILLIVOLTS, METER_OHMS):
                print(
                    f"a kit of {tolerance:.0%} parts is proved if it is read to {millivolts} mV", flush=True
                )
                break


def measured(builds=200):
    machine = ha.machine(GAME, "unbeaten")
    ohms = ohms_of(machine.to_dict())
    draw = np.random.default_rng(0)
    for tolerance in (0.01, 0.05, 0.1):
        kept = 0
        for _ in range(builds):
            parts = {name: each * (1 + draw.uniform(-tolerance, tolerance)) for name, each in ohms.items()}
            kept += ha.refute(GAME, "some", machine=machine.with_parts(parts)).verdict == "unbeaten"
        print(f"{tolerance:.0%} builds that can't be beaten: {kept} of {builds}", flush=True)


def search():
    """As `tune` does, but without stopping at a margin of 3%. The second run keeps to E96 values."""
    machine = ha.machine(GAME)
    with Workers(1, None) as workers:
        for e96, rounds in ((False, 38), (True, 16)):
            space = ParameterSpace.of(machine, gains=False, afresh=False)
            task = Task(space, opponents=[], seed=2, workers=workers, threads=1, seconds_left=lambda: 1.0)
            for each in islice(on_every_line(task, e96=e96, ample_margin=0.1), rounds):
                machine = each.better or machine
            print(each.news)
    print(ohms_of(machine.to_dict()))


if __name__ == "__main__":
    if "search" in sys.argv[1:]:
        search()
    else:
        proved()
        measured()
