// What stands beside the board.

import { mark } from "./board.js";
import { $, ask, capital, element, list, post, say } from "./page.js";
import { parts, settings } from "./settings.js";

const TITLES = { standard: "The standard one", "two-sheet": "Two sheets, a stronger one", unbeaten: "Unbeaten, with tuned resistors" };
const LAMPS_MILLISECONDS = 3000;
let now = null;
let studied = null;
let drawing = false;

const here = () => ({ position: now.position, at: now.at, ...settings() });

export function showPanels(answer) {
  now = answer;
  for (const style of ["tripped", "lit"]) mark(style);
  list("details", now.details, ([label, text]) => [element("dt", {}, label), element("dd", {}, text)]);
  [$("colours").textContent, $("why").textContent] = [now.colours, now.why];
  const goals = now.players.map((player) => `${capital(player)} tries to ${now.goals[player]}.`);
  list("rules", [...goals, ...now.rules], (text) => element("p", {}, text));
  const origin = now.historical ? "stood at Bell Labs" : now.built_in ? "is our own design" : `is yours: ${now.machine}`;
  const whose = parts.size ? "You have changed this machine." : `This machine ${origin}.`;
  $("aim").textContent = `${whose} ${now.promise}`.trim();
  $("ohms").placeholder = now.ohms;
  $("volts").placeholder = now.volts;
  $("usual").textContent = now.ohms;
  $("rails").textContent = now.rails;
  const own = sessionStorage.getItem("own") || !now.built_in ? [["own", "Your own"]] : [];
  const choices = [...now.machines.map((name) => [name, TITLES[name] ?? name]), ...own, ["file", "Open a file…"]];
  list("which", choices, ([value, words]) => element("option", { value }, words));
  $("which").value = now.built_in ? now.machine : "own";
  $("changed").textContent = [...parts].map((part) => part.join(" = ")).join(", ");
  [$("reset").hidden, $("scale").hidden, $("lamps").disabled] = [!parts.size, !settings().show.includes("field"), !now.has_lamps];
  $("lamps").title = now.has_lamps ? "" : "Lamps need a free site, in Hex, Tate or a switching game of up to 200 sites.";
  $("flaws").textContent = $("real").checked ? now.comparison.verdict : "";
  list("comparison", now.comparison.rows, (row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))));
  $("agreement").textContent = now.comparison.verdict;
  $("deck").textContent = now.deck;
  [$("low").textContent, $("high").textContent] = [now.scale.low, now.scale.high];
  $("ramp").style.background = `linear-gradient(to right, ${now.scale.colours})`;
  drawBuilds();
}

// One request at a time; if things have moved on meanwhile, it asks again.
async function drawBuilds() {
  const wanted = () => ({ ...here(), show: [], is_told: Boolean(now.answer), name: now.machine });
  const request = wanted();
  $("percent").textContent = `${request.tenths / 10}%`;
  if (JSON.stringify(request) === studied) return;
  studied = null;
  $("strays").replaceChildren();
  if (!request.tenths) {
    $("kept").textContent = "Slide to see when the move changes.";
  } else if (!drawing) {
    drawing = true;
    $("kept").textContent = "Drawing builds…";
    const study = await ask("tolerance", request);
    drawing = false;
    if (JSON.stringify(request) !== JSON.stringify(wanted())) return drawBuilds();
    studied = JSON.stringify(request);
    $("kept").textContent = study?.verdict ?? "";
    $("strays").replaceChildren(...((now.answer && study?.moves) || []).map(({ move, share, ideal }) =>
      element("div", { className: ideal ? "ideal" : "" }, element("span", {}, ideal ? `${move} (ideal)` : move),
        element("progress", { value: share, ariaLabel: move }), `${(100 * share).toFixed(1)}%`)));
  }
}

$("tolerance").oninput = drawBuilds;

// ngspice runs the selector's circuit, and the board then plays that back.
$("lamps").onclick = async () => {
  const shown = now;
  say("ngspice is running the lamps' circuit…");
  const run = await ask("lamps", here());
  for (const [index, { site, ramp }] of run?.trips.entries() ?? []) {
    if (now !== shown) return;
    mark("lit");
    mark("tripped", ...run.trips.slice(0, index + 1).map((trip) => trip.site));
    say(`A ramp of voltage sweeps across the signals. At ${ramp} it passes ${site}.`);
    await new Promise((resume) => setTimeout(resume, Math.min(LAMPS_MILLISECONDS / run.trips.length, 1200)));
  }
  if (!run || now !== shown) return;
  mark("lit", run.lit);
  say(run.verdict);
};

$("downloads").onclick = async ({ target }) => {
  if (!target.value) return;
  say(target.value === "kit" ? "Laying the kit out…" : "");
  const response = await post("download", { ...here(), kind: target.value, record: sessionStorage.getItem("record") });
  if (!response) return;
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: response.headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
  say("");
};
