import shlex
import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer
from rich.console import Console

import hexanalog as ha
from hexanalog.basics.errors import InputError, printable, quoted
from hexanalog.cli import options
from hexanalog.formats.position_text import split_moves
from hexanalog.machines.registry import machine_for
from hexanalog.solvers.registry import choose_solver
from hexanalog.views import terminal, wording
from hexanalog.views.report import position_json

_HELP = "Type a move, or: undo, field (show or hide it), hint (the machine's choice for you), help, quit."


def play(
    words: options.PositionWords,
    side: Annotated[
        str | None,
        typer.Option(
            "--as", metavar="PLAYER", help="Your side: black, white, cut or short. By default you move next."
        ),
    ] = None,
    field: Annotated[bool, typer.Option("--field", help="Show the field from the start.")] = False,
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
    position = ha.position(*words, terminals=terminals, first=first)
    players = position.game.players
    human = side.lower() if side else position.to_play or players[0]
    if human not in players:
        raise InputError(f"--as must be {' or '.join(players)}, not {quoted(side)}.")
    solver = choose_solver(solver, machine_for(position.game).node_count)
    read = partial(ha.read, solver=solver, **options.part_values(ohms, volts, settings))
    read(position)  # a bad part or a missing solver must stop the game before it starts

    match = _Match(position, human, read, terminal.console(stderr=as_json), field)
    match.out.print(f"You are {human}; the machine is solved by {solver}. {_HELP}")
    try:
        match.run()
    finally:
        if not match.position.winner and match.position.moves:
            again = [
                position.game.name,
                *match.position.moves,
                "--as",
                human,
                *_repeated(first, terminals, ohms, volts, settings),
            ]
            match.out.print(f"\nTo go on: hexanalog play {printable(shlex.join(again))}", soft_wrap=True)
    if as_json:
        options.print_json(position_json(match.position) | {"human": human, "solver": solver})


def _repeated(
    first: str | None, terminals: tuple[str, str] | None, ohms: str, volts: str, settings: list[str] | None
) -> list[str]:
    """The options that a resumed game needs again."""
    given = [
        ("--first", first),
        ("--ohms", ohms),
        ("--volts", volts),
        *(("--set", part) for part in settings or ()),
    ]
    words = [word for flag, value in given if value and value != "1" for word in (flag, value)]
    return [*words, "--terminals", *terminals] if terminals else words


class _Match:
    def __init__(
        self,
        position: ha.Position,
        human: str,
        read: Callable[[ha.Position], ha.Reading],
        out: Console,
        field: bool,
    ) -> None:
        self.position = position
        self.out = out
        self._human = human
        self._read = read
        self._field = field
        self._before_own_moves: list[ha.Position] = []

    def run(self) -> None:
        self._answer_and_show()
        while True:
            # At a keyboard a lost game can still be undone; a script's game simply ends.
            if self.position.winner and not (sys.stdin.isatty() and self._before_own_moves):
                return
            self.out.print(
                "undo or quit> " if self.position.winner else f"{self._human}> ", end="", style="bold"
            )
            line = sys.stdin.readline()
            if not line or not sys.stdin.isatty():
                self.out.print(printable(line.strip()))
            try:
                if not line or not self._obey(line.strip()):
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
            reading = self._read(self.position)
            assert reading.move is not None
            self.position = self.position.play(reading.move)
            answers.append(wording.answer(reading))
        self._show()
        for answer in answers:
            self.out.print(answer, style="bold")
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
