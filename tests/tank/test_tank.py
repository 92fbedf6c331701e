import io
import random
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import hexanalog as ha
from hexanalog.tank.battle import Battle
from hexanalog.tank.files import write_battle
from hexanalog.tank.maps import read_map, write_map
from hexanalog.tank.players import TANK_PLAYERS, tank_player
from hexanalog.tank.terrain import Terrain, generated
from hexanalog.tank.text import board_text, standing

from helpers import as_json, needs_ngspice, printed_voltages

GRID = ha.game("hex:10")
MAP = "hexanalog tank map 1\nmoves 5\n. . . . . . . . . .\n . W . . . . . . . .\n  . . . . . . . . . .\n"


def cells(names):
    return frozenset(map(GRID.sites.index, names.split()))


def skirmish(red, blue, woods="", seed=0, moves=40):
    """Each side also has a tank far away, so that the battle goes on."""
    return Battle.opening(
        Terrain(GRID, cells(woods), moves), seed, tanks=[cells(f"{red} a1"), cells(f"{blue} j10")]
    )


def left(battle):
    return " ".join(battle.tanks["red"][1:]), " ".join(battle.tanks["blue"][:-1])


def shares(red, blue, order, woods=""):
    ends = [left(skirmish(red, blue, woods, seed).play(order)) for seed in range(1200)]
    return {end: pytest.approx(ends.count(end) / len(ends), abs=0.045) for end in set(ends)}


def fought(seed, players, moves):
    battle = ha.battle(f"tank:{seed}", seed=seed)
    luck = random.Random(seed)
    seated = [tank_player(name, "ideal") for name in players]
    while not battle.winner and len(battle.moves) < moves:
        battle = battle.after(seated[battle.mover](battle.views[battle.mover], luck))
    return battle


def test_ten_tanks_a_side_start_on_the_back_lines():
    assert ha.battle().tanks == {"red": GRID.sites[:10], "blue": GRID.sites[90:]}


def test_a_coin_decides_between_adjoining_open_cells():
    assert shares("e3", "e5", "e3-e4") == {("e4", ""): 0.5, ("", "e5"): 0.5}
    assert left(skirmish("e3", "f5").play("e3-e4")) == ("e4", "f5")  # f5 does not adjoin e4


def test_two_enemies_are_fought_one_after_the_other():
    assert shares("e3", "d5 e5", "e3-e4") == {("", "d5 e5"): 0.5, ("", "e5"): 0.25, ("e4", ""): 0.25}


def test_the_woods_get_a_clear_kill_and_stay_hidden():
    assert shares("e3", "d5 e5", "e3-e4", woods="e5") == {("", "d5 e5"): 1}
    heard = skirmish("e3", "e5", "e5").play("e3-e4").view("red").reports[-1].announced
    assert heard == (("ambush", 0, GRID.sites.index("e4"), None),)


def test_a_coin_decides_inside_one_wood():
    assert shares("e4", "e5", "e4-e5", woods="e4 e5") == {("e5", ""): 0.5, ("", "e5"): 0.5}


def test_a_tank_passes_through_woods_unseen_and_strikes_when_the_other_moves():
    beside = skirmish("e3", "e5", "e4").play("e3-e4")
    assert left(beside) == ("e4", "e5")
    assert beside.view("blue").reports[-1].announced == ()
    assert left(beside.play("hold")) == ("e4", "e5")
    assert left(beside.play("e5-d5")) == ("e4", "")
    assert left(skirmish("e3", "e5", "e4 e5").play("e3-e4")) == ("e4", "e5")


def test_the_end():
    terrain = Terrain(GRID, cells("e5"))
    assert Battle.opening(terrain, 0, tanks=[cells("e3"), cells("e5")]).play("e3 se").winner == "blue"
    assert [skirmish(red, "e9", moves=1).play("hold", "hold").winner for red in ("", "c1", "c1 d1")] == [
        "blue",
        "draw",
        "red",
    ]
    with pytest.raises(ha.IllegalMoveError, match="over"):
        skirmish("", "", moves=1).play("hold", "hold", "hold")


