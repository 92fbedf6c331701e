// A board game: playing, watching, and going back and forth.

import { layout, mark, showPicture } from "./board.js";
import { nameGame } from "./menu.js";
import { $, ask, capital, clearBench, element, inTurn, onThisBench, remember, say, useMachine } from "./page.js";
import { showPanels } from "./panels.js";
import { fromAddress, inAddress, parts, settings } from "./settings.js";
import { fit } from "./zoom.js";

const PAUSE = 800;
let now = null;
let watching = null;
let wanted = null;
let human = null;
let isReplying = false;
let modeBeforePick = null;
// A set-up has no moves to go back through, so what it replaced is kept for Undo.
let beforeSetUps = [];

export const isOnBench = (position) => !document.body.matches(".tank") && position.split(" ")[0] === now?.game;

// A refused request changes nothing, so the position stays.
async function load(request, isNewGame = false) {
  const before = now && { position: now.position, at: now.at };
  const values = { ...settings(), ...(isNewGame && !request.keepsParts && !isOnBench(request.position) && { parts: {} }) };
  const answer = await ask("view", { ...before, ...values, numbers: $("numbers").open, layout, ...request });
  if (!answer) return false;
  if (!Object.keys(values.parts).length) parts.clear();
  if (["stone", "turn"].includes(request.action)) beforeSetUps.push(before);
  if (answer.players.join() !== now?.players.join()) offerModes(answer.players);
  // Moves that this drops stay in the browser's history.
  const drops = request.action && now.moves.some((move, index) => move !== answer.moves[index]);
  now = answer;
  if (!request.keepsAddress) remember({ position: now.position, ...(now.at < now.moves.length && { at: now.at }), ...inAddress(now) }, isNewGame || drops);
  if (request.position && !request.isUndo) showGame();
  show();
  if (drops && !now.moves.length) say("This is now a set-up. Undo returns to the game.");
  return true;
}

export function open(position, at = null, isNewGame = true, more = {}) {
  stopWatching();
  return inTurn(() => load({ position, at, ...more }, isNewGame));
}

// If the server refuses a setting, the controls go back to those in the address.
export function reload() {
  return onThisBench(async () => (await load({})) || fromAddress(new URLSearchParams(location.hash.slice(1))));
}

// A graph has no name to start it by, so its own record is wound back.
export const restart = (first) => open(JSON.stringify({ ...JSON.parse(now.position), first, setup: undefined, moves: [] }));

function offerModes(players) {
  const modes = [
    ["reply", "plays, and the machine replies"],
    ["free", "plays for either side"],
    ["probe", "only probes"],
    ["resistor", "changes a resistor"],
    ...players.map((player) => [player, `sets up or removes for ${capital(player)}`]),
  ];
  const kept = Math.max($("mode").selectedIndex, 0);
  $("mode").replaceChildren(...modes.map(([value, words]) => element("option", { value }, words)));
  $("mode").selectedIndex = kept;
}

function showGame() {
  clearBench();
  fit();
  [human, wanted, beforeSetUps] = [null, null, []];
  if ([...now.players, "resistor"].includes($("mode").value)) $("mode").value = "reply";
  $("turn").hidden = true;
  document.body.className = "";
  document.title = `${now.game} · hexanalog`;
  const [family, size] = now.game.split(":");
  nameGame({ family, size: family === "graph" ? "" : size, first: now.either_starts ? now.players[0] : null });
}

function show() {
  const [focused, last] = [document.activeElement, now.moves[now.at - 1]];
  $("state").textContent = now.state;
  $("last").textContent = last ? `after ${last}` : "";
  const advice = now.played && now.answer && now.move ? `For ${capital(now.to_play)}, it now picks ${now.move}.` : now.answer;
  $("answer").textContent = `${now.played} ${advice === `${now.state}.` ? "" : advice}`.trim();
  Object.assign($("at"), { max: now.moves.length, value: wanted ?? now.at });
  $("count").textContent = `${now.at} of ${now.moves.length}`;
  $("undo").disabled = !now.at && !beforeSetUps.length;
  showSide();
  $("redo").disabled = now.at === now.moves.length;
  $("machine").disabled = $("watch").disabled = !now.move;
  if (focused.disabled) $("at").focus();
  for (const label of $("show").querySelectorAll("[data-optional]")) label.hidden = !now.layers.includes(label.firstChild.value);
  if (!watching) say(now.notices.join(" "));
  showPicture(now, clicked);
  mark("changed", ...[...parts.keys()].flatMap((name) => (now.either_starts ? [name, name.slice(2)] : name)));
  showPanels(now);
}

