"""Where `tune` keeps its work."""

from pathlib import Path

import hexanalog as ha
from hexanalog.basics.errors import InputError, notify
from hexanalog.basics.files import is_device, unused_path, write_atomically
from hexanalog.experiments.tune.tuning import Tuning
from hexanalog.machines.files.writing import machine_text


class TuningFiles:
    """The output never holds unchecked values. Those are kept in the file `unproven`, beside it."""

    def __init__(self, output: Path, name: str, start: ha.Machine, *, force: bool) -> None:
        self.output = output
        self.unproven: Path | None = None
        self._name = name
        self._start = start
        self._force = force
        self._latest = start.with_name(name)
        self._written: dict[Path, bytes] = {}

    def keep_round(self, best: ha.Machine) -> None:
        """At once, so that even a killed run leaves its best."""
        try:
            self._keep_unproven(best)
            if not self.output.exists():
                self._write(self.output, self._start)
        except InputError as error:  # there may be room again before the end
            notify(f"{error} Tuning goes on.")

    def keep_result(self, tuned: Tuning) -> None:
        self._keep_unproven(tuned.unproven or tuned.machine)
        self._write(self.output, tuned.machine, force=self._force)
        if self.unproven and not tuned.unproven and self._is_as_written(self.unproven):
            self.unproven.unlink()
            self.unproven = None

    def _keep_unproven(self, best: ha.Machine) -> None:
        best = best.with_name(self._name)
        if best == self._latest:
            return
        path = self.unproven or self._unused_path()
        self._write(path, best)
        self.unproven = path
        self._latest = best

    def _unused_path(self) -> Path:
        folder = Path() if is_device(self.output) else self.output.parent
        return unused_path(str(folder / f"{self.output.stem[:50]}-unproven"), "json")

    def _write(self, path: Path, machine: ha.Machine, *, force: bool = False) -> None:
        data = machine_text(machine.with_name(self._name)).encode()
        write_atomically(path, data, force=force or self._is_as_written(path), precious=True)
        self._written[path] = data

    def _is_as_written(self, path: Path) -> bool:
        """Whether this run wrote the file, and nobody has changed it since."""
        return path in self._written and path.is_file() and path.read_bytes() == self._written[path]
