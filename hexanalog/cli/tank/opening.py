"""The battle that a command's words name."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

import hexanalog as ha
from hexanalog.basics.errors import InputError
from hexanalog.basics.files import exists
from hexanalog.basics.phrases import quoted
from hexanalog.tank.battle import Battle
from hexanalog.tank.files import is_saved
from hexanalog.tank.terrain import DIRECTIONS

_GAME_AND_MOVES = re.compile(r"(?is)(?P<game>tank(?::(?P<map>\S+))?)\s+(?P<moves>.*)")
_BUILT_IN_MAP = re.compile(r"(?i)tank(:\d+|:random)?")
_RANDOM_MAP = re.compile(r"(?i)\s*tank\s*:\s*random\s*")
_NAMES_TANKS = re.compile(r"(?i)all|[a-z]\d+,?")


@dataclass(frozen=True)
class WhichBattle:
    words: list[str]
    at: int | None
    number: int | None

    def battle(self, *, secret: bool = False) -> Battle:
        """With `secret`, the coins can't be foreseen unless the words give a seed."""
        source, *rest = _split_if_quoted(self.words)
        seeds = [word for word in rest if word.lower().startswith("seed=")]
        moves = _moves([word for word in rest if word not in seeds])
        seed = 0
        if seeds:
            seed = _seed(seeds[-1], source)
        elif secret:
            seed = secrets.randbelow(10**9)
            if _RANDOM_MAP.fullmatch(source):  # the map is public, so it must not come from the coins' seed
                source = f"tank:{secrets.randbelow(10**6)}"
        return ha.battle(source, *moves, seed=seed, at=self.at, number=self.number)


def _split_if_quoted(words: list[str]) -> list[str]:
    """`"tank:7 all se"` may come as one word. So may a map's file whose name has spaces."""
    first, *rest = words
    if exists(first) or exists(first.partition(":")[2].strip() or first):
        return words
    found = _GAME_AND_MOVES.fullmatch(first.strip())
    if found and (_BUILT_IN_MAP.fullmatch(found["game"]) or exists(found["map"])):
        return [found["game"], *found["moves"].split(), *rest]
    return words


def _seed(word: str, source: str) -> int:
    _, _, digits = word.partition("=")
    if not (digits.isdecimal() and len(digits) < 19):
        raise InputError(f"seed must be a whole number, not {quoted(digits)}.")
    if is_saved(source):
        raise InputError("seed= does not apply to a saved battle, which has its own coins.")
    return int(digits)


def _moves(words: Sequence[str]) -> list[str]:
    """Each word is a move, but orders such as `c1 d1 se` need no quotes."""
    moves: list[str] = []
    awaits_direction = False
    for word in words:
        names_tanks = bool(_NAMES_TANKS.fullmatch(word))
        if awaits_direction and (names_tanks or word.lower().rstrip(",") in DIRECTIONS):
            moves[-1] += f" {word}"
        else:
            moves.append(word)
        awaits_direction = names_tanks
    return moves
