// Choosing what is on the bench: from the address, the menu, a link or a file.

import { open, restart, stopWatching, watch } from "./game.js";
import { $, ask, say } from "./page.js";
import { resumeBattle, startBattle } from "./tank.js";

const MAX_FILE_BYTES = 2e6;
// A bookmark of this page, from whatever port it had then.
const BOOKMARK = /^http:\/\/[^\s#]+#((?:position|battle)=\S+)$/;
const KEYS = { u: "undo", r: "redo", m: "machine", w: "watch" };

function openFragment(fragment, isNewGame) {
  stopWatching();
  const given = new URLSearchParams(fragment);
  const at = Number.parseInt(given.get("at"));
  return given.has("battle") ? resumeBattle(given.get("battle")) : open(given.get("position") ?? "hex:7", Number.isNaN(at) ? null : at, isNewGame);
}

async function followAddress() {
  const shown = await openFragment(location.hash.slice(1), false);
  if (!shown && !$("board").firstChild) {
    const cause = $("message").textContent;
    await open("hex:7", null, false);
    say(cause, true);
  }
}

function newGame() {
  stopWatching();
  if ($("family").value === "graph") return restart();
  return $("family").value === "tank" ? startBattle() : open(`${$("family").value}:${$("size").value.trim()}`);
}

async function openText(text, isFile = false) {
  const fragment = text.trim().match(BOOKMARK)?.[1];
  const found = fragment ? null : await ask("open", { text, is_file: isFile });
  if (!(fragment ? await openFragment(fragment, true) : found && (await open(found.position)))) return;
  if ($("pasted").value === text) $("pasted").value = "";
  if (found?.notices.length) say(found.notices.join(" "));
}

async function openFile(file) {
  if (file.size > MAX_FILE_BYTES) return say("That file is larger than the workbench's limit of 2 MB.", true);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  let text;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("latin1").decode(bytes);
  }
  return openText(text, true);
}

const submitted = (action) => (event) => {
  event.preventDefault();
  action();
};

$("choose").onsubmit = submitted(newGame);
$("family").onchange = () => {
  $("size").value = $("family").selectedOptions[0].dataset.size ?? "";
  newGame();
};
$("open").onsubmit = submitted(() => openText($("pasted").value));
// A one-line box would run a diagram's rows together.
$("pasted").onpaste = (event) => {
  const text = event.clipboardData.getData("text");
  if (!text.trim().includes("\n")) return;
  event.preventDefault();
  openText(text);
};
$("browse").onclick = () => $("file").click();
$("file").onchange = () => openFile($("file").files[0]).then(() => ($("file").value = ""));
$("beaten").onclick = async () => {
  say("Searching for a game that beats it…");
  const found = await ask("beaten", {});
  if (found && (await open(found.position, 0))) watch("The machine is Cut, and moves first. Short has found a way past it.");
};

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const [file] = event.dataTransfer.files;
  file ? openFile(file) : openText(event.dataTransfer.getData("text"));
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") say("");
  const isTyping = event.target.matches("select, input:not([type])") || event.ctrlKey || event.metaKey || event.altKey;
  const button = KEYS[event.key?.toLowerCase()];
  if (!isTyping && button && !document.body.matches(".tank")) $(button).click();
});
addEventListener("hashchange", followAddress);
followAddress();
