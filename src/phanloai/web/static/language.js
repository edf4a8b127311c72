// Switching language loads the page again. This carries over what was typed or chosen, in any form, and not yet sent.

const KEY = "phanloai-typed";

// Each field, under a name that is the same in both languages.
function fields() {
  const found = new Map();
  for (const field of document.querySelectorAll("main :is(input, textarea, select):not([type=hidden], [type=file])")) {
    let place = 0;
    while (found.has(`${field.name} ${place}`)) place++;
    found.set(`${field.name} ${place}`, field);
  }
  return found;
}

// A field that was left alone is not carried, as its text may be translated.
function typedIn(field) {
  if (field.matches("[type=checkbox], [type=radio]")) return field.checked !== field.defaultChecked && { checked: field.checked };
  const first = field.options ? (field.querySelector("[selected]") ?? field.options[0])?.value : field.defaultValue;
  return field.value !== first && { value: field.value };
}

document.querySelector(".language").addEventListener("click", () => {
  const typed = [...fields()].map(([name, field]) => [name, typedIn(field)]).filter(([, state]) => state);
  sessionStorage.setItem(KEY, JSON.stringify({ path: location.pathname, typed }));
});

addEventListener("DOMContentLoaded", () => {
  const carried = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (carried?.path !== location.pathname) return;
  const found = fields();
  for (const [name, state] of carried.typed.filter(([name]) => found.has(name))) {
    const field = Object.assign(found.get(name), state);
    field.closest("details")?.setAttribute("open", "");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
