"""A machine's meters and its selector on the batch kernel's voltages."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from hexanalog.basics.arrays import Floats, Ints, Mask
from hexanalog.basics.cached import cached_property
from hexanalog.basics.compiled import compiled
from hexanalog.circuits.circuit import Circuit, find_resistor
from hexanalog.circuits.wiring import FIXED, STATES, Wiring
from hexanalog.games.base import Game
from hexanalog.games.position import FREE, on_board
from hexanalog.machines.design import Design
from hexanalog.machines.electrics import WIDEST_RATIO, ElectricsKernel, electrics_of
from hexanalog.machines.machine import Machine
from hexanalog.machines.meters import CURRENT, VOLTAGE, Meters
from hexanalog.machines.provider import VoltageProvider
from hexanalog.machines.read import Simulation
from hexanalog.machines.selectors.base import TIE_TOLERANCE, Batch, Electrics
from hexanalog.machines.standard import standard_machine
from hexanalog.solvers.batch.solver import MAX_BATCH_NODES, BatchSolver, against_ground, values_by_board


class KernelReader:
    """The kernel for one linear design and its values.

    The resistors named in `varied` have a value for each board, which the methods get as `own_ohms`. With the
    standard meters, the kernel's probes are the signals themselves. With any others, they are all the nodes.
    """

    def __init__(self, machine: Machine, varied: Sequence[str]) -> None:
        wiring = machine.wiring
        self._meters = machine.meters
        self._circuit = Circuit(wiring, np.ones(len(wiring.kind), bool), wiring.value)
        self._varied_names = varied
        self._varied = np.array([find_resistor(wiring, name) for name in varied], dtype=np.intp)
        self._probed_quantity = machine.meters.plain if machine.has_standard_meters else None
        probes = self._probes(wiring)
        self.values_per_board = max(len(machine.game.site_names), len(probes))
        """The length of a board's row in the largest array, by which a batch is cut into chunks."""
        if len(varied):
            self.values_per_board = len(wiring.kind)
        self._solver = None
        if machine.node_count <= MAX_BATCH_NODES:
            self._solver = BatchSolver(wiring, wiring.value, probes, self._varied)

    def reads_singly(self, own_ohms: Sequence[Floats]) -> bool:
        """Whether the kernel must leave the boards to a solver, which takes them one at a time.

        It must if the circuit is too large. It must too if the meters read currents in
        resistances that differ widely, since the drop across a small one is then lost in rounding.
        """
        least, most = self._ohms_range(own_ohms)
        return self._solver is None or (self._meters.reads_currents and most > WIDEST_RATIO * least)

    def read(
        self, machine: Machine, boards: Ints, movers: Ints, own_ohms: Floats | None, batch: Batch
    ) -> None:
        """Fill in the batch."""
        if self._solver is None or self.reads_singly([] if own_ohms is None else [own_ohms]):
            self._read_singly(machine, boards, movers, own_ohms, batch)
            return

        full_scale_amps: Any = 0.0
        if self._probed_quantity == VOLTAGE:
            self._solver.solve(boards, batch.signals, own_ohms)
        elif self._probed_quantity == CURRENT:
            self._solver.solve(boards, batch.signals, own_ohms)
            full_scale_amps = self._drops_to_currents(boards, own_ohms, batch.signals)
        else:
            volts = np.empty((len(boards), machine.node_count))
            self._solver.solve(boards, volts, own_ohms)
            full_scale_amps = self._signals_from_nodes(
                machine, boards, movers, volts, own_ohms, batch.signals
            )

        full_scale = self._meters.full_scale(self._circuit.full_scale_volts, full_scale_amps)
        machine.selector.choose_many(boards, movers, np.full(len(boards), TIE_TOLERANCE * full_scale), batch)
        if self._probed_quantity == CURRENT:
            is_finished = batch.move < 0
            batch.signals[is_finished] = 0

    def electrics(self, machine: Machine, boards: Ints, movers: Ints, own_ohms: Floats | None) -> Electrics:
        """A current is taken from two voltages here, so resistances that differ widely are solved singly."""
        least, most = self._ohms_range([] if own_ohms is None else [own_ohms])
        if self._solver is not None and most <= WIDEST_RATIO * least:
            return self._electrics_kernel.solve(boards, own_ohms)
        readings = (
            self._simulation(machine, own_ohms, row).read(on_board(machine.game, board, int(movers[row])))
            for row, board in enumerate(boards)
        )
        return electrics_of(readings, len(boards), machine.node_count)

    @cached_property
    def _electrics_kernel(self) -> ElectricsKernel:
        return ElectricsKernel(self._circuit.wiring, self._circuit.value, self._varied)

    def _simulation(self, machine: Machine, own_ohms: Floats | None, row: int) -> Simulation:
        ohms = [] if own_ohms is None else own_ohms[row].tolist()
        fitted = machine.fitted_with(dict(zip(self._varied_names, ohms, strict=True)))
        return Simulation(fitted, "ideal")

    def _probes(self, wiring: Wiring) -> Ints:
        """For each probe, the two nodes between which the kernel gives the voltage."""
        at = self._meters.at
        if self._probed_quantity == CURRENT:
            return np.column_stack([wiring.tail[at], wiring.head[at]])
        nodes = at if self._probed_quantity == VOLTAGE else np.arange(len(wiring.nodes))
        return against_ground(wiring, nodes)

    def _ohms_range(self, own_ohms: Sequence[Floats]) -> tuple[float, float]:
        """The least resistance and the greatest, with the boards' own among them."""
        least, most = self._circuit.ohms_range
        for values in own_ohms:
            least = values.min(initial=least)
            most = values.max(initial=most)
        return least, most

    def _values_with(self, own_ohms: Floats | None) -> Floats:
        return values_by_board(self._circuit.value, self._varied, own_ohms)

    def _signals_from_nodes(
        self,
        machine: Machine,
        boards: Ints,
        movers: Ints,
        volts: Floats,
        own_ohms: Floats | None,
        signals: Floats,
    ) -> Floats:
        """Fill in the signals, and give each board's full scale of current."""
        amps, across_shorts = read_meters(
            machine, boards, movers, volts, self._values_with(own_ohms), signals
        )
        is_shorted = across_shorts > TIE_TOLERANCE * self._circuit.full_scale_volts
        clear_shorted(Simulation(machine, "ideal"), boards, movers, is_shorted, signals)
        return amps

    def _drops_to_currents(self, boards: Ints, own_ohms: Floats | None, drops: Floats) -> Any:
        """Turn the links' drops into currents in place, and give each board's full scale of current.

        That is the supply over the greatest free resistor, or the greatest current if that is more.
        """
        is_free = boards == FREE
        volts = self._circuit.full_scale_volts
        least, most = self._ohms_range([] if own_ohms is None else [own_ohms])
        np.abs(drops, out=drops)
        drops *= is_free
        if least == most:
            drops /= most
            return volts / most
        ohms = self._values_with(own_ohms)[:, self._meters.at]
        drops /= ohms
        greatest_free_ohms = (ohms * is_free).max(axis=1, initial=1e-300)
        return np.maximum(volts / greatest_free_ohms, drops.max(axis=1))

    def _read_singly(
        self, machine: Machine, boards: Ints, movers: Ints, own_ohms: Floats | None, batch: Batch
    ) -> None:
        for row, board in enumerate(boards):
            read_one(self._simulation(machine, own_ohms, row), board, movers[row], batch, row)


