"""How much error `unbeaten` can bear in Hex. With `search`, find its values for hex:4 again instead."""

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
from helpers.hex_certificate import certify_hex, ohms_of

KIT_MILLIVOLTS = 5_000
# For each size, the rows of the manual's table: a tolerance, and the millivolts to which the kit is read.
KITS = {4: ((0.01, 45), (0.02, 25)), 5: ((0.01, 5),)}
BUILDS = {4: 200, 5: 50}


def proved(size):
    ohms = ohms_of(ha.machine(ha.game(f"hex:{size}"), "unbeaten", ohms="10k").to_dict())
    print(f"positions that White can reach: {certify_hex(size, size, ohms):,}")
    for tolerance, millivolts in KITS[size]:
        holds = bool(certify_hex(size, size, ohms, tolerance, millivolts / KIT_MILLIVOLTS, METER_OHMS))
        print(f"a kit of {tolerance:.0%} parts, read to {millivolts} mV, is proved: {holds}", flush=True)
    percent = 0
    while certify_hex(size, size, ohms, (percent + 1) / 100):
        percent += 1
    print(f"read exactly, it is proved for resistors within {percent}%")


def measured(size):
    game = ha.game(f"hex:{size}")
    machine = ha.machine(game, "unbeaten")
    ohms = ohms_of(machine.to_dict())
    draw = np.random.default_rng(0)
    for tolerance in (0.01, 0.05, 0.1):
        kept = 0
        for _ in range(BUILDS[size]):
            parts = {name: each * (1 + draw.uniform(-tolerance, tolerance)) for name, each in ohms.items()}
            kept += ha.refute(game, "some", machine=machine.with_parts(parts)).verdict == "unbeaten"
        print(f"{tolerance:.0%} builds that can't be beaten: {kept} of {BUILDS[size]}", flush=True)


def search():
    """As `tune` does, but without stopping at a margin of 3%. The second run keeps to E96 values."""
    machine = ha.machine(ha.game("hex:4"))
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
        for size in KITS:
            print(f"hex:{size}")
            proved(size)
            measured(size)
