"""A reading in the terminal: the board, the move and its reason, and tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hexanalog.basics.arrays import Number
from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import fraction_text
from hexanalog.circuits.operating_point import OperatingPoint
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.graph import GraphGame
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position
from hexanalog.machines.reading import Reading
from hexanalog.views import wording
from hexanalog.views.board_text import board_text
from hexanalog.views.overview import overview_text

MAX_TABLE_ROWS = 3_000
_GRAPH_ROWS = 60
_PIPE_WIDTH = 200
_ROUNDING_NOISE = 1e-14


def console(*, stderr: bool = False) -> Console:
    """A console that takes no user's text for markup, and doesn't wrap what goes into a pipe."""
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = max(made.width, _PIPE_WIDTH)
    return made


@contextmanager
def progress(what: str, *, shown: bool = True) -> Iterator[Callable[[int, int], None]]:
    """A bar on stderr, if that is a terminal. Call what it gives with the steps done and their total."""
    errors = console(stderr=True)
    if not (shown and errors.is_terminal):
        yield lambda done, total: None
        return
    from rich.progress import Progress, SpinnerColumn

    columns = SpinnerColumn(), *Progress.get_default_columns()
    with Progress(*columns, console=errors, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def show_board(
    out: Console, position: Position, reading: Reading | None, *, show_answer: bool = True
) -> None:
    if isinstance(position.game, GraphGame):
        rows = _link_rows(position.game, position, reading, show_answer)
        signal = "amps" if reading and reading.machine.has_standard_meters else "signal"
        headers = ["link", "from", "to", "state", *([signal, ""] if reading and reading.point else [])]
        show_table(out, headers, rows, len(position.game.links), numeric_from=4, most=_GRAPH_ROWS)
        alpha, beta = map(printable, position.game.terminals)
        out.print(Text(f"The terminals are {alpha} and {beta}.", "dim"))
    else:
        text = board_text(position, reading, out.width, show_answer=show_answer)
        is_grid = isinstance(position.game, Hex | BirdCage) and len(position.board) > 5
        if text is None and is_grid and reading and reading.point and reading.machine.has_standard_branches:
            text = overview_text(reading, out.width)
        too_wide = "The board is too wide for this terminal. --plot and --csv show it whole."
        out.print(text or Text(too_wide, "dim"))


def show_reading(out: Console, reading: Reading, *, tables: bool = False, show_answer: bool = True) -> None:
    position, setting = reading.position, f"  ({wording.setting(reading)})"
    out.print(Text.assemble((wording.position_title(position), "bold"), (setting, "dim")))
    out.print()
    show_board(out, position, reading, show_answer=show_answer)
    out.print()
    if reading.point and (tables or isinstance(position.game, GraphGame)):
        show_point(out, reading.point, branches=tables)
    shown = show_answer or bool(position.winner)
    out.print(Text(wording.answer(reading) if shown else f"{wording.state(position)}.", "bold"))
    lines = wording.details(reading) if shown else []
    if supply := wording.supply(reading):
        lines.append(("Supply", supply))
    for label, text in lines:
        show_detail(out, label, text)


def show_detail(out: Console, label: str, text: str) -> None:
    out.print(Text.assemble((f"{label + ':':<8}", "dim"), text))


def show_point(out: Console, point: OperatingPoint, *, branches: bool = True) -> None:
    scale, most = point.circuit.full_scale_volts, MAX_TABLE_ROWS if branches else _GRAPH_ROWS
    volts = ([node, number(value, "floating", full_scale=scale)] for node, value in point.voltages.items())
    show_table(out, ["node", "volts"], volts, len(point.voltages), 1, most)
    out.print()
    if branches:
        shown = partial(number, absent="undetermined", full_scale=point.full_scale_amps)
        amps = ([*each[:3], shown(each.amps)] for each in point.each_current())
        show_table(out, ["branch", "from", "to", "amps"], amps, int(point.circuit.closed.sum()), 3)
        out.print()


def show_table(
    out: Console,
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    count: int,
    numeric_from: int,
    most: int = MAX_TABLE_ROWS,
) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(header, justify="right" if index >= numeric_from else "left", overflow="fold")
    for row in islice(rows, most):
        table.add_row(*(Text(printable(cell)) for cell in row))
    out.print(table)
    if count > most:
        out.print(Text(f"… and {count - most:,} more rows. inspect --csv writes them all.", "dim"))


def number(value: Number | None, absent: str, digits: int = 9, full_scale: float = 0.0) -> str:
    if value is None:
        return absent
    if isinstance(value, Fraction):
        return fraction_text(value)
    return "0" if abs(value) < _ROUNDING_NOISE * full_scale else f"{value:.{digits}g}"


def _link_rows(
    game: GraphGame, position: Position, reading: Reading | None, show_answer: bool
) -> Iterator[list[str]]:
    for link, state in zip(game.links, position.board.tolist(), strict=True):
        word = "free" if state == FREE else "cut" if state == game.state_of("cut") else "solid"
        row = [link.name, link.tail, link.head, word]
        if reading and reading.point:
            mark = "<- move" if link.name == reading.move else "<- tied" * (link.name in reading.candidates)
            row += [number(reading.signals.get(link.name), "", 6), mark if show_answer else ""]
        yield row
