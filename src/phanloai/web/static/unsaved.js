// Telling the user of unsaved corrections: at the foot of every page, and when the page is about to close.

import * as outbox from "./outbox.js";
import { action, element, say } from "./page.js";

const SLOW_MS = 1000;
const tray = document.getElementById("unsaved");
let shown = "";
let staysOnSite = false;

export const nameOf = (change) => change.name || say("noTopic");

export const elsewhere = ({ correction, name }) => (correction ? say("reviewedElsewhere", name) : say("undoneElsewhere"));

// Why a change was refused, and the two ways out.
export function refusalOf(change, insist) {
  const { refusal } = change;
  const text = `${say("refused", nameOf(change))} ${refusal.error ?? elsewhere(refusal)} `;
  return [text, action("insist", insist), action("discard", () => outbox.remove(change))];
}

function insist(change) {
  const { refusal, undoes, ...fields } = change;
  outbox.add({ ...fields, ...(refusal.outcome && { before: refusal.correction, nameBefore: refusal.name }) });
  outbox.remove(change);
}

function show() {
  const waiting = outbox.waiting();
  const refused = outbox.changes.filter((change) => change.refusal);
  const isLate = waiting.length && (outbox.trouble || Date.now() - waiting[0].order > SLOW_MS);
  const count = say(waiting.every((change) => change.isKept) ? "waiting" : "waitingHere", waiting.length);
  const summary = isLate ? `${count} ${outbox.trouble}` : "";
  const state = [summary, ...refused.map((change) => change.token)].join("");
  if (state === shown) return;
  shown = state;
  const rows = refused.map((change) => {
    const link = element("a", { href: `/articles/${change.article}`, lang: "vi" }, change.title);
    return element("p", {}, link, ...refusalOf(change, () => insist(change)));
  });
  tray.replaceChildren(...(summary ? [element("p", {}, summary)] : []), ...rows);
  tray.hidden = !state;
}

outbox.events.addEventListener("change", show);
show();

// The next page of this site sends what is left, so following a link needs no question.
for (const name of ["click", "submit"]) {
  document.addEventListener(name, ({ target }) => {
    staysOnSite = name === "submit" || target.closest("a")?.origin === location.origin;
  });
}

addEventListener("beforeunload", (event) => {
  const isSafe = staysOnSite && !outbox.trouble;
  if (outbox.changes.some((change) => !change.isKept || !(change.refusal || isSafe))) event.preventDefault();
  staysOnSite = false;
});
