import contextlib
import shlex
import sys
from functools import partial
from itertools import chain
from typing import Annotated

import typer
from rich.console import Console

import hexanalog as ha
from hexanalog.basics.errors import InputError, printable, quoted
from hexanalog.cli import options
from hexanalog.cli.opponents import AtTheBench, Simulation, ask
from hexanalog.formats.position_text import split_moves
from hexanalog.hardware.meter import read_kit
from hexanalog.machines.registry import machine_for
from hexanalog.solvers.registry import choose_solver
from hexanalog.views import terminal, wording
from hexanalog.views.report import position_json

_HELP = "Type a move, or: undo, field (show or hide it), hint (the machine's choice for you), help, quit."


def play(
    words: options.PositionOrMoves = None,
    side: Annotated[
        str | None,
        typer.Option(
            "--as", metavar="PLAYER", help="Your side: black, white, cut or short. By default you move next."
        ),
    ] = None,
    field: Annotated[bool, typer.Option("--field", help="Show the field from the start.")] = False,
    kit_folder: options.KitFolder = None,
    solver: options.Solver = "auto",
    ohms: options.Ohms = "1",
    volts: options.Volts = "1",
    settings: options.Settings = None,
    first: options.First = None,
    terminals: options.Terminals = None,
    as_json: options.Json = False,
) -> None:
    """Play against the machine, from the empty board or from any position.

    Example: `hexanalog play hex:7 --as white`
    """
    kit = ha.open_kit(kit_folder) if kit_folder else None
    position, values = options.setting_up(
        words, kit, options.part_values(ohms, volts, settings), terminals, first
    )
    players = position.game.players
    human = side.lower() if side else position.to_play or players[0]
    if human not in players:
        raise InputError(f"--as must be {' or '.join(players)}, not {quoted(side)}.")
    given = {"--solver": solver, "--ohms": ohms, "--volts": volts, "--kit": str(kit_folder or "")}
    flags = [(flag, value) for flag, value in given.items() if value not in ("auto", "1", "")]
    flags += [("--as", human), *(("--set", part) for part in settings or ())]

    solver = choose_solver(solver, machine_for(position.game).node_count)
    out = terminal.console(stderr=as_json)
    if kit:
        opponent: Simulation = AtTheBench(partial(read_kit, kit, solver=solver), kit, solver, out)
    else:
        opponent = Simulation(partial(ha.read, solver=solver, **values))
    opponent.read(position)  # a bad part or a missing solver must stop the game before it starts

    match = _Match(position, human, opponent, out, field)
    out.print(f"You are {human}; the machine is {'on your bench' if kit else f'solved by {solver}'}. {_HELP}")
    try:
        with contextlib.suppress(EOFError):
            match.run()
    finally:
        if not match.position.winner and match.position.moves:
            game, moves = position.game, match.position.moves
            again = moves[len(kit.position.moves) :] if kit else (game.name, *moves, *game.options)
            command = shlex.join([*again, *chain(*flags)])
            out.print(f"\nTo go on: hexanalog play {printable(command)}", soft_wrap=True)
    if as_json:
        options.print_json(position_json(match.position) | {"human": human, "solver": solver})


class _Match:
    def __init__(
        self, position: ha.Position, human: str, opponent: Simulation, out: Console, field: bool
    ) -> None:
        self.position = position
        self.out = out
        self._human = human
        self._opponent = opponent
        self._read = opponent.read
        self._field = field
        self._before_own_moves: list[ha.Position] = []

    def run(self) -> None:
        self._answer_and_show()
        while True:
            # At a keyboard a lost game can still be undone; a script's game simply ends.
            if self.position.winner and not (sys.stdin.isatty() and self._before_own_moves):
                return
            line = ask(self.out, "undo or quit> " if self.position.winner else f"{self._human}> ")
            try:
                if not self._obey(line):
                    return
            except InputError as error:
                self.out.print(str(error), style="red")

    def _obey(self, line: str) -> bool:
        """False to end the game. A link named like a command comes first; `/undo` is always the command."""
        is_site = self.position.game.find_site(line) is not None
        match "" if is_site else line.lower().removeprefix("/") or "help":
            case "quit" | "q" | "exit" | "resign":
                return False
            case "help" | "?":
                self.out.print(_HELP)
            case "undo" | "u":
                if not self._before_own_moves:
                    raise InputError("You have made no move to undo.")
                self.position = self._before_own_moves.pop()
                self._show()
                self._opponent.follow(self.position)
            case "field" | "f":
                self._field = not self._field
                self._show()
            case "hint":
                self.out.print(f"In your place: {wording.answer(self._read(self.position))}")
            case _:
                self._move(line)
        return True

    def _move(self, line: str) -> None:
        moves = list(split_moves(self.position.game, [line]))
        if len(moves) != 1:
            raise InputError(f"{quoted(line)} is not one move. {_HELP}")
        before, self.position = self.position, self.position.play(*moves)
        self._before_own_moves.append(before)
        self._answer_and_show()

    def _answer_and_show(self) -> None:
        answers = []
        while self.position.to_play not in (None, self._human):
            self._opponent.follow(self.position)
            move, answer = self._opponent.reply(self.position)
            self.position = self.position.play(move)
            answers.append(answer)
        self._show()
        for answer in answers:
            self.out.print(answer, style="bold")
        self._opponent.follow(self.position)
        if winner := self.position.winner:
            verdict = "You beat the machine." if winner == self._human else "The machine wins."
            self.out.print(f"{wording.state(self.position)}. {verdict}", style="bold")
            self.out.print(f"The game: {self.position}", soft_wrap=True)

    def _show(self) -> None:
        self.out.print()
        terminal.show_board(
            self.out, self.position, self._read(self.position) if self._field else None, show_answer=False
        )
        self.out.print()
