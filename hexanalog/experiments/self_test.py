"""Which ngspice is here, and whether each solver gets a known answer."""

from collections.abc import Callable
from dataclasses import dataclass

from hexanalog.basics.arrays import Numbers
from hexanalog.basics.errors import SolverError
from hexanalog.circuits.circuit import Circuit
from hexanalog.games.birdcage import BirdCage
from hexanalog.machines.read import circuit
from hexanalog.solvers.ngspice import library, locate, program, solver
from hexanalog.solvers.registry import operating_point

# Fischer's published currents for birdcage:3 after a5 c5, in 129ths of an ampere.
_PUBLISHED = {
    "c3": 71,
    "c1": 58,
    "e1": 54,
    "e3": 50,
    "a1": 49,
    "a3": 40,
    "b4": 40,
    "d4": 25,
    "e5": 25,
    "b2": 9,
    "d2": 4,
}


@dataclass(frozen=True)
class Finding:
    name: str
    found: bool = True
    path: str | None = None
    version: str | None = None
    problem: str | None = None


@dataclass(frozen=True)
class SelfTest:
    library: Finding
    program: Finding
    ideal: Finding
    exact: Finding
    install: str | None  # the command that brings what is missing

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.library, self.program, self.ideal, self.exact

    @property
    def ok(self) -> bool:
        """ngspice runs by one route at least, and nothing that was found gives a wrong answer."""
        faulty = any(finding.found and finding.problem for finding in self.findings)
        return (self.library.found or self.program.found) and not faulty


def self_test() -> SelfTest:
    def locate_library() -> tuple[str, str]:
        loaded = library.load_library()
        return locate.full_path(loaded.path), loaded.version

    def locate_program() -> tuple[str, str]:
        return locate.find_program(), program.program_version()

    routes = (
        _check_route("ngspice library", locate_library, solver.by_library),
        _check_route("ngspice program", locate_program, solver.by_program),
    )
    install = None if all(route.found for route in routes) else locate.install_command()
    return SelfTest(*routes, _check_solver("ideal"), _check_solver("exact"), install)


def _check_solver(name: str) -> Finding:
    problem = _self_test(lambda wired: operating_point(wired, name).branch_amps)
    return Finding(f"{name} solver", problem=problem)


def _check_route(
    name: str, find: Callable[[], tuple[str, str]], route: Callable[[], solver.Runner]
) -> Finding:
    try:
        path, version = find()
    except SolverError as error:
        return Finding(name, found=False, problem=str(error))
    return Finding(name, True, path, version, _self_test(lambda wired: solver.solve(wired, route())[1]))


def _self_test(branch_amps: Callable[[Circuit], Numbers]) -> str | None:
    wired = circuit(BirdCage(3).start().play("a5", "c5"))
    try:
        amps = dict(zip(wired.wiring.names, branch_amps(wired), strict=True))
    except SolverError as error:
        return str(error)
    for link, share in _PUBLISHED.items():
        if not abs(abs(amps[f"R_{link}"]) - share / 129) < 1e-12:
            return f"it gives {float(amps[f'R_{link}']):.9g} A in {link}, and not {share}/129 A"
    return None
