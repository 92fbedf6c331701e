"""numba's cache of machine code. It only saves time, so no fault in it may stop the work."""

from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache


class HealingCache(FunctionCache):  # type: ignore[misc]
    """What can't be loaded is compiled and stored again. What can't be stored is still used."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # a damaged pickle can raise almost anything
            self._empty_index()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:  # a full disk, or a damaged index that could not be replaced
            # numba writes the index first, so it may point at a file that holds older code.
            self._empty_index()

    def _empty_index(self) -> None:
        with suppress(OSError):
            self.flush()
