// Which card the keys act on, and loading more cards. Past the last card is the end of the list, where keys change nothing.

import { correct, refreshCards, watch } from "./corrections.js";
import { request, say, warn } from "./page.js";

const LEAST_SHOWN = 0.6;
const end = document.getElementById("end");
const stops = () => [...document.querySelectorAll("[data-review], #end")];
let current;
let isLoading = false;

function isInView(stop) {
  const { top, bottom, height } = stop.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) >= LEAST_SHOWN * Math.min(height, innerHeight);
}

function mark(stop) {
  current?.classList.remove("current");
  (current = stop)?.classList.add("current");
}

// The card last chosen while it is on the screen, and else the first that is.
export function inView() {
  if (!(current && isInView(current))) mark(stops().find(isInView));
  return current;
}

export function select(stop) {
  if (!stop) return;
  mark(stop);
  stop.focus({ preventScroll: true });
  stop.scrollIntoView({ block: "center" });
}

export function move(step) {
  if (!end) return;
  const all = stops();
  select(inView() ? all[all.indexOf(current) + step] : all.find((stop) => stop.getBoundingClientRect().bottom > 0));
  if (current === end) loadMore();
}

// The next articles join this page, so that `u` still reaches the ones before them.
async function loadMore() {
  const link = end.querySelector("[rel=next]");
  if (!link || isLoading) return;
  const address = link.pathname + link.search;
  isLoading = true;
  try {
    const next = new DOMParser().parseFromString(await (await request(address)).text(), "text/html");
    end.replaceChildren(...next.getElementById("end").childNodes);
    const isNew = (card) => !document.getElementById(card.id);
    const cards = [...next.querySelectorAll("[data-review]")].filter(isNew);
    const isAtEnd = current === end;
    end.before(...cards);
    cards.forEach(prepare);
    refreshCards(cards); // another tab may have corrected one while they were loading
    history.replaceState(null, "", address);
    document.querySelector(".language").href = next.querySelector(".language").getAttribute("href");
    if (isAtEnd) select(cards[0]);
    warn("");
  } catch {
    warn(say("noMore"));
  }
  isLoading = false;
}

function prepare(card) {
  watch(card);
  // A button keeps the focus when it is scrolled away. Space must then scroll on, and not press it unseen.
  card.addEventListener("keydown", ({ key, target }) => {
    if ([" ", "Enter"].includes(key) && !isInView(card) && !isInView(target)) target.blur();
  });
  card.addEventListener("click", (event) => {
    mark(card);
    const button = event.target.closest("[aria-pressed]");
    if (!button) return;
    event.preventDefault();
    if (event.detail > 1) return;
    correct(card, button.value, button.querySelector("span").textContent);
    const byKeyboard = event.detail === 0;
    card.querySelector(".notice")?.remove();
    if (byKeyboard && end) move(1);
    else if (byKeyboard) select(card);
  });
}

document.querySelectorAll("[data-review]").forEach(prepare);
inView();
addEventListener("scroll", inView, { passive: true });
document.addEventListener("focusin", ({ target }) => {
  const stop = target.closest("[data-review], #end");
  if (!stop || stop === target) return;
  mark(stop);
  if (target.matches(":focus-visible")) stop.scrollIntoView({ block: "nearest" });
});