@lru_cache(maxsize=8)
def kernel_reader(game: Game, design: Design, varied: tuple[str, ...]) -> KernelReader:
    """The last few are kept. Machines that differ only in their selectors share one."""
    return KernelReader(replace(standard_machine(game), design=design), varied)


def read_one(provider: VoltageProvider, board: Ints, mover: int, batch: Batch, row: int) -> None:
    """Fill in one row of the batch, without the kernel."""
    game = provider.machine.game
    position = on_board(game, board, int(mover))
    reading = provider.read(position)
    sites = [game.site_index(name) for name in reading.candidates]
    batch.signals[row] = provider.signals(position, reading.point) if reading.point else 0
    batch.candidates[row, sites] = True
    batch.move[row] = sites[0] if sites else -1


def clear_shorted(
    provider: VoltageProvider, boards: Ints, movers: Ints, is_shorted: Mask, signals: Floats
) -> None:
    """Zero the signals where the supply is shorted, and raise an error if such a game isn't over.

    The kernel gives numbers even then, where a solver would refuse.
    """
    signals[is_shorted] = 0
    game = provider.machine.game
    unfinished = np.flatnonzero(is_shorted)[game.winners_on(boards[is_shorted]) == 0]
    if len(unfinished):
        provider.read(on_board(game, boards[unfinished[0]], movers[unfinished[0]]))  # it raises, and says why


class MeterTables(NamedTuple):
    """A wiring and its meters, as the compiled `weigh` takes them."""

    ends: Ints
    is_short: Mask
    first_switch: Ints
    """The switches of branch b are those from `first_switch[b]` up to `first_switch[b + 1]`."""
    switch_sites: Ints
    passes: Floats
    """For each switch and each state of its site, 1 if it is closed."""
    terms: Ints
    """A row for each, with its site, its quantity and its node or branch."""
    weights: Floats


def read_meters(
    machine: Machine, boards: Ints, movers: Ints, volts: Floats, values: Floats, signals: Floats
) -> tuple[Floats, Floats]:
    """Fill in each board's signals from its row of node voltages. `values` has one row, or one for each.

    The result is the full scale of each board's currents, and its greatest drop across a short.
    """
    from hexanalog.machines.batch_meters import weigh  # here, since it loads numba

    extremes = np.empty((len(boards), 3))
    ohms = values * machine.wiring.is_resistor
    tables = _meter_tables(machine.wiring, machine.meters)
    compiled(weigh)(boards, movers, np.ascontiguousarray(volts), ohms, tables, signals, extremes)
    most_amps, most_ohms, across_shorts = extremes.T
    if not machine.meters.reads_currents:
        return np.zeros(len(boards)), across_shorts
    nominal_amps = np.abs(volts).max(axis=1) / np.maximum(most_ohms, 1e-300)
    return np.maximum(nominal_amps, most_amps), across_shorts


@lru_cache(maxsize=8)
def _meter_tables(wiring: Wiring, meters: Meters) -> MeterTables:
    is_switch = wiring.sites != FIXED
    switches_per_branch = is_switch.sum(axis=1)
    state_bits = wiring.closed_in[is_switch, None]  # bit s is set if the switch is closed in state s
    passes = (state_bits >> np.arange(STATES)) & 1
    return MeterTables(
        ends=np.column_stack([wiring.tail, wiring.head]).astype(np.uint32),
        is_short=wiring.is_short,
        first_switch=np.append(0, switches_per_branch.cumsum()).astype(np.uint32),
        switch_sites=wiring.sites[is_switch].astype(np.uint32),
        passes=passes.astype(np.float64),
        terms=np.column_stack([meters.site, meters.quantity, meters.at]).astype(np.uint32),
        weights=np.array(meters.weights, np.float64, order="C"),
    )
