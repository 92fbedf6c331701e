// The form that picks a game. Unless someone is at work in it, it names the game on the bench.

import { $ } from "./page.js";

let benched = { family: "hex", size: "7" };
let isStepping = false;

// `first` is given only where either player may start.
function fill({ family, size = "", first }) {
  [$("family").value, $("size").value, $("first").value] = [family, size, first ?? "cut"];
  $("size").disabled = family === "graph" || family === "tank";
  $("starter").hidden = !first;
}

export function nameGame(game) {
  $("family").querySelector("[value=graph]").hidden = game.family !== "graph";
  fill((benched = game));
}

export function onChoice(start) {
  const submit = (event) => {
    event?.preventDefault();
    start($("family").value, $("size").value.trim(), $("first").value);
  };
  $("choose").onsubmit = $("first").onchange = submit;
  // Keys change a closed menu at each step on the way to a game, so they need Enter.
  $("family").onkeydown = (event) => {
    isStepping = true;
    setTimeout(() => (isStepping = false));
    if (event.key === "Enter" && $("family").value !== benched.family) submit(event);
  };
  $("family").onchange = () => {
    const { value, dataset } = $("family").selectedOptions[0];
    fill(value === benched.family ? benched : { family: value, size: dataset.size });
    if (!isStepping) submit();
  };
}

$("choose").onkeydown = (event) => void (event.key === "Escape" && fill(benched));
// Safari gives a clicked button no focus, so a loss of focus alone doesn't show that the form was left.
$("choose").addEventListener("focusout", ({ relatedTarget }) => relatedTarget && !$("choose").contains(relatedTarget) && fill(benched));
