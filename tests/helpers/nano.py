"""A built kit with its controller, simulated from the kit's CSV files alone.

simavr runs the compiled firmware, ngspice solves the resistors in their holes, and the chips are modelled
here by the numbers of their pins.
"""

import csv
import ctypes
import math
import os
import random
import re
import select
import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np

PROGRAMS = ("arduino-builder", "avr-gcc", "simavr", "gcc")
MULTIPLEXER_OHMS = (70, 180)
PIN_OHMS = 30
LED_VOLTS = 1.9
NOISE_VOLTS = 0.003
CLOCK_HERTZ = 16e6
MAINS_HERTZ = 50
# The Nano's pins by their numbers, as the chip's ports and bits, and as the converter's inputs.
PORTS = {
    **{5 + n: ("D", 2 + n) for n in range(6)},
    **{11 + n: ("B", n) for n in range(6)},
    **{19 + n: ("C", n) for n in range(6)},
}
FIRST_ANALOG = 19
REGISTERS = {"B": 0x24, "C": 0x27, "D": 0x2A}
CHANNEL_PINS = (13, 14, 15, 12, 1, 5, 2, 4)
OUTPUT_PINS = (15, 1, 2, 3, 4, 5, 6, 7)
_scratch = tempfile.TemporaryDirectory()


@cache
def _simavr():
    library = Path(_scratch.name, "nano.so")
    source = Path(__file__).with_suffix(".c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-O2", source, "-o", library, "-lsimavr", "-lelf"], check=True)
    loaded = ctypes.CDLL(str(library))
    loaded.start.restype = ctypes.POINTER(ctypes.c_uint8)
    loaded.cycles.restype = ctypes.c_uint64
    return loaded


