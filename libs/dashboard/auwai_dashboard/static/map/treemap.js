// Draws a treemap. Every cell is a link, and the arrow keys move between the outermost ones.

import { h, put } from "../kit/dom.js";
import { compact, count, lines, percent } from "../kit/format.js";
import { layOut } from "./layout.js";
import { stepOf } from "./measures.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM = { duration: 220, easing: "ease-out" };

export class Treemap {
  #layer = h("div.cells");
  #tip = h("div.tip", { hidden: true });
  #cells = new Map(); // by element
  #scene = null;
  #size = "";

  /** `linkTo` gives a node's address. */
  constructor(linkTo) {
    this.linkTo = linkTo;
    const properties = {
      role: "group",
      "aria-label": "Treemap. Arrow keys move, Enter zooms in, and Escape zooms out.",
      onkeydown: (event) => this.#move(event),
      onpointermove: (event) => this.#explain(event.target, event.clientX, event.clientY),
      onpointerleave: () => this.#explain(null),
      onfocusin: (event) => this.#focused(event.target),
      onfocusout: () => this.#explain(null),
    };
    this.element = h("div.treemap", properties, this.#layer, this.#tip);
    new ResizeObserver(() => this.#size !== this.#measured() && this.#draw()).observe(this.element);
  }

  /** `scene` is `{path, nodes, measure, selected}`: the nodes are those inside the path. */
  show(scene) {
    const [before, entered] = [this.#scene?.path, this.#cellAt(scene.path)];
    const hadFocus = this.element.contains(document.activeElement);
    this.#scene = scene;
    this.#layer.removeAttribute("aria-busy");
    this.#draw();
    const left = this.#cellAt(before);
    if (hadFocus && left?.depth === 0) left.element.focus();
    else if (hadFocus && !this.element.contains(document.activeElement)) this.focus();
    if (entered ?? left) this.#zoom((entered ?? left).box, { inward: Boolean(entered) });
  }

  /** Another path's scene is on its way. Should it be late, the cells on show are hidden. */
  expect(path) {
    if (path !== this.#scene?.path) this.#layer.setAttribute("aria-busy", "true");
  }

  focus() {
    this.#layer.querySelector("[tabindex='0']")?.focus({ preventScroll: true });
  }

  #measured() {
    return `${this.element.clientWidth}×${this.element.clientHeight}`;
  }

  #cellAt(path) {
    const isIt = ({ node }) => node.path === path && ["folder", "file"].includes(node.kind);
    return [...this.#cells.values()].find(isIt);
  }

  #outermost() {
    return [...this.#cells.values()].filter((cell) => cell.depth === 0);
  }

  #draw() {
    this.#size = this.#measured();
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!this.#scene || !width || !height) return;
    const cells = layOut(this.#scene.nodes, { x: 0, y: 0, width, height });
    for (const cell of cells) cell.element = this.#render(cell);
    this.#cells = new Map(cells.map((cell) => [cell.element, cell]));
    const first = cells.find((cell) => cell.node === this.#scene.selected) ?? cells[0];
    if (first) first.element.tabIndex = 0;
    this.#explain(null);
    put(this.#layer, [...this.#cells.keys()]);
  }

  #render({ node, name, box, depth, framed }) {
    const { measure, selected } = this.#scene;
    const [left, top] = [Math.round(box.x), Math.round(box.y)];
    const width = Math.round(box.x + box.width) - left;
    const height = Math.round(box.y + box.height) - top;
    const share = percent(node[measure.key], node.tokens);
    // Only the outermost rest is zoomed in on. Any other leads to its folder.
    const href = this.linkTo(depth ? { path: node.path } : node);
    const properties = {
      href,
      tabindex: -1,
      "data-key": `${node.kind} ${node.path} ${node.start_line ?? ""}`,
      "aria-label": `${name}, ${share} ${measure.phrase}`,
      "aria-hidden": depth > 0 && "true",
      "aria-current": node === selected && "true",
      style: { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` },
    };
    if (framed) return h("a.frame", properties, h("b", name), width > 120 && h("span", share));
    const label = node.kind === "chunk" && width < 120 ? lines(node) : name;
    const roomy = width > 44 && height > 44;
    return h(
      `a.cell.step-${stepOf(node, measure)}`,
      properties,
      width > 44 && height > (node.open_findings ? 34 : 20) && h("b", label),
      roomy && h("span", node.kind === "chunk" ? node.about?.split(/\(| — /)[0] : share),
      node.open_findings > 0 && width > 12 && height > 12 && h("i.flag"),
    );
  }

  #zoom(box, { inward }) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const scale = [box.width / this.element.clientWidth, box.height / this.element.clientHeight];
    const shrunk = new DOMMatrix().translate(box.x, box.y).scale(...scale);
    const from = { transform: String(inward ? shrunk : shrunk.inverse()), opacity: 0.3 };
    this.#layer.animate([from, { transform: "none", opacity: 1 }], ZOOM);
  }

  #focused(element) {
    if (!this.#cells.has(element)) return;
    this.#layer.querySelector("[tabindex='0']").tabIndex = -1;
    element.tabIndex = 0;
    if (!element.matches(":focus-visible")) return;
    const { x, y } = this.element.getBoundingClientRect();
    const { box } = this.#cells.get(element);
    this.#explain(element, x + box.x + box.width / 2, y + box.y + box.height / 2);
  }

  #move(event) {
    const [from, arrow] = [this.#cells.get(event.target)?.box, ARROWS[event.key]];
    if (!from || !arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    const costs = this.#outermost().map((cell) => [distance(from, cell.box, arrow), cell]);
    const [cost, nearest] = costs.reduce((a, b) => (b[0] < a[0] ? b : a));
    if (cost < Infinity) nearest.element.focus();
  }

  #explain(target, x, y) {
    const cell = this.#cells.get(target?.closest("a"));
    this.#tip.hidden = !cell;
    if (!cell) return;
    const { node } = cell;
    const { key, phrase } = this.#scene.measure;
    const facts = [
      `${compact(node.tokens)} tokens`,
      `${percent(node[key], node.tokens)} ${phrase}`,
      node.open_findings && count(node.open_findings, "open finding"),
    ];
    const title = ["folder", "file"].includes(node.kind) ? node.path : node.name;
    const about = node.about && h("span", node.about);
    put(this.#tip, h("b", title), about, facts.filter(Boolean).join(" · "));
    const { offsetWidth: width, offsetHeight: height } = this.#tip;
    const left = Math.max(0, Math.min(x + 14, innerWidth - width - 8));
    const top = y + 18 + height > innerHeight ? y - 8 - height : y + 18;
    Object.assign(this.#tip.style, { left: `${left}px`, top: `${top}px` });
  }
}

/** How far `to` is in the arrow's direction, where a step aside counts for more than one ahead. */
function distance(from, to, [across, down]) {
  const [start, size, side, breadth] = across
    ? ["x", "width", "y", "height"]
    : ["y", "height", "x", "width"];
  const [near, far] = across + down > 0 ? [from, to] : [to, from];
  const ahead = far[start] - near[start] - near[size];
  const overlap =
    Math.min(from[side] + from[breadth], to[side] + to[breadth]) - Math.max(from[side], to[side]);
  if (ahead < -0.01 || from === to) return Infinity;
  return ahead + (overlap > 0.01 ? 1 / (1 + overlap) : 2 - 4 * overlap);
}
