// Every page works without this script. It adds keys, saving in place, and dropping files.
"use strict";

const page = document.body.dataset;

function warn(message) {
  const alert = document.getElementById("alert");
  alert.textContent = message;
  alert.hidden = !message;
}

// Reviewing

const cards = [...document.querySelectorAll("[data-review]")];
const changes = [];
let current = cards[0];
let saving = Promise.resolve();
current?.classList.add("current");

function select(card, scroll = true) {
  if (!card) return;
  current.classList.remove("current");
  (current = card).classList.add("current");
  if (!scroll) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "center" });
}

const neighbour = (step) => cards[cards.indexOf(current) + step];

// Changes wait for one another, so that keys pressed quickly reach the archive in order.
function inTurn(change) {
  saving = saving.then(change).then(() => warn(""), () => warn(page.notSaved));
}

async function store(card, topic) {
  const form = card.querySelector(".picker");
  const body = new URLSearchParams({ topic });
  const answer = await fetch(form.action, { method: "POST", body, headers: { "X-Fragment": "1" } });
  if (!answer.ok) throw new Error(answer.statusText);
  const [picker, badge] = new DOMParser().parseFromString(await answer.text(), "text/html").body.children;
  form.replaceWith(picker);
  document.getElementById("topic")?.replaceWith(badge);
}

function correct(card, topic) {
  inTurn(async () => {
    const before = card.querySelector(".picker").dataset.correction;
    await store(card, topic);
    changes.push([card, before]);
  });
}

function undo() {
  inTurn(async () => {
    const change = changes.at(-1);
    if (!change) return;
    await store(...change);
    select(changes.pop()[0]);
  });
}

function next() {
  if (neighbour(1)) return select(neighbour(1));
  saving.then(() => document.querySelector("a[rel=next]")?.click());
}

const keys = {
  j: next,
  k: () => select(neighbour(-1)),
  u: undo,
  o: () => current.querySelector("h3 a")?.click(),
  t: () => current.querySelector(".others button")?.focus(),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const control = event.ctrlKey || event.metaKey;
  if (key === "Enter" && control && target.matches("textarea")) return target.form.requestSubmit();
  if (control || event.altKey || target.matches("input, textarea, select")) return;
  const search = document.querySelector("[type=search]");
  const choice = /^[1-9]$/.test(key) && !event.repeat && current?.querySelector(`[data-key="${key}"]`);
  if (key === "/" && search) search.select();
  else if (choice) choice.click();
  else if (current && Object.hasOwn(keys, key)) keys[key]();
  else if (key === "ArrowRight" && target.matches(".picker button")) target.nextElementSibling?.focus();
  else if (key === "ArrowLeft" && target.matches(".picker button")) target.previousElementSibling?.focus();
  else return;
  event.preventDefault();
});

for (const card of cards) {
  card.addEventListener("click", (event) => {
    select(card, false);
    const button = event.target.closest("button");
    if (!button) return;
    event.preventDefault();
    correct(card, button.value);
    const byKeyboard = event.detail === 0;
    if (byKeyboard && button.value) select(neighbour(1));
  });
}

// Forms and files

document.addEventListener("submit", (event) => {
  const form = event.target;
  const inputs = [...form.querySelectorAll("[type=file]")];
  const bytes = inputs.flatMap((input) => [...input.files]).reduce((sum, file) => sum + file.size, 0);
  if (bytes > page.requestBytes) {
    warn(page.tooLarge);
    inputs.forEach((input) => (input.value = ""));
    event.preventDefault();
  } else if (form.dataset.confirm && !confirm(form.dataset.confirm)) {
    event.preventDefault();
  }
});

for (const input of document.querySelectorAll("[data-submit]")) {
  input.addEventListener("change", () => input.files.length && input.form.requestSubmit());
  // After going back, files chosen earlier would win over a newly typed text.
  addEventListener("pageshow", () => (input.value = ""));
}

const drop = document.querySelector(".drop");
for (const name of drop ? ["dragover", "dragleave", "drop"] : []) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.toggle("over", name === "dragover");
    if (name !== "drop") return;
    drop.querySelector("[type=file]").files = event.dataTransfer.files;
    drop.requestSubmit();
  });
}

document.querySelector(".facets [aria-current].dotted")?.scrollIntoView({ block: "nearest", inline: "center" });
