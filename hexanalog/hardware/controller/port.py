"""A built board over its serial port. The protocol is described in docs/controller.md."""

import time
from binascii import crc_hqx
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

from hexanalog.basics.errors import IllegalMoveError, InputError, SolverError, notify
from hexanalog.basics.phrases import listing, quoted
from hexanalog.games.position import FREE, Position
from hexanalog.hardware.controller.design import Controller
from hexanalog.hardware.controller.firmware import SKETCH
from hexanalog.hardware.controller.opening import CLOSE_OTHERS, open_port
from hexanalog.hardware.controller.sensing import Sensed
from hexanalog.hardware.controller.trouble import Trouble, find_trouble
from hexanalog.hardware.kit import Kit
from hexanalog.hardware.meter import builder_s_meter
from hexanalog.machines.read import Simulation
from hexanalog.machines.reading import Reading

if TYPE_CHECKING:
    from serial import Serial

PROTOCOL = "1"
BAUD = 115_200
# Opening the port restarts a Nano, and its bootloader then listens for up to two seconds.
PATIENCE_SECONDS = 8.0
_ASK_AGAIN_SECONDS = 1.0
# The ATmega328P's converter is typically within two of its steps of 4.9 mV.
RESOLUTION_VOLTS = 0.01
_LONGEST_LINE = 2_000


class State(NamedTuple):
    """What the board senses, reads and shows. Volts are scaled to a supply of exactly 5 V."""

    board: tuple[int, ...]
    volts: dict[str, float]
    lamp: str | None
    trouble: Trouble

    def reading(self, perfect: Simulation, position: Position) -> Reading:
        return builder_s_meter(perfect, position, self.volts).read(position)


class SelfTest(NamedTuple):
    """What failed."""

    lamps: list[str]
    sites: list[str]


