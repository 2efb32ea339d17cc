// What an agent wrote. Its Markdown comes as a tree, and becomes elements and text nodes.

import { h } from "./dom.js";

const TAGS = new Set(
  "p h4 blockquote pre hr ul ol li table thead tbody tr th td code em strong s".split(" "),
);

/** All of a row's text. Without its `markdown`, that is shown as it was written. */
export function prose({ text, markdown }) {
  return h("div.prose", { dir: "auto" }, markdown ? markdown.map(built) : h("p", text));
}

/** For a list: the first lines of a row's text, with a button for the rest if there are more. */
export function excerpt(row) {
  const text = prose(row);
  const button = h("button.link", { onclick: showAll }, "Show all");
  const element = h("div.excerpt", text);

  function showAll() {
    element.classList.remove("excerpt");
  }

  new ResizeObserver(() => {
    if (element.classList.toggle("cut", text.scrollHeight > text.clientHeight + 1))
      text.after(button);
    else button.remove();
  }).observe(text);
  return element;
}

/** Explains the mark that stands for a quote, if any of these rows has one. */
export function hiddenCodeHint(rows) {
  const hint = "[code] stands for a quote. Source stays in its checkout.";
  return rows.some((row) => row.text.includes("[code]")) && h("p.meta", hint);
}

/** A link to another site, which learns nothing of this one. */
export function outsideLink(href, properties, ...children) {
  if (!/^https?:\/\//i.test(href)) return h("span", children);
  return h("a", { href, target: "_blank", rel: "noopener noreferrer", ...properties }, children);
}

function built(node) {
  if (typeof node === "string") return node;
  const children = node.children.map(built);
  if (node.tag === "a") return outsideLink(node.href, { title: node.href }, children);
  return h(TAGS.has(node.tag) ? node.tag : "span", { start: node.start }, children);
}
