// What the other scripts share: messages in the page's language, and making elements.

const messages = JSON.parse(document.body.dataset.messages);

export const say = (message, value) => messages[message].replace("{}", () => value);

// Strings among the children stay text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A button that a double click presses once.
export function action(message, act) {
  const onclick = (event) => void (event.detail < 2 && act());
  return element("button", { type: "button", className: "link", onclick }, say(message));
}

export function warn(message) {
  const alert = document.getElementById("alert");
  alert.textContent = message;
  alert.hidden = !message;
}
