// Choosing what is on the bench, from the address or the menu.

import "./headline.js";
import { layout } from "./board.js";
import { open, restart, stopWatching, watch } from "./game.js";
import { onChoice } from "./menu.js";
import { openFragment, openText, withdrawOffer } from "./opening.js";
import { $, ask, beginChoice, say, useMachine } from "./page.js";
import { fromAddress } from "./settings.js";
import { startBattle } from "./tank.js";

const KEYS = { u: "undo", r: "redo", m: "machine", w: "watch", "+": "closer", "=": "closer", "-": "farther" };

// After a mistake the address stays as it is, so that it can be corrected.
async function followAddress(isReload) {
  const shown = await openFragment(location.hash.slice(1), false, isReload);
  if (!shown && !layout) {
    const cause = $("message").textContent;
    fromAddress(new URLSearchParams());
    await open("hex:7", null, false, { keepsAddress: true });
    say(cause, true);
  }
}

onChoice((family, size, first) => {
  beginChoice();
  stopWatching();
  if (family === "graph") return restart(first);
  withdrawOffer();
  return family === "tank" ? startBattle() : open(`${family}:${size}${first === "short" ? " first=short" : ""}`);
});

$("open").onsubmit = (event) => {
  event.preventDefault();
  openText($("pasted").value);
};
$("beaten").onclick = async () => {
  say("Searching for a game that beats it…");
  const isLatest = beginChoice();
  const found = await ask("beaten", {});
  if (!found || !isLatest()) return;
  withdrawOffer();
  useMachine("");
  if (await open(found.position, 0)) watch("The machine is Cut, and will lose.");
};

addEventListener("keydown", (event) => {
  if (event.key === "Escape") say("");
  const isTyping = event.target.matches("select:not(#mode, #which, #switch), input:not([type])") || event.ctrlKey || event.metaKey || event.altKey;
  const button = KEYS[event.key?.toLowerCase()];
  if (isTyping || !button || !$(button).offsetParent) return;
  event.preventDefault();
  $(button).click();
});
addEventListener("hashchange", () => followAddress(false));
followAddress(performance.getEntriesByType("navigation")[0]?.type === "reload");
