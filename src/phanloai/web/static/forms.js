// Sending forms and dropping files.

import { element, say, warn } from "./page.js";

document.addEventListener("submit", (event) => {
  const form = event.target;
  const inputs = [...form.querySelectorAll("[type=file]")];
  const bytes = inputs.flatMap((input) => [...input.files]).reduce((sum, file) => sum + file.size, 0);
  if (bytes > document.body.dataset.requestBytes) {
    warn(say("tooLarge"));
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

// A browser words its own file button in its own language, so the page has one that shows the file's name.
for (const input of document.querySelectorAll("[data-named]")) {
  const button = input.nextElementSibling;
  const prompt = button.textContent;
  input.classList.add("unseen");
  input.addEventListener("change", () => (button.textContent = input.files[0]?.name ?? prompt));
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

// A subject's marks live in its form until it is saved. One must not be lost if the next is made before the page comes.
const draft = document.querySelector("[data-draft]");
if (draft) {
  let isSent = false;
  document.addEventListener("submit", ({ target, submitter }) => {
    isSent = target === draft || submitter?.matches(".language");
    if (submitter?.name === "mark") draft.append(element("input", { type: "hidden", name: "marks", value: submitter.value }));
  });
  addEventListener("beforeunload", (event) => {
    if (!isSent && draft.elements.marks) event.preventDefault();
    isSent = false;
  });
}
