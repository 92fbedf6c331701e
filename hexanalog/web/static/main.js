// Choosing what is on the bench, from the address or the menu.

import { layout } from "./board.js";
import { open, restart, stopWatching, watch } from "./game.js";
import { openFragment, openText, withdrawOffer } from "./opening.js";
import { $, ask, beginChoice, say } from "./page.js";
import { startBattle } from "./tank.js";

const KEYS = { u: "undo", r: "redo", m: "machine", w: "watch", "+": "closer", "=": "closer", "-": "farther" };
let isUnstarted = false;

async function followAddress() {
  const shown = await openFragment(location.hash.slice(1), false);
  if (!shown && !layout) {
    const cause = $("message").textContent;
    await open("hex:7", null, false);
    say(cause, true);
  }
}

function newGame() {
  const [family, first] = [$("family").value, $("first").value];
  isUnstarted = false;
  beginChoice();
  stopWatching();
  if (family === "graph") return restart(first);
  withdrawOffer();
  return family === "tank" ? startBattle() : open(`${family}:${$("size").value.trim()}${first === "short" ? " first=short" : ""}`);
}

const submitted = (action) => (event) => {
  event.preventDefault();
  action();
};

$("choose").onsubmit = submitted(newGame);
// Keys change a closed menu at each step on the way to a game, so they need Enter.
let isStepping = false;
$("family").onkeydown = (event) => {
  isStepping = true;
  setTimeout(() => (isStepping = false));
  if (event.key === "Enter" && isUnstarted) submitted(newGame)(event);
};
$("family").onchange = () => {
  Object.assign($("size"), { value: $("family").selectedOptions[0].dataset.size ?? "", disabled: false });
  $("first").value = "cut";
  isUnstarted = true;
  if (!isStepping) newGame();
};
$("first").onchange = newGame;
$("open").onsubmit = submitted(() => openText($("pasted").value));
$("beaten").onclick = async () => {
  say("Searching for a game that beats it…");
  const isLatest = beginChoice();
  const found = await ask("beaten", {});
  if (!found || !isLatest()) return;
  withdrawOffer();
  if (await open(found.position, 0)) watch("The machine is Cut, and moves first. Short has found a way past it.");
};

addEventListener("keydown", (event) => {
  if (event.key === "Escape") say("");
  const isTyping = event.target.matches("select, input:not([type])") || event.ctrlKey || event.metaKey || event.altKey;
  const button = KEYS[event.key?.toLowerCase()];
  if (!isTyping && button && $(button).offsetParent) $(button).click();
});
addEventListener("hashchange", followAddress);
followAddress();
