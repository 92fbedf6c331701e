"""Games as plain text: a game's name or size, then its moves, with colours or numbers if people like.

Titles may stand before the moves. After that each word is a move, a colour, a number or a result, and any
other is refused with its line.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from hexanalog.basics.errors import (
    InputError,
    TooLargeError,
    UnrecognisedError,
    collecting_notices,
    found_in,
    notify,
)
from hexanalog.basics.phrases import quoted
from hexanalog.formats.position_text import split_first, split_moves, split_setup, started_by
from hexanalog.formats.records.list_headings import Line, Section, sections
from hexanalog.formats.records.notes import Notes
from hexanalog.formats.records.record import ENDINGS, MAX_MOVES, LazyRecord, Move, Record, Setup, Step
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import SPECIAL_MOVES, SWAP_PIECES
from hexanalog.games.switching import SwitchingGame

_MAX_CHARACTERS = 1_000_000
# A `#` that starts the line or stands alone. One in quotation marks is part of a site's name.
_COMMENTED = re.compile(r'(?P<text>(?:"[^"]*"|[^"])*?)(?:^#|(?<!\S)#(?!\S))(?P<comment>.*)')
_SETTING = re.compile(r"(?<!\S)(?:(?P<flag>--[a-z]{2})|(?P<key>[a-z_-]{1,12})=)", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]{1,7}")
_LEADING_NUMBER = re.compile(r"[0-9]{1,7}(?![0-9-])")
_CELL = re.compile(r"[a-z]{1,2}\d+")
_LIKE_A_SITE = re.compile(r"[^\W\d]\w*[\d-][\w-]*")  # z9, or a link such as in-left
_RESULT = re.compile(r"1-0|0-1|[bw]\+[\w.]*")
_FILLER = re.compile(r"play|clear_board|moves?:?|-+")  # GTP's commands, a label, or a rule


@dataclass
class _Row:
    """What a line of moves holds. `count` is the move's number with which it starts, if any."""

    line: int
    count: int | None = None
    steps: list[Step] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    has_result: bool = False

    @property
    def moves(self) -> list[Move]:
        return [step for step in self.steps if isinstance(step, Move)]

    @property
    def length(self) -> int:
        """The number of moves, less a resignation."""
        return sum(not move.is_ending for move in self.moves)


