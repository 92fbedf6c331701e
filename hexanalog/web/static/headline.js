// The headline has a fixed height, so that the board below it holds still. Words that need more room get smaller.
import { $ } from "./page.js";

const SCALES = [1, 0.93, 0.86, 0.8, 0.75]; // past the last, the words scroll

function fit() {
  const words = $("words");
  for (const scale of SCALES) {
    words.style.setProperty("--scale", scale);
    if (words.scrollHeight <= words.clientHeight) return;
  }
}

new MutationObserver(fit).observe($("words"), { childList: true, subtree: true });
addEventListener("resize", fit);
