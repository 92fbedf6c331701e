"""A tank battle at the keyboard: against the commander, or between two people."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from rich.console import Console

import hexanalog as ha
from hexanalog.basics.errors import InputError
from hexanalog.basics.files import unused_path, write_atomically
from hexanalog.basics.phrases import printable, quoted
from hexanalog.basics.shell import join_command
from hexanalog.cli.output import print_json
from hexanalog.cli.play.keyboard import ask
from hexanalog.cli.play.session import occupied
from hexanalog.cli.tank.opening import WhichBattle
from hexanalog.solvers.registry import choose_solver
from hexanalog.tank import text as tank_text
from hexanalog.tank.battle import Battle, View
from hexanalog.tank.commander import Command
from hexanalog.tank.files import leads_to, played_as, write_battle
from hexanalog.tank.orders import HELP, parse_orders
from hexanalog.tank.terrain import PLAYERS
from hexanalog.views import terminal

_HELP = f"{HELP} Also: field, hint, save FILE, quit."
_LEAVING = ("quit", "q", "exit", "resign")
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the last part clears the scrollback too


def play(
    which: WhichBattle,
    side: str | None,
    field: bool,
    save: Path | None,
    solver: str,
    as_json: bool,
    force: bool,
) -> None:
    # Coins that a player could foresee would be no coins.
    battle = which.battle(secret=True)
    # Resuming in another seat would show the opponent's board.
    side = (side or played_as(which.words[0]) or PLAYERS[battle.mover]).lower()
    if side not in (*PLAYERS, "both"):
        raise InputError(f"--as must be red, blue or both, not {quoted(side)}.")
    solver = choose_solver(solver, len(battle.terrain.around))
    out = terminal.console(stderr=as_json)
    session = _BattleSession(battle, side, solver, out, field=field)
    if save:
        session.save_to(save, force=force)
    try:
        with suppress(EOFError):
            session.run()
    finally:
        session.say_goodbye()
    if as_json:
        report = tank_text.battle_json(session.battle)
        # Until it is over, only what both players know.
        hidden = () if session.battle.winner else ("seed", "moves", "stones")
        print_json({key: value for key, value in report.items() if key not in hidden} | {"solver": solver})


class _BattleSession:
    def __init__(self, battle: Battle, side: str, solver: str, out: Console, *, field: bool) -> None:
        self.battle = battle
        self._side = side
        self._solver = solver
        self._out = out
        self._field = field
        self._file: Path | None = None
        self._saved = b""

    def run(self) -> None:
        if self._side != "both":
            self._out.print(_HELP)
        while not self.battle.winner:
            if self._side in ("both", self.battle.to_play):
                self._human_move()
            else:
                self.battle = self.battle.after(self._command().orders)
            if self._file:
                self.save_to(self._file)
        self._out.print(tank_text.board_text(self.battle.views, width=self._out.width))
        self._tell(self.battle.views[0])

    def save_to(self, path: Path, *, force: bool = False) -> None:
        with suppress(RuntimeError):  # no such user
            path = path.expanduser()
        data = write_battle(self.battle, played_as=self._side).encode()
        try:
            present = path.read_bytes() if path.is_file() else b""
        except (OSError, ValueError):
            raise InputError(f"Can't save in {quoted(path, 200)}. Choose another name.") from None
        if not (force or present in (b"", self._saved) or leads_to(path, self.battle)):
            raise occupied(path)
        write_atomically(path, data, force=True, precious=True)
        self._file = path
        self._saved = data

    def say_goodbye(self) -> None:
        """The moves are secret, so an unfinished battle goes to a file and not to the screen."""
        if self.battle.winner:
            if self._file:
                again = join_command([str(self._file), "--animate", "replay.gif"])
                self._out.print(f"To see it again: hexanalog review {printable(again)}", soft_wrap=True)
            return
        if not self.battle.moves:
            return
        if self._side == "both":
            self._clear()
        spare = unused_path("hexanalog-tank", "json")
        for path in (self._file, spare) if self._file else (spare,):
            try:
                self.save_to(path)
            except InputError as error:
                self._out.print(f"\nNot saved: {error}", style="red")
            else:
                again = join_command([str(path), "--save", str(path)])
                self._out.print(f"\nTo go on: hexanalog play {printable(again)}", soft_wrap=True)
                return

    def _command(self) -> Command:
        return ha.command(self.battle.views[self.battle.mover], self._solver)

    def _human_move(self) -> None:
        player = PLAYERS[self.battle.mover]
        view = self.battle.view(player)
        if self._side == "both":
            self._clear()
            # Announcements are public, and the player who has just moved wants to hear them too.
            for heard in view.reports[-1].announced:
                self._out.print(tank_text.sentence(heard, view.terrain), style="bold yellow")
            self._out.print(f"{tank_text.standing(self.battle)}\nHand over to {player.capitalize()}.")
            if ask(self._out, "Press Enter when only you can see> ").lower() in _LEAVING:
                raise EOFError
            self._out.print(_HELP)
        self._show(view)
        while self.battle.to_play == player:
            try:
                self._obey(ask(self._out, f"{player}> "), view)
            except InputError as error:
                self._out.print(f"Refused: {error}", style="red")

    def _obey(self, line: str, view: View) -> None:
        word, _, argument = line.partition(" ")
        match word.lower():
            case leaving if leaving in _LEAVING:
                raise EOFError
            case "" | "help" | "?":
                self._out.print(_HELP)
            case "undo":
                raise InputError("what a move has revealed can't be taken back.")
            case "field":
                self._field = not self._field
                self._show(view)
            case "hint":
                self._out.print(f"In your place, the commander would order {self._command().move}.")
            case "save":
                self.save_to(Path(argument.strip().strip("\"'") or self._file or "battle.json"))
                self._out.print(f"Saved in {printable(str(self._file))}, and kept up to date from now on.")
            case _:
                orders = parse_orders(line, view.terrain, view.tanks)
                if not orders and re.fullmatch(r"(?i)all\W+[ns]?[ew]", line):
                    raise InputError("no tank can go that way. To move none, type hold.")
                self.battle = self.battle.after(orders)

    def _show(self, view: View) -> None:
        self._out.print()
        field = self._command() if self._field else None
        self._out.print(tank_text.board_text([view], field, self._out.width))
        self._tell(view)

    def _tell(self, view: View) -> None:
        for line in tank_text.announcements(view):
            self._out.print(line, style="bold yellow")
        self._out.print(tank_text.standing(self.battle), style="bold")

    def _clear(self) -> None:
        # Or the up arrow would recall the other player's orders.
        if readline := sys.modules.get("readline"):
            readline.clear_history()
        self._out.file.write(_CLEAR if self._out.is_terminal else "\f\n")
