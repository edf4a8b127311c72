// Corrections on their way to the server, which are sent in order until each is answered.
//
// Each is also kept in localStorage, so any page or tab goes on where a closed one stopped. The server knows a change
// by its token, so two tabs may safely send the same one. A change with a `refusal` waits for the user.

import { request, say } from "./page.js";

export const PREFIX = "phanloai-change:";
export const RETRY_MS = 2000;

// The oldest first. `events` tells of each "change" to this list, each "add" by this page, and each "answer".
export let changes = [];
export const events = new EventTarget();
export let trouble = "";

let isSending = false;
const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

export const waiting = () => changes.filter((change) => !change.refusal);

// Made in another tab while this page was open.
export const isForeign = ({ page, order }) => page !== performance.timeOrigin && order > performance.timeOrigin;

export function add(fields) {
  const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const order = Math.max(Date.now(), (changes.at(-1)?.order ?? 0) + 1);
  const change = { ...fields, token, order, page: performance.timeOrigin };
  changes.push(change);
  keep(change);
  tell("add", change);
  tell("change");
  send();
}

export function remove({ token }) {
  changes = changes.filter((change) => change.token !== token);
  withStorage((storage) => storage.removeItem(PREFIX + token));
  tell("change");
}

// A browser may have no storage, or no room in it.
function withStorage(use) {
  try {
    return use(localStorage) ?? true;
  } catch {
    return false;
  }
}

function keep(change) {
  change.isKept = withStorage((storage) => storage.setItem(PREFIX + change.token, JSON.stringify({ ...change, isKept: true })));
}

// Takes over what other pages left, and forgets the refusals that the user has dealt with there.
function load() {
  withStorage((storage) => {
    const stored = Object.entries(storage).filter(([key]) => key.startsWith(PREFIX)).map(([, text]) => JSON.parse(text));
    const own = changes.filter((change) => !(change.refusal && change.isKept));
    const others = stored.filter(({ token }) => !own.some((change) => change.token === token));
    changes = [...own, ...others].sort((one, other) => one.order - other.order);
  });
  tell("change");
  send();
}

async function send() {
  if (isSending) return;
  isSending = true;
  for (let change; (change = waiting()[0]); ) {
    const answer = await post(change);
    trouble = answer.trouble ?? "";
    if (trouble) break;
    settle(change, answer);
  }
  isSending = false;
  tell("change");
}

// Only a 400 or a 404 of our own server is final. Anything else may be temporary: a restart, a busy archive, a proxy's error.
async function post({ article, added, topic, before, token, undoes = "" }) {
  try {
    const response = await request(`/articles/${article}/topic`, {
      method: "POST",
      body: new URLSearchParams({ added, topic, before, token, undoes }),
      headers: { Accept: "application/json" },
      keepalive: true,
    });
    const answer = await response.json();
    const isFinal = answer.outcome || (answer.error && [400, 404].includes(response.status));
    return isFinal ? answer : { trouble: answer.error || say("noAnswer") };
  } catch {
    return { trouble: say("noAnswer") };
  }
}

function settle(change, answer) {
  if (answer.outcome) tell("answer", { change, answer });
  if (answer.error || answer.outcome === "conflict") {
    change.refusal = answer;
    if (!change.isKept || withStorage((storage) => PREFIX + change.token in storage)) keep(change);
  } else {
    remove(change);
  }
  if (change.undoes) remove({ token: change.undoes });
}

load();
addEventListener("pageshow", (event) => event.persisted && load());
setInterval(load, RETRY_MS);