def read_move_lists(text: str, given: Game | None, first: str | None) -> list[LazyRecord]:
    """`given` is the game that the user named, and `first` its starter, for a list that doesn't."""
    if len(text) > _MAX_CHARACTERS:
        raise UnrecognisedError("it is no record that hexanalog knows, and too large for a list of moves.")
    lines = [_line(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 2 * MAX_MOVES:
        raise TooLargeError(f"it is too long for a list of moves: the limit is {MAX_MOVES:,}.")
    records: list[LazyRecord] = []
    for section in sections(lines, given):
        section = _with_starter(section, first)
        for title in section.titles:
            _pass_over(section.game, title)
        records += [partial(_record, section.game, rows) for rows in _games(section.game, section.lines)]
    # A heading with no moves under it is a game only if there is no other.
    return records or [partial(Record, section.game, [])]


def _line(number: int, text: str) -> Line:
    """With its comment split off."""
    found = _COMMENTED.fullmatch(text) if "#" in text else None
    if not found:
        return Line(number, text)
    # With no space after it, the sign may start a move's number, as in #1 d4.
    if re.match(r"#[^\s#]", text) and re.search(rf"\b{_CELL.pattern}\b", text.lower()):
        notify(f"Line {number}, {quoted(text, 40)}, is taken for a comment, and is not read.")
    return Line(number, found["text"].strip(), found["comment"].strip())


def _with_starter(section: Section, first: str | None) -> Section:
    """A setting such as `first=short` may stand on any line. It is applied to the game, and taken out."""
    game = section.game
    if first and isinstance(game, SwitchingGame):
        game = started_by(game, first)
    lines = [*section.titles, *section.lines]
    game, texts = split_first(game, [line.text for line in lines])
    lines = [line._replace(text=text.strip()) for line, text in zip(lines, texts, strict=True)]
    title_count = len(section.titles)
    return Section(game, lines[:title_count], lines[title_count:])


@dataclass
class _GameRows:
    """The rows of one game, as far as they have been read."""

    rows: list[_Row] = field(default_factory=list)
    has_moves: bool = False
    has_ended: bool = False
    last_count: int = 0

    @property
    def is_under_way(self) -> bool:
        return self.has_moves and not self.has_ended

    @property
    def has_only_notes(self) -> bool:
        return all(isinstance(step, Notes) for row in self.rows for step in row.steps)

    def ends_before(self, row: _Row) -> bool:
        """A game ends with its result, or where the moves are numbered from 1 again."""
        counts_again = row.count == 1 and self.last_count > 1
        return counts_again or (self.has_ended and bool(row.moves))

    def add(self, row: _Row) -> None:
        self.rows.append(row)
        if row.count:
            self.last_count = row.count
        if row.moves:
            self.has_moves = True
        if row.has_result and self.has_moves:
            self.has_ended = True


def _games(game: Game, lines: Sequence[Line]) -> Iterator[list[_Row]]:
    by_number = _are_numbers(game, lines)
    current = _GameRows()
    for line in lines:
        if line.text and not current.is_under_way and _is_title(game, line.text, by_number=by_number):
            _pass_over(game, line)
            continue
        with found_in(f"line {line.number}"):
            row = _row_of_numbers(game, line) if by_number else _row(game, line)
        if line.comment:
            row.steps.append(Notes({"C": [line.comment]}))
        if current.ends_before(row):
            yield current.rows
            current = _GameRows()
        current.add(row)
    if not current.has_only_notes:
        yield current.rows


def _record(game: Game, rows: Sequence[_Row]) -> Record:
    record = Record(game, [step for row in rows for step in row.steps])
    _check_one_game(record, rows)
    _notice_stray_number(rows)
    _notice_paragraphs(record, rows)
    return record


def _notice_paragraphs(record: Record, rows: Sequence[_Row]) -> None:
    """An empty line between two runs of lines may be a slip, or may part two games."""
    paragraphs: list[list[_Row]] = [[]]
    last_line = 0
    for row in rows:
        if row.line > last_line + 1:
            paragraphs.append([])
        if row.length:
            paragraphs[-1].append(row)
        last_line = row.line
    runs = [paragraph for paragraph in paragraphs if len(paragraph) > 1]
    if len(runs) > 1 and runs[1][0].count is None and not _is_won(record):
        notify(
            f"Line {runs[1][0].line} follows an empty line, and is read as more of the same game. "
            f"If it starts another, put {quoted(record.game.name)} above it."
        )


def _notice_stray_number(rows: Sequence[_Row]) -> None:
    """A number that counts moves or rounds is at most two more than the one before."""
    earlier = 0
    for row in rows:
        for number in row.numbers:
            if not earlier <= number <= earlier + 2:
                notify(
                    f"Line {row.line}: the number {number} is not read, since it is no move and counts none."
                )
                return
            earlier = number


def _check_one_game(record: Record, rows: Sequence[_Row]) -> None:
    """Refuse lines that could each be a game. One game has a round or less on each line, or numbers them."""
    game = record.game
    several = [row for row in rows if row.length > 1]
    if len(several) < 2 or all(row.length <= game.period for row in several):
        return
    unnumbered = [row for row in _not_numbered_on(game, rows) if row is not several[0] and row.length > 1]
    if unnumbered and not _is_one_finished_game(record, several[-1]):
        raise InputError(
            f"lines {several[0].line} and {unnumbered[0].line} could be two games, or one. Put one game's "
            f"moves on one line, or number them. For several games, start each with {quoted(game.name)}."
        )


def _not_numbered_on(game: Game, rows: Sequence[_Row]) -> Iterator[_Row]:
    """The rows that start with neither the next move's number nor the next round's."""
    moves_made = 0
    for row in rows:
        next_move = moves_made + 1
        next_round = moves_made / game.period + 1
        if row.count not in (next_move, next_round):
            yield row
        moves_made += row.length


def _is_one_finished_game(record: Record, last: _Row) -> bool:
    """Whether the last line wins, and needs the lines above it to do so."""
    return _is_won(record) and not _is_won(Record(record.game, last.steps))


def _is_won(record: Record) -> bool:
    with suppress(InputError), collecting_notices():
        return record.replay().winner is not None
    return False


def _row(game: Game, line: Line) -> _Row:
    where = f"line {line.number}"
    row = _Row(line.number)
    if (count := _LEADING_NUMBER.match(line.text)) and game.find_site(line.text.split()[0]) is None:
        row.count = int(count[0])
    stones, to_play, rest = split_setup(game, [line.text])
    if stones or to_play:
        sites = {game.player_index(player) + 1: names for player, names in stones.items()}
        row.steps.append(Setup(sites, game.player_index(to_play) if to_play else None, where))
    _add_words(row, game, split_moves(game, rest))
    return row


def _add_words(row: _Row, game: Game, words: Iterable[str]) -> None:
    where = f"line {row.line}"
    mover = None
    for word in words:
        small = word.lower()
        if game.find_site(word) is not None:
            row.steps.append(Move(word, where, mover))
            mover = None
        elif (colour := _colour(game, small)) is not None:
            mover = colour
        elif _NUMBER.fullmatch(word):
            row.numbers.append(int(word))
        elif _RESULT.fullmatch(small):
            row.has_result = True
        elif not _FILLER.fullmatch(small):
            row.steps.append(Move(small, where, mover))  # a special move, or one that the replay refuses
            if small in ENDINGS:
                row.has_result = True
            mover = None
    # A table may have the colour after its move. After a longer line it names the winner.
    moves = row.moves
    if mover is not None and len(moves) == 1 and moves[0].mover is None:
        row.steps[-1] = moves[0]._replace(mover=mover)


def _colour(game: Game, word: str) -> int | None:
    """The index of the player that `black`, `b` or `b:` names."""
    for index, player in enumerate(game.players):
        if word.rstrip(":") in (player, player[0]):
            return index
    return None


def _are_numbers(game: Game, lines: Sequence[Line]) -> bool:
    """Whether all the moves are numbers. OpenSpiel lists each as its site's place in board order, from 0."""
    rows = [_words(game, line.text) for line in lines if not _is_title(game, line.text, by_number=True)]
    words = [word for row in rows for word in row]
    if not words or not all(_NUMBER.fullmatch(word) and game.find_site(word) is None for word in words):
        return False
    if not isinstance(game, Hex):
        raise InputError(
            f"its moves are numbers, which are read only for Hex. Name the sites, as in {game.sites[0]}."
        )
    notify("The moves are numbers, so they are read as OpenSpiel counts: 0 is a1, 1 is b1, and so on.")
    return True


def _row_of_numbers(game: Game, line: Line) -> _Row:
    row = _Row(line.number)
    swap = len(game.sites)
    for number in map(int, _words(game, line.text)):
        if number > swap:
            raise InputError(f"the number {number} is no cell. They count from 0 to {swap - 1}.")
        row.steps.append(Move(SWAP_PIECES if number == swap else game.sites[number], f"line {line.number}"))
    return row


def _words(game: Game, text: str) -> list[str]:
    return list(split_moves(game, [text.strip("[]() ")]))


def _is_title(game: Game, text: str, *, by_number: bool) -> bool:
    """Prose may mention a move, but doesn't start or end with one, or hold two in a row."""
    if _has_setting(game, text):
        return False
    words = _words(game, text)
    if by_number and all(map(_NUMBER.fullmatch, words)):
        return False
    words = [word for word in words if not _is_beside_a_move(game, word)]
    if not words:
        return False
    is_move = [_is_move(game, word) for word in words]
    starts_with_one = is_move[0] or bool(_CELL.fullmatch(words[0].lower()))
    has_two_in_a_row = any(one and other for one, other in pairwise(is_move))
    return not (starts_with_one or is_move[-1] or has_two_in_a_row)


def _has_setting(game: Game, text: str) -> bool:
    """A flag would change the game, so it is refused and not dropped."""
    keys = (*game.players, "to_play", "to-play", "turn")
    return any(found["flag"] or found["key"].lower() in keys for found in _SETTING.finditer(text))


def _is_move(game: Game, word: str) -> bool:
    return game.find_site(word) is not None or word.lower() in (*SPECIAL_MOVES, *ENDINGS)


def _is_beside_a_move(game: Game, word: str) -> bool:
    """Whether it is a colour, a number, a result or a filler, and not a site that is named like one."""
    if game.find_site(word) is not None:
        return False
    small = word.lower()
    return _colour(game, small) is not None or any(
        kind.fullmatch(small) for kind in (_NUMBER, _FILLER, _RESULT)
    )


def _pass_over(game: Game, title: Line) -> None:
    """A title is harmless, unless it names a site or could be a mistyped one."""
    words = _words(game, title.text)
    could_be_a_slip = len(words) == 1 and _LIKE_A_SITE.fullmatch(words[0])
    names_a_site = any(game.find_site(word) is not None for word in words)
    if could_be_a_slip or names_a_site or _has_setting(game, title.text):
        notify(f"Line {title.number}, {quoted(title.text, 40)}, is taken for a title, and is not read.")
