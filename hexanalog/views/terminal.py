"""A reading in the terminal: the board, the move and its reason, and tables."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hexanalog.basics.arrays import Number
from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import fraction_text
from hexanalog.circuits.operating_point import Current, OperatingPoint
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.graph import GraphGame, Link
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position
from hexanalog.machines.reading import Reading
from hexanalog.views import wording
from hexanalog.views.board_text import board_text
from hexanalog.views.overview import overview_text

MAX_TABLE_ROWS = 3_000
_GRAPH_ROWS = 60
_PIPE_WIDTH = 200
_ROUNDING_NOISE = 1e-14  # as a share of full scale
_FEWEST_SAMPLED_SITES = 6
_TOO_WIDE = "The board is too wide for this terminal. --plot and --csv show it whole."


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
        _show_links(out, position.game, position, reading, show_answer=show_answer)
        return
    text = board_text(position, reading, out.width, show_answer=show_answer)
    if text is None and reading and _has_overview(reading):
        text = overview_text(reading, out.width)
    out.print(text or Text(_TOO_WIDE, "dim"))


def _has_overview(reading: Reading) -> bool:
    """Whether its voltages lie on a grid, from which a sample can be shown."""
    position = reading.position
    is_grid = isinstance(position.game, Hex | BirdCage) and len(position.board) >= _FEWEST_SAMPLED_SITES
    return is_grid and reading.point is not None and reading.machine.has_standard_branches


def _show_links(
    out: Console, game: GraphGame, position: Position, reading: Reading | None, *, show_answer: bool
) -> None:
    solved = reading if reading and reading.point else None
    headers = ["link", "from", "to", "state"]
    if solved:
        headers += ["amps" if solved.machine.has_standard_meters else "signal", ""]

    def row(link: Link, state: int) -> list[str]:
        cells = [link.name, link.tail, link.head, _state_name(game, state)]
        if solved:
            cells.append(number(solved.signals.get(link.name), absent="", digits=6))
            cells.append(_answer_mark(solved, link.name) if show_answer else "")
        return cells

    rows = map(row, game.links, position.board.tolist())
    show_table(out, headers, rows, count=len(game.links), numeric_from=4, most=_GRAPH_ROWS)
    alpha, beta = map(printable, game.terminals)
    out.print(Text(f"The terminals are {alpha} and {beta}.", "dim"))


def _state_name(game: GraphGame, state: int) -> str:
    if state == FREE:
        return "free"
    return "cut" if state == game.state_of("cut") else "solid"


def _answer_mark(reading: Reading, link: str) -> str:
    if link == reading.move:
        return "<- move"
    return "<- tied" if link in reading.candidates else ""


def show_reading(out: Console, reading: Reading, *, tables: bool = False, show_answer: bool = True) -> None:
    position = reading.position
    setting = f"  ({wording.setting(reading)})"
    out.print(Text.assemble((wording.position_title(position), "bold"), (setting, "dim")))
    out.print()
    show_board(out, position, reading, show_answer=show_answer)
    out.print()
    if reading.point and (tables or isinstance(position.game, GraphGame)):
        show_point(out, reading.point, branches=tables)
    if show_answer or position.winner:
        out.print(Text(wording.answer(reading), "bold"))
        for label, text in wording.details(reading):
            show_detail(out, label, text)
    else:
        out.print(Text(f"{wording.state(position)}.", "bold"))
    supply = wording.supply(reading)
    if supply:
        show_detail(out, "Supply", supply)


def show_detail(out: Console, label: str, text: str) -> None:
    out.print(Text.assemble((f"{label + ':':<8}", "dim"), text))


def show_point(out: Console, point: OperatingPoint, *, branches: bool = True) -> None:
    """A table of the nodes' voltages, and one of the branches' currents if that is wanted."""
    _show_voltages(out, point, most=MAX_TABLE_ROWS if branches else _GRAPH_ROWS)
    if branches:
        _show_currents(out, point)


def _show_voltages(out: Console, point: OperatingPoint, most: int) -> None:
    scale = point.circuit.full_scale_volts
    rows = ([node, number(volts, "floating", full_scale=scale)] for node, volts in point.voltages.items())
    show_table(out, ["node", "volts"], rows, count=len(point.voltages), numeric_from=1, most=most)
    out.print()


def _show_currents(out: Console, point: OperatingPoint) -> None:
    scale = point.full_scale_amps

    def row(current: Current) -> list[str]:
        amps = number(current.amps, "undetermined", full_scale=scale)
        return [current.name, current.tail, current.head, amps]

    count = int(point.circuit.closed.sum())
    show_table(out, ["branch", "from", "to", "amps"], map(row, point.each_current()), count, numeric_from=3)
    out.print()


def show_table(
    out: Console,
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    count: int,
    numeric_from: int,
    most: int = MAX_TABLE_ROWS,
) -> None:
    """Print at most so many of the rows, with the columns from `numeric_from` on aligned to the right.

    `count` is how many rows there are in all, for the note about those left out. A short table may give 0.
    """
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(header, justify="right" if index >= numeric_from else "left", overflow="fold")
    for row in islice(rows, most):
        table.add_row(*(Text(printable(cell)) for cell in row))
    out.print(table)
    if count > most:
        out.print(Text(f"… and {count - most:,} more rows. inspect --csv writes them all.", "dim"))


def number(value: Number | None, absent: str, digits: int = 9, full_scale: float = 0.0) -> str:
    """For a table: `absent` for None, a fraction if the value is exact, and 0 for rounding noise."""
    if value is None:
        return absent
    if isinstance(value, Fraction):
        return fraction_text(value)
    return "0" if abs(value) < _ROUNDING_NOISE * full_scale else f"{value:.{digits}g}"
