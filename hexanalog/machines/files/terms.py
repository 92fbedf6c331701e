"""The meters that a machine's file gives, each as a list of terms."""

from collections import Counter
from typing import Any

from hexanalog.basics.errors import InputError, found_in
from hexanalog.basics.phrases import listing, quoted, suggestion
from hexanalog.circuits.wiring import Kind, Wiring
from hexanalog.games.base import Game
from hexanalog.machines.files.entries import Entries, entry, known_entries, number
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import QUANTITIES, VOLTAGE, Meters, Term

_GREATEST_WEIGHT = 1e12


def read_meters(given: Entries, standard: Machine, wiring: Wiring) -> Meters:
    """A site that the file leaves out is read as in the standard machine."""
    game = standard.game
    mentions = Counter(game.site_index(name) for name in given)
    repeated = [game.sites[site] for site in sorted(mentions) if mentions[site] > 1]
    if repeated:
        raise InputError(f"{listing(repeated)} has two meters.")
    meters = dict(given)
    for site, name in enumerate(game.sites):
        if site not in mentions:
            meters[name] = {"voltage": name} if standard.meters.plain == VOLTAGE else {"current": f"R_{name}"}

    terms = []
    for name, meter in meters.items():
        listed = meter if isinstance(meter, list) else [meter]
        where = f"the meter of {quoted(name)}"
        if name not in given:
            where = f"{quoted(name)} has no meter, and the standard one doesn't fit"
        with found_in(where):
            if not listed:
                raise InputError("it has no terms. To read 0 there, give it one with a weight of 0.")
            terms += [_read_term(term, game.site_index(name), game, wiring) for term in listed]
    return Meters.from_terms(terms)


def _read_term(stored: Any, site: int, game: Game, wiring: Wiring) -> Term:
    given = known_entries(stored, (*QUANTITIES, "weight"))
    named = [key for key in QUANTITIES if key in given]
    if len(named) != 1:
        raise InputError("each term has one of voltage, drop, current and power.")
    [quantity] = named
    place = _find_place(entry(given, quantity, str), quantity, wiring)
    return Term(site, QUANTITIES.index(quantity), place, _read_weights(given.get("weight", 1), game))


def _find_place(name: str, quantity: str, wiring: Wiring) -> int:
    """The node whose voltage is read, or else the resistor."""
    is_node = quantity == QUANTITIES[VOLTAGE]
    places = wiring.nodes if is_node else wiring.names
    place = places.find(name)
    if place is None:
        noun = "node" if is_node else "branch"
        raise InputError(f"there is no {noun} {quoted(name)}.{suggestion(name, list(places)[:5000])}")
    if not is_node and wiring.kind[place] != Kind.RESISTOR:
        raise InputError(
            f"a {quantity} is read at a resistor or a part, and {quoted(name)} is none. "
            "To meter a short or a source, put a small resistor in series."
        )
    return place


def _read_weights(given: Any, game: Game) -> tuple[float, float]:
    """For the first player's turn, and for the second's."""
    if isinstance(given, dict):
        by_player = known_entries(given, game.players)
    else:
        by_player = dict.fromkeys(game.players, given)
    first, second = (
        number(by_player.get(player), f"the weight for {player}", _GREATEST_WEIGHT) for player in game.players
    )
    return first, second
