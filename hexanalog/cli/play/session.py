"""One game at the keyboard: moves, commands, the swap rule and saving."""

import sys
from contextlib import suppress
from pathlib import Path

from rich.console import Console

import hexanalog as ha
from hexanalog.basics.errors import InputError
from hexanalog.basics.files import unused_path, write_atomically
from hexanalog.basics.phrases import printable, quoted
from hexanalog.cli.play.opponents import Opponent
from hexanalog.formats.position_text import split_moves
from hexanalog.formats.records.writing import kind_for, leads_to, notice_losses, write_record
from hexanalog.games.position import PASS, SPECIAL_MOVES, SWAP_SIDES
from hexanalog.machines import swap_rule
from hexanalog.views import terminal, wording

HELP = "Type a move, or: undo, field (show or hide it), hint (the machine's choice for you), save FILE, quit."


class Session:
    def __init__(
        self, position: ha.Position, human: str, opponent: Opponent, out: Console, *, field: bool, swap: bool
    ) -> None:
        self.position = position
        self.human = human
        self.file: Path | None = None
        self._opponent = opponent
        self._out = out
        self._field = field
        self._swap = swap
        self._before_own_moves: list[tuple[ha.Position, str]] = []
        self._saved = b""

    def run(self) -> None:
        self._answer_and_show()
        while True:
            # At a keyboard a lost game can still be undone; a script's game simply ends.
            if self.position.winner and not (sys.stdin.isatty() and self._before_own_moves):
                return
            prompt = "undo, save or quit> " if self.position.winner else f"{self.human}> "
            line = self._opponent.ask(self._out, prompt, self.position)
            try:
                if not self._obey(line):
                    return
            except InputError as error:
                self._out.print(str(error), style="red")

    def save_to(self, path: Path, *, force: bool = False) -> None:
        """Write the game now, and again after each move."""
        path = path.expanduser()
        kind = kind_for(path, self.position.game)
        data = write_record(self.position, kind, self._opponent.machine.name).encode()
        force = force or self._loses_nothing_in(path, kind)
        if not force and path != self.file and path.is_file() and path.read_bytes() not in (b"", data):
            raise occupied(path)
        write_atomically(path, data, force=force, precious=True)
        if path != self.file:
            notice_losses(self.position, kind)
        self.file = path
        self._saved = data

    def _loses_nothing_in(self, path: Path, kind: str) -> bool:
        """Whether the file holds just what was last saved there, or an earlier stage of this game."""
        with suppress(OSError):
            if path == self.file:
                return path.read_bytes() == self._saved
            return leads_to(path, self.position, kind)
        return False

    def rescue(self) -> None:
        """After Ctrl-C or a pulled cable: save the game, under a new name if it has none."""
        suffix = kind_for(None, self.position.game)
        if self.position.moves:
            with suppress(InputError):  # the command that resumes the game is printed in any case
                self.save_to(self.file or unused_path("hexanalog-game", suffix))
                self._out.print(f"\nThe game is kept in {printable(str(self.file))}.")

    def _obey(self, line: str) -> bool:
        """False to end the game. A link named like a command comes first; `/undo` is always the command."""
        if self.position.game.find_site(line) is not None:
            self._move(line)
            return True
        command, _, argument = (line.removeprefix("/") or "help").partition(" ")
        match command.lower():
            case "quit" | "q" | "exit" | "resign":
                return False
            case "help" | "?":
                self._out.print(HELP)
            case "undo" | "u":
                if not self._before_own_moves:
                    raise InputError("You have made no move to undo.")
                self.position, self.human = self._before_own_moves.pop()
                self._answer_and_show()
            case "field" | "f":
                self._field = not self._field
                self._show()
            case "hint":
                self._out.print(f"In your place: {wording.answer(self._opponent.read(self.position))}")
            case "save":
                name = argument.strip().strip("\"'") or self.file
                if not name:
                    raise InputError(f"Name a file, as in: save game.{kind_for(None, self.position.game)}")
                self.save_to(Path(name))
                self._out.print(f"Saved in {printable(str(name))}, and kept up to date from now on.")
            case _:
                self._move(line)
        return True

    def _move(self, line: str) -> None:
        game = self.position.game
        moves = list(split_moves(game, [line]))
        if len(moves) != 1:
            raise InputError(f"{quoted(line)} is not one move. {HELP}")
        move = moves[0]
        if game.find_site(move) is None and (special := SPECIAL_MOVES.get(move.lower())):
            if special == PASS:
                raise InputError("You can't pass.")
            if not self._swap:
                raise InputError("To allow the swap, start with --swap.")
            move = swap_rule.swap_move(game) if move.lower() == "swap" else special
        before = self.position, self.human
        self._advance(move)
        self._before_own_moves.append(before)
        self._answer_and_show()

    def _advance(self, move: str) -> None:
        self.position = self.position.play(move)
        if move == SWAP_SIDES and self.position.game.find_site(move) is None:
            players = self.position.game.players
            self.human = players[1 - players.index(self.human)]

    @property
    def _swap_is_open(self) -> bool:
        position = self.position
        has_opened = len(position.moves) == 1 and position.moves != (PASS,)
        return self._swap and has_opened and position.origin == position.game.start()

    def _reply(self) -> tuple[str, str]:
        position = self.position
        game = position.game
        if self._swap and position == game.start():
            move = swap_rule.fair_opening(game)
            return move, f"The machine opens at {printable(move)}, since you may swap."
        if self._swap_is_open and swap_rule.wants_swap(position):
            move = swap_rule.swap_move(game)
            return move, f"The machine takes your move over, by {move}."
        return self._opponent.reply(position)

    def _answer_and_show(self) -> None:
        answers = []
        if self.file:  # the reply may never come: the solver can fail, or the meter's user quit
            self.save_to(self.file)
        while self.position.to_play not in (None, self.human):
            self._opponent.follow(self.position)
            move, answer = self._reply()
            self._advance(move)
            answers.append(answer)
        self._show()
        for answer in answers:
            self._out.print(answer, style="bold")
        self._opponent.follow(self.position)
        if winner := self.position.winner:
            verdict = "You beat the machine." if winner == self.human else "The machine wins."
            self._out.print(f"{wording.state(self.position)}. {verdict}", style="bold")
            self._out.print(f"The game: {self.position}", soft_wrap=True)
        elif self._swap_is_open:
            self._out.print("Type swap to take that move over.")
        if self.file and answers:
            self.save_to(self.file)

    def _show(self) -> None:
        reading = self._opponent.read(self.position) if self._field else None
        self._out.print()
        terminal.show_board(self._out, self.position, reading, show_answer=False)
        self._out.print()


def occupied(path: Path) -> InputError:
    return InputError(
        f"{quoted(path, 200)} holds something else, or something that saving would lose, such as a result. "
        "To go on with a game there, give the file as the position. Otherwise choose another name, "
        "or use --save with --force."
    )
