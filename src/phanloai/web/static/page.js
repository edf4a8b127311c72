// What the other scripts share: messages in the page's language, requests to the server, and making elements.

const TIMEOUT_MS = 20000;
const messages = JSON.parse(document.body.dataset.messages);

export const say = (message, value) => messages[message].replace("{}", () => value);

// It fails if the server hangs, so that the caller can try again.
export const request = (path, options) =>
  fetch(new URL(path, location.origin), { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS), ...options });

// Strings among the children stay text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A button that acts only once on a double click.
export function action(message, act) {
  const onclick = (event) => void (event.detail < 2 && act());
  return element("button", { type: "button", className: "link", onclick }, say(message));
}

export function warn(message) {
  const alert = document.getElementById("alert");
  alert.textContent = message;
  alert.hidden = !message;
}