@pytest.mark.parametrize("typed", ["c1-c2,d1-d2", "C1C2 d1d2", "c1 c2; d1 -> d2", "c1 d1 SE", "d1:se c1-c2"])
def test_orders_are_quick_to_type(typed):
    assert ha.battle("tank", typed).moves == ("c1-c2,d1-d2",)


def test_tanks_move_at_once():
    assert ha.battle("tank", "a1-b1 b1-a1").tanks == ha.battle("tank", "all e").tanks == ha.battle().tanks
    assert ha.battle("tank", "a1 se all w").tanks["red"] == (*GRID.sites[:9], "a2")


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("e5-e6", "no tank at e5"),
        ("a10-a9", "no tank at a10"),
        ("a1-a3", "does not adjoin"),
        ("a1-b1", "two of your tanks"),
        ("a1-a2 b1-a2", "two of your tanks"),
        ("a1 nw", "leave the field"),
        ("a1-a2 a1-b1", "two orders"),
        ("a1-k1", "'k1' is no cell"),
        ("a1", "incomplete"),
        ("se", "which tanks"),
        ("all se all e", "two orders"),
        ("e5 hold", "no tank at e5"),
        pytest.param(" " * 2000 + "all se", "longer", id="long"),
    ],
)
def test_an_illegal_order_gives_its_reason(order, reason):
    with pytest.raises(ha.InputError, match=reason):
        ha.battle("tank", order)


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.permutations(TANK_PLAYERS), st.integers(0, 80))
def test_a_saved_battle_replays_exactly(tmp_path_factory, seed, players, moves):
    battle = fought(seed, players[:2], moves)
    path = tmp_path_factory.mktemp("tank") / "battle.json"
    path.write_text(write_battle(battle))
    assert ha.battle(path) == battle
    assert [view.enemies for view in battle.views] == [len(view.tanks) for view in reversed(battle.views)]
    open_red, open_blue = (view.tanks - battle.terrain.woods for view in battle.views)
    assert not any(other in open_blue for cell in open_red for other in battle.terrain.around[cell])
    belief = ha.command(battle.views[0], "ideal").belief
    assert belief.sum() == pytest.approx(battle.views[0].enemies)
    assert belief.min() >= 0


def test_hidden_states_that_look_alike_give_the_same_move():
    battles = [ha.battle("tank", seed=seed) for seed in (1, 2)]
    for blues in (["all nw", "hold"], ["all w", "a10 b10 ne"], ["hold", "j10-j9"]):
        commands = [ha.command(battle.view("red"), "ideal") for battle in battles]
        assert commands[0].move == commands[1].move != "hold"
        assert commands[0].circuit.to_spice() == commands[1].circuit.to_spice()
        battles = [battle.play(commands[0].move, blue) for battle, blue in zip(battles, blues, strict=True)]
        assert battles[0].tanks != battles[1].tanks


def test_a_commander_that_keeps_its_belief_orders_as_a_fresh_one_does():
    battle = fought(3, ["machine", "random"], 40)
    assert [ha.command(battle.at(made).views[0], "ideal").move for made in range(0, 40, 2)] == list(
        battle.moves[::2]
    )


def test_the_commander_beats_the_baselines_on_new_maps():
    for other, share in (("random", 0.85), ("advance", 0.7)):
        assert ha.match("tank:random", "machine", other, games=40, seed=8).share(0).value >= share


