from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import hexanalog as ha
from hexanalog.basics.errors import InputError
from hexanalog.cli import options
from hexanalog.cli.options import flag, option
from hexanalog.cli.output import deliver, notice_misnamed, print_json
from hexanalog.formats.records.collection import contents
from hexanalog.formats.records.loading import listed_records
from hexanalog.formats.records.writing import kind_for, notice_losses
from hexanalog.views.report import position_json


def export(
    where: options.Where,
    output: Annotated[Path | None, options.output("Write it here, and not to the screen.")] = None,
    kind: Annotated[
        str | None,
        option(
            "KIND", "sgf, link (hexworld), json (any game) or map (tank).", name="--format", parser=str.lower
        ),
    ] = None,
    listing: Annotated[bool, flag("--list", "List the games in a file of many.")] = False,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Write a game as SGF, as a hexworld link or as JSON.

    Example: `hexanalog export hex:7 d4 c5 --format link`
    """
    if listing:
        show_contents(lambda: contents(listed_records(where.words or [])), output or kind, as_json=as_json)
        return
    position = where.position()
    kind = kind or kind_for(output, position.game)
    text = ha.to_record(position, kind)
    notice_misnamed(output, kind)
    notice_losses(position, kind)
    deliver(text, output, position_json(position) | {"record": text} if as_json else None, force=force)


def show_contents(entries: Callable[[], list[dict[str, Any]]], destination: object, *, as_json: bool) -> None:
    if destination:
        raise InputError("--list only prints, so it can't go with --output or --format.")
    games = entries()
    if as_json:
        print_json({"games": games})
        return
    for entry in games:
        print("{number:>6}  {game:<9} {moves:>3} moves  {title}".format(**entry).rstrip())
