// Light or dark: as the system has it, until the reader chooses.

import { h } from "./dom.js";
import { recall, remember } from "./storage.js";

const root = document.documentElement;
root.style.colorScheme = recall("theme") ?? "";

export function themeButton() {
  const label = "Switch between light and dark";
  return h("button.quiet", { onclick: flip, "aria-label": label, title: label }, h("i.half-moon"));
}

function flip() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.style.colorScheme = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  remember("theme", root.style.colorScheme, { lasting: true });
}