@needs_ngspice
def test_the_circuit_goes_through_every_solver_and_a_deck(cli, tmp_path):
    report = as_json(cli("compare tank:5 --random 6 --json"))
    assert report["solvers"] == ["ngspice", "ideal", "exact"]
    assert report["agree"] is True
    assert report["positions"] == 6
    cli("netlist tank a1-a2 -o deck.cir")
    voltages = as_json(cli("inspect tank a1-a2 --solver exact --json --plot boards.png --csv v.csv"))[
        "voltages"
    ]
    del voltages["ground"]
    assert printed_voltages(tmp_path / "deck.cir") == pytest.approx(
        {f"n_{n}": v for n, v in voltages.items()}, rel=1e-5
    )


def test_a_match_resumes_and_its_battles_replay(cli):
    line = "match tank:random woods random --json --games"
    cli(f"{line} 3 --out run.jsonl")
    report = as_json(cli(f"{line} 6 --out run.jsonl --records all.json --plot m.svg"))
    assert report == as_json(cli(f"{line} 6 --jobs 2"))
    ends = [ha.battle("all.json", number=number + 1) for number in range(6)]
    assert (
        sum(len(end.views[number % 2].tanks) for number, end in enumerate(ends)) / 6 == report["survivors"][0]
    )
    assert cli("review all.json --at 2 --animate replay.gif").status == 0
    with Image.open("replay.gif") as replay:
        assert replay.n_frames == 3


def test_play_shows_only_your_own_board_and_refuses_without_a_turn(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a1-a5\nall se\nquit\n"))
    out = cli("play tank seed=1 --solver ideal").out
    assert "does not adjoin" in out
    assert " R " in out
    assert "B " not in out.replace("Blue", "")
    saved = ha.battle("hexanalog-tank-1.json")
    assert saved.tanks["red"] == GRID.sites[10:20]
    assert len(saved.moves) == 2
    assert saved.moves[1] not in out


def test_two_people_get_a_clear_screen_between_them(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\nall se\n\nall nw\n"))
    _, red, blue, *_ = cli("play tank --as both --solver ideal").out.split("\f")
    assert [(" R " in screen, " B " in screen) for screen in (red, blue)] == [(True, False), (False, True)]


@given(st.integers(0, 10**9))
def test_maps_are_fair_and_read_back(seed):
    for terrain in (generated(seed), ha.battle().terrain):
        assert {99 - cell for cell in terrain.woods} == terrain.woods
        assert read_map(write_map(terrain)) == terrain


@pytest.mark.parametrize(
    "text",
    [MAP.upper(), MAP.replace("\n", " \r\n\r\n"), MAP.replace(". ", ".\t"), "My map\n" + MAP, "\ufeff" + MAP],
)
def test_a_map_reads_the_same_however_it_is_saved(cli, text):
    Path("map.txt").write_text(text, encoding="utf-8", newline="")
    assert ha.battle("tank:map.txt").terrain == Terrain(ha.game("hex:10x3"), frozenset([11]), 5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MAP.replace("W .", "W"), "line 4: this row has 9 cells"),
        (MAP.replace("W", "x"), "line 4: 'x' is no terrain"),
        (MAP.replace("5\n. .", "5\n."), "line 3: this back line is too short"),
        (MAP.replace("map 1", "map 2"), "newer hexanalog"),
        (MAP.replace("moves 5", "moves 0"), "line 2: moves"),
        (MAP + "..........\n" * 30, "too large"),
        (MAP.replace(". W", "# .") + "." * 10, "line 4: '#' is no terrain"),
        (MAP.replace("moves 5", "moves five"), "line 2: expected"),
        (MAP + MAP, "line 6: a second map"),
        ("", "no rows"),
    ],
)
def test_a_bad_map_names_the_line(cli, text, cause):
    Path("map.txt").write_text(text)
    outcome = cli("inspect tank:map.txt")
    assert outcome.status == 2
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve tank", "hidden information"),
        ("match tank machine perfect", "can't play tank"),
        ("match hex:3 advance random", "'advance'"),
        ("inspect tank --first short", "--first does not apply"),
        ("play tank --as black", "--as"),
    ],
)
def test_what_does_not_suit_the_game_is_refused(cli, line, cause):
    outcome = cli(line)
    assert outcome.status == 2
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("c1\u2013c2, d1 \u2192 d2, e1 to e2.", "c1-c2,d1-d2,e1-e2"),
        ("c1c2 d1se", "c1-c2,d1-d2"),
        ("a1 b1 hold", "hold"),
        ("all hold", "hold"),
        ("all w a1 se d1 hold", "a1-a2,b1-a1,c1-b1"),
    ],
)
def test_orders_mean_what_they_say(typed, move):
    assert ha.battle("tank", typed).moves == (move,)


