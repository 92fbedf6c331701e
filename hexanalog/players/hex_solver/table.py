"""The transposition table: whole positions as keys, so that two can never be confused."""

from typing import NamedTuple

# A key, a proof and their share of a dictionary take under 300 bytes, even while the dictionary grows.
BYTES_PER_ENTRY = 320


class Proof(NamedTuple):
    """`winner` wins even if every free cell outside `carrier` is given to the loser."""

    winner: int
    carrier: int


class Table:
    """Proofs in two generations. When the newer fills half the budget, the older is forgotten."""

    def __init__(self, megabytes: float) -> None:
        self._generation_size = int(megabytes * 1_000_000) // BYTES_PER_ENTRY // 2
        # Plain integers cost the least memory, and no time in the garbage collector.
        self._newer: dict[int, int] = {}
        self._older: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._newer) + len(self._older)

    def get(self, key: int) -> Proof | None:
        packed = self._newer.get(key)
        if packed is None:
            packed = self._older.get(key)
            if packed is None:
                return None
            self._keep(key, packed)
        return Proof(winner=packed & 1, carrier=packed >> 1)

    def put(self, key: int, proof: Proof) -> None:
        self._keep(key, (proof.carrier << 1) | proof.winner)

    def _keep(self, key: int, packed: int) -> None:
        if len(self._newer) >= self._generation_size:
            self._older = self._newer
            self._newer = {}
        if self._generation_size:
            self._newer[key] = packed