function showSide() {
  const mode = $("mode").value;
  // Nobody is "you" while the machine plays itself, or in a game that was opened at its end.
  const hasSeat = mode === "reply" && !watching && (human || !now.winner);
  const side = hasSeat && (isReplying || now.winner) ? human : now.to_play ?? now.winner;
  const isPickable = now.either_starts || $("spots").querySelector(".branch");
  const [name, site] = [element("b", { className: side }, capital(side)), now.either_starts ? "a link" : "a cell"];
  const words = {
    reply: hasSeat ? ["You are ", name, `: ${now.goals[side]}.${now.winner ? "" : ` Click ${site}.`}`] : null,
    resistor: [isPickable ? `Click ${now.either_starts ? "a link to change its" : "a blue mark to change that"} resistor.` : "This machine's resistors don't fit on the board. Download the machine to edit them."],
  };
  $("you").replaceChildren(...(words[mode] ?? [name, now.winner ? " has won." : ` tries to ${now.goals[side]}.`]));
  $("board").classList.toggle("picking", mode === "resistor");
  $("pick").ariaPressed = mode === "resistor";
}

function stopPicking() {
  [$("mode").value, modeBeforePick] = [modeBeforePick ?? "reply", null];
  showSide();
}

function changeResistor(name) {
  [$("part").textContent, $("value").value, $("resistor").returnValue] = [name, parts.get(name) ?? "", ""];
  $("resistor").onclose = () => {
    if (modeBeforePick) stopPicking();
    if (!$("resistor").returnValue) return;
    $("value").value.trim() ? parts.set(name, $("value").value) : parts.delete(name);
    reload();
  };
  $("resistor").showModal();
}

function clicked(site, spot) {
  const isResistor = spot.kind === "branch" || (now.either_starts && site);
  if ($("mode").value === "resistor") return isResistor && changeResistor(spot.kind === "site" ? `R_${site}` : spot.name);
  if ($("mode").value === "probe" || !site) return;
  stopWatching();
  onThisBench(async () => {
    const mode = $("mode").value;
    human = now.to_play ?? human;
    if (now.players.includes(mode)) return load({ action: "stone", site, player: mode });
    isReplying = true;
    let moved = await load({ action: "play", site });
    while (moved && mode === "reply" && now.to_play && now.to_play !== human) moved = await load({ action: "machine" });
    isReplying = false;
  });
}

// Against the machine, undo and redo go to your own turn.
function shift(by) {
  stopWatching();
  onThisBench(async () => {
    if (by < 0 && !now.at && beforeSetUps.length) return load({ ...beforeSetUps.pop(), isUndo: true });
    human = now.to_play ?? human ?? now.players[0];
    let moved = await load({ at: now.at + by });
    const more = () => now.at + by >= 0 && now.at + by <= now.moves.length;
    while (moved && $("mode").value === "reply" && now.to_play !== human && more()) moved = await load({ at: now.at + by });
  });
}

// It replays the game's own moves first, and then the machine plays both sides.
export function watch(caption = "") {
  const run = (watching = {});
  $("watch").ariaPressed = true;
  human = null;
  showSide();
  say(caption);
  const step = async () => {
    if (watching !== run) return;
    const moved = await onThisBench(() => load(now.at < now.moves.length ? { at: now.at + 1 } : { action: "machine" }));
    if (moved && now.move) setTimeout(step, PAUSE);
    else if (watching === run) stopWatching();
  };
  setTimeout(step, PAUSE / 2);
}

export function stopWatching() {
  if (!watching) return;
  watching = null;
  $("watch").ariaPressed = false;
  showSide();
}

$("undo").onclick = () => shift(-1);
$("redo").onclick = () => shift(1);
$("machine").onclick = () => onThisBench(async () => {
  const side = (human = now.to_play);
  if (!(await load({ action: "machine" })) || $("mode").value !== "reply" || [null, side].includes(now.to_play)) return;
  say(`The machine has moved for ${capital(side)}, so you are now ${capital(now.to_play)}. Press it again to go on as ${capital(side)}.`);
});
$("turn").onclick = () => onThisBench(() => load({ action: "turn" }));
$("which").onchange = ({ target: { value } }) => {
  if (value === "file") return $("file").click();
  useMachine(value);
  parts.clear();
  reload();
};
$("numbers").ontoggle = reload;
$("reset").onclick = () => reload(parts.clear());
$("pick").onclick = () => {
  if ($("mode").value === "resistor") return stopPicking();
  [modeBeforePick, $("mode").value] = [$("mode").value, "resistor"];
  showSide();
};
for (const id of ["show", "ohms", "volts", "tolerance"]) $(id).onchange = reload;
for (const id of ["real", "switch", "bulbs"]) {
  $(id).onchange = () => {
    if (id !== "real") $("real").checked = true;
    else if ($("real").checked && !$("tolerance").valueAsNumber) $("tolerance").value = 50;
    reload();
  };
}
$("watch").onclick = () => (watching ? stopWatching() : watch());
$("mode").onchange = () => {
  modeBeforePick = null;
  $("turn").hidden = !now.players.includes($("mode").value);
  showSide();
};

// While the slider is dragged, only its latest place matters.
$("at").oninput = () => {
  stopWatching();
  const isQueued = wanted !== null;
  wanted = $("at").valueAsNumber;
  if (isQueued) return;
  onThisBench(() => {
    const at = wanted;
    wanted = null;
    return load({ at });
  });
};
