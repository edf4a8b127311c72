// Correcting and undoing, and what each card says of its correction: saved, not saved yet, or refused.

import * as outbox from "./outbox.js";
import { action, element, request, say } from "./page.js";
import { elsewhere, nameOf, refusalOf } from "./unsaved.js";

const MOST_REFRESHED = 300;

// By article: the card's form, the correction that the server last told of, and any notice about that.
const pickers = new Map();
// This page's changes that can still be undone.
const done = [];
// The pickers that may have missed a correction made elsewhere.
const stale = new Set();

const pickerOf = (card) => pickers.get(+card.querySelector(".picker").dataset.article);
const isOf = (picker, change) => change.article === picker.article && change.added === picker.added;
const changesOf = (picker) => outbox.changes.filter((change) => isOf(picker, change) && !outbox.isForeign(change));

// What the article will have once the outbox is empty.
function expected(picker) {
  const last = changesOf(picker).findLast((change) => !change.refusal);
  return last ?? { topic: picker.correction, name: picker.name };
}

export function watch(card) {
  const form = card.querySelector(".picker");
  const { article, name, title } = form.dataset;
  const { added, before } = form.elements;
  const picker = { card, form, article: +article, added: added.value, title, correction: before.value, name, answers: 0 };
  pickers.set(picker.article, picker);
  show(picker);
}

export function correct(card, topic, name) {
  const picker = pickerOf(card);
  const before = expected(picker);
  changesOf(picker).filter((change) => change.refusal).forEach(outbox.remove);
  send(picker, { topic, name, before: before.topic, nameBefore: before.name });
}

// Takes back the last change made on this page, or on one `card`, and returns the card.
export function undo(card) {
  const place = done.findLastIndex(({ picker }) => !card || picker.card === card);
  if (place < 0) return card && correct(card, "", "");
  const [{ picker, change }] = done.splice(place, 1);
  if (outbox.changes.some(({ token, refusal }) => refusal && token === change.token)) outbox.remove(change);
  else send(picker, { topic: change.before, name: change.nameBefore, before: change.topic, undoes: change.token });
  return picker.card;
}

function send({ article, added, title }, fields) {
  outbox.add({ article, added, title, ...fields });
}

function show(picker) {
  const { topic } = expected(picker);
  const last = changesOf(picker).at(-1);
  const state = JSON.stringify([topic, picker.name, picker.notice, last?.token, !last?.refusal]);
  if (state === picker.shown) return;
  picker.shown = state;
  for (const button of picker.form.querySelectorAll("[aria-pressed]")) {
    button.setAttribute("aria-pressed", button.value === topic);
    // The change may have been made in the other language.
    if (button.value === last?.topic) last.name = button.querySelector("span").textContent;
  }
  const lines = [];
  const line = (className, ...children) => lines.push(element("p", { className }, ...children));
  const undoButton = topic ? action("undo", () => undo(picker.card)) : "";
  if (last?.refusal) line("unsaved refused", ...refusalOf(last, () => correct(picker.card, last.topic, last.name)));
  else if (last) line("unsaved", say("unsaved", nameOf(last)), undoButton);
  else if (topic) line("saved", say("saved", picker.name), undoButton);
  if (picker.notice && !last?.refusal) line("elsewhere", picker.notice);
  const hadFocus = picker.form.querySelector(".state").contains(document.activeElement);
  picker.form.querySelector(".state").replaceChildren(...lines);
  if (hadFocus) picker.card.focus({ preventScroll: true });
}

// Takes in what the archive has. A correction that is not among the `foreseen` ones was made elsewhere.
function learn(picker, stored, foreseen) {
  if (!foreseen.includes(stored.correction)) picker.notice = elsewhere(stored);
  Object.assign(picker, { correction: stored.correction, name: stored.name, answers: picker.answers + 1 });
  document.getElementById("topic")?.replaceWith(document.createRange().createContextualFragment(stored.links));
  show(picker);
}

// Asks what the archive has now. It asks again later if that fails, or if another answer, perhaps newer, came meanwhile.
async function refresh(wanted, isFromElsewhere = true) {
  wanted.slice(0, -MOST_REFRESHED).forEach((picker) => stale.add(picker));
  const asked = new Map(wanted.slice(-MOST_REFRESHED).map((picker) => [picker.article, picker.answers]));
  if (!asked.size) return;
  const query = new URLSearchParams([...asked.keys()].map((article) => ["article", article]));
  const found = await request(`/review/corrections?${query}`).then((response) => response.ok && response.json()).catch(() => false);
  if (!found) return asked.forEach((_, article) => stale.add(pickers.get(article)));
  for (const stored of found) {
    const picker = pickers.get(stored.article);
    const isNews = picker.answers === asked.get(picker.article) && changesOf(picker).every((change) => change.refusal);
    if (!isNews) stale.add(picker);
    else if (isOf(picker, stored)) learn(picker, stored, [(isFromElsewhere ? picker : stored).correction]);
  }
}

export const refreshCards = (cards) => refresh(cards.map(pickerOf));

setInterval(() => {
  const wanted = [...stale];
  stale.clear();
  refresh(wanted);
}, outbox.RETRY_MS);

outbox.events.addEventListener("change", () => pickers.forEach(show));
outbox.events.addEventListener("add", ({ detail: change }) => {
  const picker = pickers.get(change.article);
  if (picker && !change.undoes) done.push({ picker, change });
});
outbox.events.addEventListener("answer", ({ detail: { change, answer } }) => {
  const picker = pickers.get(change.article);
  if (!(picker && isOf(picker, change))) return;
  // The answer to another tab's change may be older than what a refresh has shown since.
  if (outbox.isForeign(change)) refresh([picker]);
  else learn(picker, answer, answer.outcome === "stored" ? changesOf(picker).map(({ topic }) => topic) : [picker.correction]);
});

// Another tab has finished with a change.
addEventListener("storage", ({ key, oldValue, newValue }) => {
  const picker = key?.startsWith(outbox.PREFIX) && !newValue && pickers.get(JSON.parse(oldValue).article);
  if (picker) refresh([picker]);
});
addEventListener("focus", () => refresh([...pickers.values()]));
// Back shows the page as it first was, without the user's own corrections.
addEventListener("pageshow", ({ persisted }) => {
  const isBack = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  refresh([...pickers.values()], !isBack);
});
