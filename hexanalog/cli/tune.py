import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

import hexanalog as ha
from hexanalog.basics.phrases import counted, printable
from hexanalog.cli import options
from hexanalog.cli.options import flag, option
from hexanalog.cli.output import check_early, notice_misnamed, print_json
from hexanalog.cli.tune_files import TuningFiles
from hexanalog.experiments.tune.check import Finding
from hexanalog.experiments.tune.referee import winning_side
from hexanalog.experiments.tune.tuning import DEFAULT_TUNING_SECONDS, Strength, Tuning
from hexanalog.machines.machine import STANDARD_NAME, name_from_file
from hexanalog.views import terminal

_VALUES = "Values"
_ENDINGS = {
    "settled": "when the search had settled",
    "rounds": "as asked",
    "seconds": "when the time was up",
    "interrupted": "when it was interrupted",
}
_VERDICTS = {
    "unbeaten": "Moving {order} it is unbeaten, however its ties fall: every line was played out.",
    "beaten": "Moving {order} it can still be beaten. `hexanalog refute --ties some` shows how.",
    "unknown": "Whether it can be beaten is unknown, since there are too many lines to play out in the time.",
}


def tune(
    which: options.WhichGame,
    against: Annotated[list[str], option("PLAYER", "Such as machine, perfect or mcts:1000. Repeatable.")],
    output: Annotated[Path, options.output("Write the machine here, as JSON.")],
    changed: options.ChangedMachine,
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
    game = which.game()
    name = name_from_file(output).replace(STANDARD_NAME, "tuned")
    notice_misnamed(output, "json")
    check_early(output, force=force)
    start = changed.for_game(game)
    files = TuningFiles(output, name, start, force=force)
    with terminal.progress("Tuning"):
        tuned = ha.tune(
            game,
            against,
            machine=start,
            seed=seed,
            seconds=seconds,
            rounds=rounds,
            gains=not no_gains,
            e96=e96,
            afresh=afresh,
            jobs=jobs,
            scheduler=scheduler,
            on_round=partial(_report_round, files),
            on_check=_announce_check,
        )
    files.keep_result(tuned)
    if as_json:
        report = {
            "game": game.name,
            "machine": name,
            "seed": seed,
            "rounds": tuned.rounds,
            "ended": tuned.ended,
            "check": tuned.check.value,
            "unproven": str(files.unproven) if files.unproven else None,
            "strengths": list(map(_strength_json, tuned.strengths)),
        }
        print_json(report | ({"verdict": tuned.verdict} if tuned.verdict else {}))
    else:
        _show(terminal.console(), tuned, files)
    if tuned.ended == "interrupted":
        raise typer.Exit(130)


def _report_round(files: TuningFiles, best: ha.Machine, news: str) -> None:
    had_unproven = files.unproven is not None
    files.keep_round(best)
    _tell(news)
    if files.unproven and not had_unproven:
        _tell(f"Until they pass the check, the tuned values are kept in {printable(str(files.unproven))}")


def _announce_check() -> None:
    _tell("Checking the result in new games. Ctrl-C skips that, and keeps the values that the machine had.")


def _tell(news: str) -> None:
    print(news, file=sys.stderr, flush=True)


def _strength_json(strength: Strength) -> dict[str, object]:
    shares = {"before": strength.before, "after": strength.after}
    return {"against": strength.against} | {
        when: share and {"games": share.trials, "share": share.value, "interval": share.interval}
        for when, share in shares.items()
    }


def _show(out: Console, tuned: Tuning, files: TuningFiles) -> None:
    out.print(f"It stopped after {counted(tuned.rounds, 'round')}, {_ENDINGS[tuned.ended]}.")
    if tuned.check == Finding.UNCHANGED and tuned.rounds:
        out.print("It found no better values, so the machine is unchanged.")
    if tuned.verdict:
        order = "second" if winning_side(tuned.machine.game) else "first"
        out.print(_VERDICTS[tuned.verdict].format(order=order), style="bold")
    for against, before, after in tuned.strengths:
        if before and after:
            games = f"In {after.trials:,} new games from random openings against {printable(against)}"
            earlier = f" Before tuning it won {before}." if tuned.check.is_passed else ""
            out.print(f"{games}, it wins {after}.{earlier}")
    out.print(f"Use it with --machine {printable(str(files.output))}", soft_wrap=True)
    if tuned.unproven:
        unproven = printable(str(files.unproven))
        out.print(
            f"To try the tuned values all the same, or to tune them further, use --machine {unproven}",
            soft_wrap=True,
        )