def test_the_command_line_needs_no_quotes_or_prefix(cli):
    report = as_json(cli("review tank c1 d1 se a10-a9 c2 c3 hold --json"))
    assert report["moves"] == ["c1-c2,d1-d2", "a10-a9", "c2-c3", "hold"]
    Path("map.txt").write_text(MAP)
    assert as_json(cli("review map.txt --json"))["woods"] == ["b2"]
    Path("tank one.json").write_text(write_battle(ha.battle(seed=5)))
    assert as_json(cli("review --json", "tank one.json"))["seed"] == 5
    assert "own coins" in cli("review", "tank one.json", "seed=2").err


def play(cli, monkeypatch, words, typed):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    return cli(f"play {words} --solver ideal")


def test_the_next_player_cannot_recall_the_last_orders(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "readline", readline := Mock())
    out = play(cli, monkeypatch, "tank --as both", "\nall se\n\n").out
    assert readline.clear_history.call_count == out.count("\f") == 3
    assert "Orders:" in out.split("\f")[2]


def test_a_random_map_does_not_give_the_coins_away(cli, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda limit: limit - 1)
    play(cli, monkeypatch, "tank:random --save b.json", "")
    saved = ha.battle("b.json")
    assert saved.name == "tank:999999"
    assert saved.seed == 999999999


def test_a_battle_resumes_in_the_same_seats(cli, monkeypatch):
    play(cli, monkeypatch, "tank --as both --save b.json", "\nall nw\nall se\n")
    assert "Hand over to Red" in play(cli, monkeypatch, "b.json hold --save b.json", "").out
    assert [len(move.split(",")) for move in ha.battle("b.json").moves] == [10, 1]
    assert "something else" in play(cli, monkeypatch, "tank --save b.json", "").err


def test_a_failed_save_is_refused_and_the_battle_goes_on(cli, monkeypatch):
    out = play(cli, monkeypatch, "tank", f"save {'x' * 300}\nsave none/b.json\nhold\n").out
    assert out.count("Refused") == 2
    assert len(ha.battle("hexanalog-tank-1.json").moves) == 2


@pytest.mark.parametrize("size", ["10x10", "26x3", "10x26", "26x26"])
def test_every_board_fits_eighty_columns(size):
    grid = ha.game(f"hex:{size}")
    battle = Battle.opening(Terrain(grid, frozenset([len(grid.sites) - 1])), 0)
    lines = board_text(battle.views, width=80).plain.split("\n")
    assert max(map(len, lines)) <= 80
    assert lines[0].index("j") == lines[1].rindex("R") - (grid.columns - 10)
    assert lines[-2].split() == lines[0].split()


def test_a_winner_that_falls_next_is_a_wreck():
    ends = (skirmish("d3 e3", "d5", seed=seed).play("d3 e3 se") for seed in range(40))
    battle = next(end for end in ends if left(end) == ("e4", ""))
    board = board_text([battle.view("red")]).plain.rpartition("\n")[0]
    assert board.count("x") == 2
    assert board.count("?") == 0
    assert standing(skirmish("", "")).startswith("Red has 1 tank and")


def test_a_saved_battle_is_known_by_its_map_too(cli):
    Path("b.json").write_text(write_battle(ha.battle(seed=5)).replace("tank battle", "of mine"))
    assert as_json(cli("review b.json --json"))["seed"] == 5
