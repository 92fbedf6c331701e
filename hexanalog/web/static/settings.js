// What is shown, and the machine's values. They go to the server with each request, and into the address.

import { $, useMachine, usesOwnMachine } from "./page.js";

const boxes = () => [...$("show").querySelectorAll("input")];
const USUAL = boxes().filter((box) => box.defaultChecked).map((box) => box.value).join();
const [TEXTS, TICKS] = [["ohms", "volts", "switch"], ["real", "bulbs"]];
export const parts = new Map();

export const settings = () => ({
  show: boxes().filter((box) => box.checked).map((box) => box.value),
  ...Object.fromEntries([...TEXTS.map((id) => [id, $(id).value]), ...TICKS.map((id) => [id, $(id).checked])]),
  tenths: $("tolerance").valueAsNumber,
  parts: Object.fromEntries(parts),
});

// Only what differs from a first visit. A machine's file is too long for an address.
export function inAddress({ machine, built_in }) {
  const { show, parts: changed, ...values } = settings();
  return {
    ...(show.join() !== USUAL && { show: show.join() }),
    ...(built_in && machine !== "standard" && { machine }),
    ...Object.fromEntries(Object.entries({ ...values, ...changed }).filter(([, value]) => value)),
  };
}

export function fromAddress(given) {
  for (const box of boxes()) box.checked = (given.get("show") ?? USUAL).split(",").includes(box.value);
  for (const id of TEXTS) $(id).value = given.get(id) ?? "";
  for (const id of TICKS) $(id).checked = given.has(id);
  $("tolerance").value = given.get("tenths") ?? 0;
  parts.clear();
  for (const [name, ohms] of given) if (name.startsWith("R")) parts.set(name, ohms);
  if (given.has("machine")) useMachine(given.get("machine"));
  else if (!usesOwnMachine() && sessionStorage.getItem("machine")) useMachine("");
}
