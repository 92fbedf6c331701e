// What is pasted or dropped, and the choice that it may offer: one game of many, or a graph's terminals.
import { isOnBench, open, reload, stopWatching } from "./game.js";
import { $, ask, beginChoice, element, say, useMachine } from "./page.js";
import { fromAddress, parts } from "./settings.js";
import { resumeBattle } from "./tank.js";

const MAX_FILE_BYTES = 4e6;
// A bookmark of this page, from whatever port it had then. A shortcut file has it on one line of several.
const BOOKMARK = /^[^\s#]*#((?:position|battle)=\S+)$/m;
let offered = null;

export function withdrawOffer() {
  $("offer").hidden = true;
  for (const key of ["offer", "record"]) sessionStorage.removeItem(key);
}

// An address holds one game's moves, so the rest of its file lasts as long as the tab.
function keep(key, text) {
  try {
    sessionStorage.setItem(key, text);
  } catch {
    sessionStorage.removeItem(key); // too large, which costs only its return after a reload
  }
}

export function openFragment(fragment, isNewGame, isReload = false) {
  beginChoice();
  stopWatching();
  const kept = isReload && sessionStorage.getItem("offer");
  if (kept) offer(...JSON.parse(kept));
  else if (!isReload) withdrawOffer();
  const given = new URLSearchParams(fragment);
  fromAddress(given);
  const at = Number.parseInt(given.get("at"));
  return given.has("battle") ? resumeBattle(given.get("battle"), given.get("orders")) : open(given.get("position") ?? "hex:7", Number.isNaN(at) ? null : at, isNewGame, { keepsParts: true });
}

export async function openText(text, isFile = false) {
  const fragment = text.trim().match(BOOKMARK)?.[1];
  const found = fragment ? null : await read({ text, is_file: isFile });
  if (found) offer(found, text);
  const isOpen = fragment ? await openFragment(fragment, true) : await show(found);
  if (isOpen && $("pasted").value === text) $("pasted").value = "";
}

async function read(request) {
  const isLatest = beginChoice();
  say("Reading…");
  const found = await ask("open", { ...request, ohms: $("ohms").value });
  return isLatest() ? found : null;
}

async function show(found) {
  if (found?.fault) say(found.fault, !found.nodes);
  if (found?.machine) {
    useMachine(found.machine);
    parts.clear();
    if (isOnBench(found.position)) return reload();
  }
  if (!found?.position || !(await open(found.position, found.at))) return false;
  keep("record", found.record ?? "");
  if (found.notices.length) say(found.notices.join(" "));
  return true;
}

function offer({ games, nodes, terminals, number = 1 }, text) {
  // With nothing to choose from, the text would only take the room that a large machine needs.
  keep("offer", games || nodes ? JSON.stringify([{ games, nodes, terminals, number }, text]) : "");
  const options = (names) => names.map((name) => element("option", { value: name }, name));
  offered = text;
  [$("offer").hidden, $("games").hidden, $("terminals").hidden] = [!games && !nodes, !games, !nodes];
  $("number").replaceChildren(...options(games ?? []));
  $("number").selectedIndex = number - 1;
  ["alpha", "beta"].forEach((id, index) => {
    $(id).replaceChildren(...options(nodes ?? []));
    $(id).value = terminals?.[index] ?? "";
  });
}

async function openFile(file) {
  if (file.size > MAX_FILE_BYTES) return say("That file is larger than the workbench's limit of 4 MB.", true);
  const bytes = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
  const answer = await ask("text", { bytes });
  return answer && openText(answer.text, true);
}

async function choose(choice) {
  const found = await read({ text: offered, is_file: true, first: $("first").value, ...choice });
  if (found) offer({ ...found, ...choice }, offered);
  return show(found);
}

$("number").onchange = () => choose({ number: $("number").selectedIndex + 1 });
$("terminals").onchange = () => $("alpha").value && $("beta").value && choose({ terminals: [$("alpha").value, $("beta").value] });
// A one-line box would run a diagram's rows together.
$("pasted").onpaste = (event) => {
  const text = event.clipboardData.getData("text");
  if (!text.trim().includes("\n")) return;
  event.preventDefault();
  openText(text);
};
$("browse").onclick = () => $("file").click();
$("file").onchange = () => openFile($("file").files[0]).then(() => ($("file").value = ""));

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const [file] = event.dataTransfer.files;
  file ? openFile(file) : openText(event.dataTransfer.getData("text"));
});
