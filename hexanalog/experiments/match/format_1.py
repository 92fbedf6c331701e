"""The builds of a match whose result file has format 1, which must go on with the same boards.

There, a player with real parts is a kit that is read with a voltmeter. One stream of random numbers gives
the errors of all its branches, pull-ups too, and then their contacts.
"""

from dataclasses import dataclass, replace

import numpy as np

from hexanalog.basics.arrays import Floats
from hexanalog.basics.cached import cached_property
from hexanalog.circuits.circuit import Circuit
from hexanalog.hardware.meter import BenchSimulation
from hexanalog.hardware.real.flaws import Flaws
from hexanalog.hardware.real.machine import Build
from hexanalog.machines.machine import Machine


@dataclass(frozen=True, kw_only=True, repr=False)
class Format1Build(Build):
    @cached_property
    def values(self) -> Floats:
        wiring = self.flawed.wiring
        drawn = np.flatnonzero(~wiring.is_source)
        random = np.random.default_rng([self.flaws.seed, 0])
        values = wiring.value.copy()
        values[drawn] *= 1 + self.flaws.tolerance * random.uniform(-1, 1, len(drawn))
        if self.flaws.contact:
            values[drawn] += random.uniform(0, self.flaws.contact, (2, len(drawn))).sum(axis=0)
        return values

    def through_meter(self, circuit: Circuit, volts: Floats) -> Floats:
        """The meter's load is worked out from the nominal parts."""
        nominal = Build.of(self.perfect, Flaws(pull_ups=self.flaws.pull_ups)).flawed.wiring
        return super().through_meter(replace(circuit, wiring=nominal, value=nominal.value), volts)


def format_1_build(machine: Machine, flaws: Flaws, solver: str) -> Build:
    perfect = BenchSimulation.of_usual_kit(machine, solver)
    return replace(Format1Build.of(perfect, flaws), is_read_by_hand=True)
