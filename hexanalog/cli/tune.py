import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

import hexanalog as ha
from hexanalog.basics.files import write_atomically
from hexanalog.basics.phrases import counted, printable
from hexanalog.cli import options
from hexanalog.cli.options import flag, option
from hexanalog.cli.output import check_early, notice_misnamed, print_json
from hexanalog.experiments.tune.tuning import DEFAULT_TUNING_SECONDS, Strength, Tuning
from hexanalog.machines.files.writing import machine_text
from hexanalog.machines.machine import STANDARD_NAME
from hexanalog.views import terminal

_VALUES = "Values"
_ENDINGS = {
    "settled": "since more brought nothing",
    "rounds": "as asked",
    "seconds": "when the time was up",
    "interrupted": "when it was interrupted, so its strength is untested",
}
_VERDICTS = {
    "unbeaten": "Moving first it is unbeaten, however its ties fall: every line was played out.",
    "beaten": "Moving first it can still be beaten. `hexanalog refute --ties some` shows how.",
    "unknown": "Whether it can be beaten is unknown, since there are too many lines to play out in the time.",
}


def tune(
    which: options.WhichGame,
    against: Annotated[list[str], option("PLAYER", "Such as machine, perfect or mcts:1000. Repeatable.")],
    output: Annotated[Path, options.output("Keep the best machine here, as JSON.")],
    machine: options.Machine = None,
    seed: options.Seed = 0,
    seconds: Annotated[float, option("S", "Stop after this long.")] = DEFAULT_TUNING_SECONDS,
    rounds: Annotated[
        int | None, option("N", "Stop after N rounds, which a seed repeats exactly.", min=1)
    ] = None,
    no_gains: Annotated[bool, flag("--no-gains", "Leave the meters as they are.", _VALUES)] = False,
    e96: Annotated[bool, flag("--e96", "End on resistors that are sold.", _VALUES)] = False,
    afresh: Annotated[bool, flag("--afresh", "Start from equal values.", _VALUES)] = False,
    jobs: Annotated[int | None, option("J", "Processes: by default, one a core.")] = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Find better values for a machine's resistors and meters.

    Example: `hexanalog tune birdcage:3 --against perfect -o better.json`
    """
    game, name = which.game(), output.stem[:100].replace(STANDARD_NAME, "tuned")
    notice_misnamed(output, "json")
    check_early(output, force=force)
    kept: list[ha.Machine] = []

    def keep(best: ha.Machine, news: str = "") -> None:
        """At once, so that even a killed run leaves its best."""
        if not (kept and kept[-1] is best):
            write_atomically(output, machine_text(best.with_name(name)).encode(), force=force or bool(kept))
            kept[:] = [best]
        if news:
            print(news, file=sys.stderr, flush=True)

    with terminal.progress("Tuning"):
        tuned = ha.tune(
            game,
            against,
            machine=machine,
            seed=seed,
            seconds=seconds,
            rounds=rounds,
            gains=not no_gains,
            e96=e96,
            afresh=afresh,
            jobs=jobs,
            scheduler=scheduler,
            on_round=keep,
        )
    keep(tuned.machine)
    if as_json:
        report = {
            "game": game.name,
            "machine": name,
            "seed": seed,
            "rounds": tuned.rounds,
            "ended": tuned.ended,
            "strengths": list(map(_strength_json, tuned.strengths)),
        }
        print_json(report | ({"verdict": tuned.verdict} if tuned.verdict else {}))
    else:
        _show(terminal.console(), tuned, output)
    if tuned.ended == "interrupted":
        raise typer.Exit(130)


def _strength_json(strength: Strength) -> dict[str, object]:
    shares = {"before": strength.before, "after": strength.after}
    return {"against": strength.against} | {
        when: share and {"games": share.trials, "share": share.value, "interval": share.interval}
        for when, share in shares.items()
    }


def _show(out: Console, tuned: Tuning, output: Path) -> None:
    out.print(f"It stopped after {counted(tuned.rounds, 'round')}, {_ENDINGS[tuned.ended]}.")
    for against, before, after in tuned.strengths:
        if before and after:
            games = f"In {after.trials:,} new games from random openings against {printable(against)}"
            out.print(f"{games}, it wins {after}. Before tuning it won {before}.")
    if tuned.verdict:
        out.print(_VERDICTS[tuned.verdict], style="bold")
    out.print(f"Use it with --machine {printable(str(output))}", soft_wrap=True)