@dataclass(frozen=True)
class LiveBoard:
    kit: Kit
    controller: Controller
    name: str
    line: "Serial"

    def state(self) -> State:
        sites = self.controller.game.sites
        nodes = self.controller.measured
        with self._answer("read", "board") as fields:
            board = tuple("012".index(digit) for _, digit in zip(sites, fields["board"], strict=True))
            volts = dict(zip(nodes, map(float, fields["volts"].split(",")), strict=True))
            lamp = None if fields["lamp"] == "-1" else sites[int(fields["lamp"])]
            unsteady = _marked(sites, fields.get("unsteady", ""))
            loose = _marked(sites, fields.get("loose", ""))
        trouble = find_trouble(self.kit, Sensed(board, tuple(volts.values())), unsteady, loose)
        return State(board, volts, lamp, trouble)

    def trusted_state(self) -> State:
        """Raises SolverError if a fault hides the board's position, and warns of any other."""
        state = self.state()
        report = state.trouble.report(self.kit)
        if state.trouble.hides_position:
            raise SolverError(report)
        if report:
            notify(report)
        return state

    def self_test(self) -> SelfTest:
        with self._answer("test", "bad_lamps") as fields:
            lamps = _marked(self.controller.lamp_names, fields["bad_lamps"])
            sites = _marked(self.controller.game.sites, fields["bad_sites"])
            return SelfTest(lamps, sites)

    def position(self, state: State, expected: Position | None = None) -> Position:
        """The board's. It doesn't know in which order its moves were made, so that is board order."""
        if expected is not None:
            if wrong := differences(expected, state):
                raise InputError(f"The board is not in the position {expected}: {wrong}.")
            return expected
        built = self.kit.position
        game = self.controller.game
        made = list(zip(game.sites, state.board, built.board.tolist(), strict=True))
        waiting = [[site for site, now, was in made if now == player != was] for player in (1, 2)]
        has_changed = any(was not in (FREE, now) for _, now, was in made)
        if has_changed or (game.mover_by_count(*map(state.board.count, (1, 2))) is None):
            raise InputError(
                f"No game leads to what the board shows: {differences(built, state)}. "
                "Check those moves' wires, or take every move back and run `hexanalog diagnose`."
            )
        moves = [waiting[built.mover_after(count)].pop(0) for count in range(sum(map(len, waiting)))]
        try:
            return built.play(*moves)
        except IllegalMoveError:  # in this order the game would have ended sooner
            owned = ([site for site, now, _ in made if now == player] for player in (1, 2))
            return game.setup(dict(zip(game.players, owned, strict=True)))

    @contextmanager
    def _answer(self, command: str, field: str) -> Iterator[dict[str, str]]:
        fields = self._ask(command, field)
        try:
            yield fields
        except (ValueError, LookupError):
            raise SolverError(f"{self.name} sent a line that doesn't fit this kit. {_UPLOAD}") from None

    def _ask(self, command: str, field: str) -> dict[str, str]:
        """A garbled line is asked for again, until patience runs out."""
        garbled = b""
        deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            self.line.reset_input_buffer()
            while time.monotonic() < deadline:
                self.line.write(f"{command}\n".encode())
                received = self.line.read_until(b"\n", _LONGEST_LINE).strip()
                if field in (fields := self._fields(received)):
                    return fields
                garbled = garbled if fields else received or garbled
        except Exception as error:
            # A vanished device raises OSError, or on POSIX termios.error, which has no nearer base.
            if not (isinstance(error, OSError) or type(error).__module__ == "termios"):
                raise
            raise SolverError(f"{self.name} has gone. Was the cable pulled out? {_IF_SHARED}") from None
        if garbled:
            line = quoted(garbled.decode("ascii", "replace"))
            raise SolverError(
                f"{self.name} sends only garbled lines, such as {line}. Check the cable. "
                f"{_UPLOAD} {_IF_SHARED}"
            )
        raise SolverError(
            f"{self.name} is silent after {PATIENCE_SECONDS:g} s. Is it the Nano's port? {_UPLOAD} "
            f"{_IF_SHARED}"
        )

    def _fields(self, received: bytes) -> dict[str, str]:
        """Empty unless the checksum holds."""
        content, _, check = received.rpartition(b" check=")
        if not content.startswith(b"hexanalog=") or check != b"%X" % crc_hqx(content, 0):
            return {}
        fields = dict(word.partition("=")[::2] for word in content.decode("ascii", "replace").split())
        if fields["hexanalog"] != PROTOCOL:
            raise InputError(
                f"{self.name} speaks protocol {quoted(fields['hexanalog'])}, which needs a newer hexanalog."
            )
        if fields.get("kit") != self.kit.firmware_id:
            raise InputError(
                f"{self.name} runs the firmware of another kit: {quoted(fields.get('kit'))}, "
                f"where this one is {quoted(self.kit.firmware_id)}. Name that kit, or upload this "
                f"one's {SKETCH}."
            )
        return fields


_UPLOAD = f"The Nano must run this kit's {SKETCH}."
# Not every program locks the port, and one that doesn't may take the answers away.
_IF_SHARED = f"If another program has the port open, it takes the answers. {CLOSE_OTHERS}"


def _marked(names: Sequence[str], digits: str) -> list[str]:
    return list(compress(names, map(int, digits)))


def differences(position: Position, state: State) -> str:
    """In words, what the board has where the position has something else. Empty if they agree."""
    holders = ("free", *(f"{player.capitalize()}'s" for player in position.game.players))
    sites = zip(position.game.sites, state.board, position.board.tolist(), strict=True)
    wrong = [(site, found) for site, found, wanted in sites if found != wanted]
    groups = {state: [site for site, found in wrong if found == state] for _, state in wrong}
    return "; ".join(
        f"{listing(names)} {'are' if names[1:] else 'is'} {holders[state]}" for state, names in groups.items()
    )


@contextmanager
def connect(kit: Kit | None, port: str) -> Iterator[LiveBoard]:
    if kit is None or kit.controller is None:
        raise InputError(
            "`port` reads a kit that was built with --controller nano, so it needs that kit's folder."
        )
    with open_port(port, BAUD, _ASK_AGAIN_SECONDS, PATIENCE_SECONDS) as line:
        yield LiveBoard(kit, kit.controller, f"The port {quoted(port, 200)}", line)


def read_port(kit: Kit | None, port: str, given: Position) -> tuple[Position, State]:
    """The board's position and its state. If moves were given, the board must have just those."""
    with connect(kit, port) as board:
        state = board.trusted_state()
        return board.position(state, None if given == board.kit.position else given), state