@cache
def compiled(folder):
    """The firmware's file, and what the compiler said."""
    # One place for every sketch, so that Arduino's own library is compiled only once.
    built = Path(_scratch.name, "build")
    sketch = Path(_scratch.name, "firmware")
    shutil.rmtree(built / "sketch", ignore_errors=True)
    built.mkdir(exist_ok=True)
    shutil.copytree(Path(folder, "firmware"), sketch, dirs_exist_ok=True, copy_function=shutil.copyfile)
    command = (
        "arduino-builder -compile -hardware /usr/share/arduino-builder -hardware /usr/share/arduino/hardware "
        "-tools /usr/bin -fqbn arduino:avr:nano:cpu=atmega328 -warnings all "
        "-prefs compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ -build-path"
    )
    done = subprocess.run([*command.split(), built, sketch / "firmware.ino"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Path(
        shutil.move(built / "firmware.ino.elf", tempfile.mkdtemp(dir=_scratch.name))
    ), done.stdout + done.stderr


def _strip(hole):
    board, row, column = re.fullmatch(r"(\d+):([a-j]|[TB][+-])(\d+)", hole).groups()
    return (board, row, int(column) > 25) if row[1:] else (board, row > "e", int(column))


def _pins(row, count):
    """A chip's strips by the numbers of its pins, which count anticlockwise from the bottom left."""
    board, _, column = _strip(row["from"])
    half = range(column, column + count // 2)
    return dict(enumerate([*((board, True, c) for c in half), *((board, False, c) for c in half[::-1])], 1))


class Nano:
    """One at a time, since the library holds one chip. `parts` and `loose` may be changed before `play`.

    `supply` is the volts at the 5V pin. An address pin that nothing drives follows the mains' hum.
    """

    def __init__(self, folder, seed=0, supply=4.6):
        self.supply = supply
        self._step = supply / 1024
        self.loose = set()  # the names of parts that make no contact, a move's wires among them
        self.parts, self._moves = (
            list(csv.DictReader(Path(folder, name).read_text("utf-8-sig").splitlines()))
            for name in ("wiring.csv", "moves.csv")
        )
        self.sent = bytearray()
        self._draw = random.Random(seed)
        self._lock = threading.RLock()
        self._drivers = [_pins(row, 16) for row in self.parts if row["kind"] == "74hc595"]
        self._shifted = [0] * len(self._drivers)
        self._latched = [255] * len(self._drivers)
        self._listener = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_int)(self._hear)
        self._memory = _simavr().start(bytes(compiled(Path(folder).resolve())[0]), self._listener)
        self.rebuild()
        self.play([])
        self._clocks = list({self._net(pins[n]) for pins in self._drivers for n in (11, 12)} & {*self._ports})
        for number, net in enumerate(self._clocks):
            _simavr().watch(ord(self._ports[net][0]), self._ports[net][1], ctypes.c_long(number))

    def rebuild(self, tolerance=0.01):
        """Draw other resistors, other multiplexers and another converter."""
        draw = self._draw.uniform
        self._ohms = {
            row["part"]: float(row["ohms"]) * (1 + draw(-tolerance, tolerance))
            if row["kind"] == "resistor"
            else draw(*MULTIPLEXER_OHMS)
            for row in self.parts
        }
        self._offset = draw(-1, 1) * self._step
        self._bow = draw(-0.5, 0.5) * self._step

    def play(self, moves):
        """Put the board as built, and make these moves, each a site and a player."""
        changes = [row for row in self._moves if (row["site"], row["player"]) in set(moves)]
        pulled = {row["part"] for row in changes if row["action"] == "remove"}
        rows = [row for row in self.parts if row["part"] not in pulled]
        rows += [row | {"kind": "wire"} for row in changes if row["action"] == "add"]
        with self._lock:
            self._wire([row for row in rows if row["part"] not in self.loose])

    def run(self, seconds):
        with self._lock:
            assert not _simavr().run(int(seconds * CLOCK_HERTZ)), "the chip has crashed"

    def lit(self):
        """The names of the lamps that draw current."""
        high = {
            self._net(pins[pin])
            for pins, bits in zip(self._drivers, self._latched, strict=True)
            for bit, pin in enumerate(OUTPUT_PINS)
            if bits >> bit & 1 and self._are_on(pins, {16: 1, 10: 1, 8: 0, 13: 0})
        }
        return [
            name for name, (anode, cathode) in self._lamps.items() if anode in high and cathode in self._sinks
        ]

    def say(self, text):
        for letter in text:
            _simavr().receive(letter)

    def wire_at(self, chip, pin):
        """The row of the wire in the strip of a multiplexer's pin, and which of its ends lies there."""
        strip = _pins(next(row for row in self.parts if row["part"] == chip), 16)[pin]
        wires = (row for row in self.parts if row["kind"] == "wire")
        return next((row, end) for row in wires for end in ("from", "to") if _strip(row[end]) == strip)

    def swap_channels(self, one, other):
        """Exchange two sense wires. Channels are counted from 0 over the multiplexers U2, U3 and so on."""
        first, first_end = self.wire_at(f"U{2 + one // 8}", CHANNEL_PINS[one % 8])
        second, second_end = self.wire_at(f"U{2 + other // 8}", CHANNEL_PINS[other % 8])
        first[first_end], second[second_end] = second[second_end], first[first_end]

    def _net(self, strip):
        return self._nets.get(strip, strip)

    def _are_on(self, pins, levels):
        return all(self._net(pins[pin]) == self._rails[level] for pin, level in levels.items())

    def _wire(self, rows):
        def ends(row):
            return self._net(_strip(row["from"])), self._net(_strip(row["to"]))

        wires = nx.Graph((_strip(row["from"]), _strip(row["to"])) for row in rows if row["kind"] == "wire")
        self._nets = {strip: min(net, key=str) for net in nx.connected_components(wires) for strip in net}
        (nano,) = (_pins(row, 30) for row in rows if row["kind"] == "nano")
        self._rails = self._net(nano[29]), self._net(nano[27])
        self._ports = {self._net(nano[pin]): place for pin, place in PORTS.items()}
        self._inputs = [self._net(nano[FIRST_ANALOG + n]) for n in range(8)]
        chips = [(row["part"], _pins(row, 16)) for row in rows if row["kind"] == "74hc4051"]
        self._multiplexers = {self._net(pins[3]): (pins, self._ohms[name]) for name, pins in chips}
        self._lamps = {row["part"]: ends(row) for row in rows if row["kind"] == "led"}
        resistors = [(*ends(row), self._ohms[row["part"]]) for row in rows if row["kind"] == "resistor"]
        own = [each for each in resistors if {*each[:2]} & {*self._inputs}]
        self._sinks = {one: ohms for one, other, ohms in own if other == self._rails[0]}
        self._tests = {other: (one, ohms) for one, other, ohms in own if other in self._multiplexers}
        tapped = {self._net(pins[pin]) for _, pins in chips for pin in CHANNEL_PINS}
        self._solve([each for each in resistors if each not in own], sorted(tapped, key=str))
        self._known = {}

    def _solve(self, resistors, tapped):
        """One sweep in ngspice gives each tap's volts, and how a current into any tap changes them."""
        name = {
            net: f"n{index}" for index, net in enumerate({*tapped, *(n for r in resistors for n in r[:2])})
        }
        name |= {self._rails[0]: "0", self._rails[1]: "plus"}
        lines = [
            "* kit",
            f"Vusb plus 0 {self.supply}",
            "Vstep step 0 0",
            ".options reltol=1e-9 vntol=1e-10",
            f".dc Vstep 0 {len(tapped)} 1",
        ]
        lines += [f"R{n} {name[one]} {name[other]} {ohms}" for n, (one, other, ohms) in enumerate(resistors)]
        lines += [f"Rleak{node} {node} 0 1e10" for node in set(name.values())]
        lines += [
            f"B{n} 0 {name[net]} I = 1u * u(0.5 - abs(v(step) - {n}))" for n, net in enumerate(tapped, 1)
        ]
        deck = Path(_scratch.name, "kit.cir")
        raw = Path(_scratch.name, "kit.raw")
        deck.write_text("\n".join([*lines, ".end\n"]))
        subprocess.run(["ngspice", "-n", "-b", "-r", raw, deck], capture_output=True, check=True)
        header, _, body = raw.read_bytes().partition(b"Binary:\n")
        vectors = re.findall(r"(?m)^\t\d+\t(\S+)", header.decode())
        found = dict(zip(vectors, np.frombuffer(body).reshape(-1, len(vectors)).T, strict=True))
        volts = np.array([found.get(f"v({name[net]})", np.zeros(len(tapped) + 1)) for net in tapped])
        self._taps = {net: index for index, net in enumerate(tapped)}
        self._volts = volts[:, 0]
        self._mutual = (volts[:, 1:] - volts[:, :1]) / 1e-6

    def _level(self, net):
        """What the Nano drives this net to, or None."""
        if net not in self._ports:
            return None
        port, bit = self._ports[net]
        is_output, is_high = (self._memory[REGISTERS[port] + n] >> bit & 1 for n in (0, 1))
        return is_high if is_output else None

    def _hum(self):
        return int(2 * MAINS_HERTZ * _simavr().cycles() / CLOCK_HERTZ) % 2

    def _reached(self, net):
        """The tap that the multiplexers join an input to, and their ohms."""
        total = 0.0
        while net in self._multiplexers:
            pins, ohms = self._multiplexers[net]
            address = [self._level(self._net(pins[pin])) for pin in (11, 10, 9)]
            address = [self._hum() if level is None else level for level in address]
            if not self._are_on(pins, {16: 1, 8: 0, 7: 0, 6: 0}):
                return 0, 1e10
            net = self._net(pins[CHANNEL_PINS[address[0] + 2 * address[1] + 4 * address[2]]])
            total += ohms
        return self._taps[net], total

    def _input_volts(self):
        inputs = [net for net in self._inputs if net in self._multiplexers]
        taps, series = zip(*map(self._reached, inputs), strict=True)
        ohms = self._mutual[np.ix_(taps, taps)] + np.diag(series)
        resting = self._volts[list(taps)]
        tests = [self._tests.get(net, (None, 0)) for net in inputs]
        levels = [self._level(pin) for pin, _ in tests]
        pulls = [1e15 if at is None else test[1] + PIN_OHMS for test, at in zip(tests, levels, strict=True)]
        amps = np.linalg.solve(
            ohms + np.diag(pulls), [self.supply * (level or 0) for level in levels] - resting
        )
        return dict(zip(inputs, (resting + ohms @ amps).tolist(), strict=True))

    def _millivolts(self, net):
        if net in self._sinks:
            volts = (self.supply - LED_VOLTS) / (1 + PIN_OHMS / self._sinks[net]) * bool(self.lit())
        else:
            if (state := (*self._memory[0x24:0x2C], self._hum())) not in self._known:
                self._known[state] = self._input_volts()
            volts = self._known[state].get(net, 0)
        volts += self._offset + self._bow * math.sin(volts * 1.9) + self._draw.gauss(0, NOISE_VOLTS)
        # simavr scales by 1023 where the datasheet has 1024, so it is handed the volts of the right code.
        return math.ceil(min(max(round(volts / self._step), 0), 1023) * 5000 / 1023)

    def _hear(self, event, value):
        if event == 0:
            return self._millivolts(self._inputs[value])
        if event == 1:
            self.sent.append(value)
        elif value:
            self._clock(self._clocks[event - 2])
        return 0

    def _clock(self, net):
        carried = {
            self._net(pins[9]): bits >> 7 for pins, bits in zip(self._drivers, self._shifted, strict=True)
        }
        for index, pins in enumerate(self._drivers):
            if self._net(pins[12]) == net:
                self._latched[index] = self._shifted[index]
            if self._net(pins[11]) == net:
                data = carried.get(self._net(pins[14])) or self._level(self._net(pins[14])) or 0
                self._shifted[index] = (self._shifted[index] << 1 | data) & 255

    @contextmanager
    def on_port(self, hands=lambda: None, garble=lambda data: data):
        """Its serial port as a pseudo-terminal. `hands` is called between slices, and says when to unplug."""
        ours, theirs = os.openpty()
        stop = threading.Event()

        def serve():
            while not stop.is_set() and not hands():
                if select.select([ours], [], [], 0)[0]:
                    self.say(os.read(ours, 16))
                self.run(0.02)
                os.write(ours, garble(bytes(self.sent)))
                self.sent.clear()
            os.close(ours)

        import tty

        tty.setraw(theirs)
        thread = threading.Thread(target=serve)
        name = os.ttyname(theirs)
        thread.start()
        try:
            yield name
        finally:
            stop.set()
            thread.join()
            os.close(theirs)


def moves_of(position):
    return [(site, player) for player, sites in position.stones.items() for site in sites]


def shown(nano, game):
    """The sites and players whose lamps are lit. The lamps are numbered in board order."""
    return [(*game.sites, *game.players)[int(name[1:]) - 1] for name in nano.lit()]
