// The keyboard.

import { inView, move, select } from "./cards.js";
import { undo } from "./corrections.js";

const RETYPING_MS = 50;
const DOT_BELOW = "\u0323";
let retypedAt = -Infinity;

// The key that was pressed, whatever Caps Lock or an input method made of it.
//
// Some input methods hide the key, and then its place on the keyboard tells. Others, such as UniKey, answer `u` and `j`
// with a Backspace and `ụ`, and another `j` with a Backspace, `u` and `j`. In such a burst only the `j` is real.
function pressed({ key, code, timeStamp }) {
  const typed = key.toLowerCase().normalize("NFD");
  if (key === "Backspace" || timeStamp - retypedAt < RETYPING_MS) {
    retypedAt = timeStamp;
    return typed === "j" || typed.includes(DOT_BELOW) ? "j" : "";
  }
  if (/^[ -~]+$/.test(key) && !["Process", "Unidentified", "Dead"].includes(key)) return typed;
  return /^(?:Key|Digit|Numpad)(.)$/.exec(code)?.[1].toLowerCase() ?? (typed.includes(DOT_BELOW) ? "j" : "");
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  u: () => select(undo()),
  o: () => inView()?.querySelector("h3 a")?.click(),
  t: () => (inView() ?? document.querySelector("[data-review]")).querySelector(".others button")?.focus(),
};

function choose(digit) {
  const stop = inView();
  if (stop?.id === "end") move(1);
  else stop?.querySelector(`[data-key="${digit}"]`)?.click();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const control = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && control && target.matches("textarea")) return target.form.requestSubmit();
  if (control || event.altKey || target.matches("input, textarea, select")) return;
  const key = pressed(event);
  const search = document.querySelector("[type=search]");
  if (key === "/" && search) search.select();
  else if (!document.querySelector("[data-review]") || (event.repeat && /^[u1-9]$/.test(key))) return;
  else if (/^[1-9]$/.test(key)) choose(key);
  else if (Object.hasOwn(keys, key)) keys[key]();
  else if (key === "arrowright" && target.matches(".picker button")) target.nextElementSibling?.focus();
  else if (key === "arrowleft" && target.matches(".picker button")) target.previousElementSibling?.focus();
  else return;
  event.preventDefault();
});
