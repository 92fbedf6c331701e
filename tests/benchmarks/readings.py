"""Single readings beside stock PySpice: time, growth in memory, and a cold start."""

import resource
import subprocess
import sys
from itertools import cycle, islice

import hexanalog as ha

from peers import mid_game, parts_of, seconds_each, stock_pyspice


def read(position):
    return ha.read(position, "ngspice").move


def growth_megabytes(work, items, count):
    work(items[0])
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for item in islice(cycle(items), count):
        work(item)
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def cold_seconds(*arguments):
    return seconds_each(
        lambda _: subprocess.run([sys.executable, *arguments], capture_output=True, check=True), [0], 5
    )


def main():
    positions = mid_game("hex:7", 100)
    ours = growth_megabytes(read, positions, 20_000)
    stock = growth_megabytes(stock_pyspice, [parts_of(ha.circuit(p)) for p in positions], 500)
    print(f"Growth on hex:7: {ours:.1f} MB in 20,000 readings; stock PySpice {stock:.0f} MB in 500")

    for name in ("hex:7", "hex:11"):
        positions = mid_game(name, 50)
        ours = seconds_each(read, positions)
        stock = seconds_each(stock_pyspice, [parts_of(ha.circuit(p)) for p in positions])
        print(f"One reading of {name}: {ours * 1e3:.2f} ms, {stock / ours:.1f}× stock PySpice")

    ours = cold_seconds("-m", "hexanalog", "inspect", "hex:7", "d4", "c5")
    stock = cold_seconds("-c", "import PySpice.Spice.Netlist, PySpice.Spice.NgSpice.Shared")
    print(f"inspect hex:7 from a cold start: {ours:.2f} s, {ours / stock:.1f}× the time to import PySpice")


if __name__ == "__main__":
    main()
