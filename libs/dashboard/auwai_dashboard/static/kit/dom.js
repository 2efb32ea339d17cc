// Builds elements. A string only ever becomes a text node or an attribute's value.

// Control codes, and the marks that would show `gpj.exe` as `exe.jpg`.
const UNPRINTABLE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** As in `h("a.button", {href, onclick}, "Text")`. Null and false stand for nothing. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (isNothing(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(rest));
  return element;
}

/** Replaces the children. The focus passes to the new element with the same `data-key`. */
export function put(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...nodes(children));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** As `put`, unless nothing would change: a selection or a click may be under way. */
export function update(parent, ...children) {
  const next = parent.cloneNode(false);
  put(next, children);
  if (!next.isEqualNode(parent)) put(parent, [...next.childNodes]);
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => !isNothing(child))
    .map((child) => (child instanceof Node ? child : String(child).replace(UNPRINTABLE, "\ufffd")));
}

function isNothing(value) {
  return value === null || value === undefined || value === false;
}
