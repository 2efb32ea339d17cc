// What the lists have in common: pages, filters, actions, and links to code.

import { link, linkTo, place } from "../kit/address.js";
import { h, put } from "../kit/dom.js";
import { lines, number } from "../kit/format.js";

const PAGE_ROWS = 50;

/** The first page of one of the API's lists, with a button for each further page. */
export async function pagedList(api, name, query, render, ifNone) {
  const list = h("ul.list.card", { "aria-label": name });
  const more = h("div.more");

  async function extend(cursor) {
    const page = await api.get(name, { ...query, limit: PAGE_ROWS, cursor });
    const rows = page[name].map((row) => h("li", { tabindex: -1 }, render(row)));
    list.append(...rows);
    list.toggleAttribute("data-extended", Boolean(cursor));
    if (cursor) rows[0]?.focus({ preventScroll: true });
    put(more, page.next_cursor && action("Show more", () => extend(page.next_cursor)));
  }

  await extend();
  return list.children.length ? [list, more] : ifNone;
}

/** Links that set `key` in the address. An option is `{value, label, amount}`. */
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

/** A button that runs `act` once at a time, and says beside itself why that failed. */
export function action(label, act, key) {
  const problem = h("span.problem", { role: "alert" });
  const button = h("button", { onclick: run, "data-key": key }, label);

  async function run(event) {
    // A double click's second half would land on whichever button has taken the first one's place.
    if (button.ariaDisabled || event.detail > 1) return;
    button.ariaDisabled = "true"; // `disabled` would drop the focus
    put(problem);
    await act().catch((error) => put(problem, error.message));
    button.ariaDisabled = null;
  }

  return h("span.action", problem, button);
}

/** `at` has lines of `snapshot`, or else of the default one. */
export function codeLink(at, snapshot) {
  const href = linkTo("coverage", { snapshot, path: at.path, line: at.start_line });
  return h("a.code", { href }, at.path, at.start_line && `:${lines(at)}`);
}
