// Controls that narrow a list, each by one key of the address.

import { amend, go, link, place } from "../kit/address.js";
import { h, update } from "../kit/dom.js";
import { number } from "../kit/format.js";

const TYPING_MILLIS = 250;

/** A row of links. An option is `{value, label, amount}`. */
export function filter(label, key, options) {
  const chosen = options.find(({ value }) => value === place()[key]) ?? options[0];
  const choice = (option) =>
    h(
      "a",
      {
        href: link({ [key]: option.value }),
        "aria-current": option === chosen && "true",
        "data-key": `${key} ${option.value}`,
      },
      option.label ?? option.value,
      option.amount !== undefined && [" ", h("span.muted", number(option.amount))],
    );
  return h("nav.filter", { "aria-label": label }, options.map(choice));
}

/** A menu, whose `show(options)` takes pairs of a value and its label. */
export function menu(label, key) {
  const onchange = () => go(link({ [key]: element.value }));
  const element = h("select", { "aria-label": label, onchange });

  function show(options) {
    const { [key]: chosen = "" } = place();
    const all = new Map([["", `Any ${label.toLowerCase()}`], ...options]);
    if (!all.has(chosen)) all.set(chosen, chosen);
    update(
      element,
      [...all].map(([value, name]) => h("option", { value }, name)),
    );
    element.value = chosen;
  }

  return { element, show };
}

/** A box to type in, whose `show()` has it follow the address. */
export function searchBox(label, key, properties) {
  let typing;
  const element = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    maxlength: 1000,
    ...properties,
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(() => {
        typing = null;
        if (element.isConnected) amend(link({ [key]: element.value }));
      }, TYPING_MILLIS);
    },
  });

  function show() {
    if (!typing) element.value = place()[key] ?? "";
  }

  return { element, show };
}
