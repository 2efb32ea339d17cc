// The coverage of one snapshot: totals, the map, and its panel. The dashboard and the HTML report
// both show it, each from its own source.

import { link, place } from "../kit/address.js";
import { h, put } from "../kit/dom.js";
import { compact, percent } from "../kit/format.js";
import { meter, tile } from "../kit/parts.js";
import "../kit/shortcuts.js";
import { empty, fill } from "../kit/states.js";
import { MEASURES, STEPS, measureNamed } from "./measures.js";
import { chunkPanel, filePanel, folderPanel, searchPanel } from "./panels.js";
import { ancestry, buildTree, chunkNodes, search } from "./tree.js";
import { Treemap } from "./treemap.js";

const MATCHES = 30;

export class Explorer {
  #tiles = h("div.contents");
  #trail = h("nav.trail", { "aria-label": "Path" });
  #legend = h("div.legend");
  #panel = h("aside.panel.card", { "aria-label": "Details" });
  #treemap = new Treemap(linkToNode);
  #finder = h("input", {
    type: "search",
    placeholder: "Go to file",
    "aria-label": "Go to file",
    "aria-keyshortcuts": "/",
    oninput: () => this.#describe(),
    onkeydown: (event) => event.key === "Enter" && this.#panel.querySelector("a")?.click(),
  });
  #source;
  #nodes;
  #opened = {}; // the file on show, and the promise of its chunks
  #address;

  /** `moreTiles` go beside the totals. */
  constructor(moreTiles) {
    const map = h(
      "section.map.card",
      h("header", this.#trail, this.#finder),
      this.#treemap.element,
      this.#legend,
    );
    const tiles = h("div.tiles", this.#tiles, moreTiles);
    this.element = h("div.explorer", tiles, map, this.#panel);
    this.#panel.addEventListener("click", (event) => {
      if (!this.#finder.value || !event.target.closest("a")) return;
      this.#finder.value = "";
      this.#describe(); // for the link may lead to where we are
      this.#treemap.focus();
    });
  }

  /**
   * `source` has `files`, as `GET /v1/coverage?by=file` gives them, and the functions
   * `chunks(path)` and `notes(chunk)`, which promise chunks and `{facts, findings}`.
   * It may have `linkToFinding(finding)`.
   */
  load(source) {
    [this.#source, this.#nodes, this.#opened] = [source, buildTree(source.files), {}];
    this.show();
  }

  show() {
    const [root, node, measure] = [
      this.#nodes.get(""),
      this.#node(),
      measureNamed(place().measure),
    ];
    put(
      this.#tiles,
      MEASURES.map((each) => total(root, each, each === measure)),
    );
    const { line, skip } = place();
    const outward = line || skip || !node ? (node ?? root) : node.parent;
    put(
      this.#trail,
      ancestry(node ?? root).map((each) => crumb(each, node, outward)),
    );
    put(this.#legend, legend(measure));
    if (this.#address !== location.hash) [this.#finder.value, this.#panel.scrollTop] = ["", 0];
    this.#address = location.hash;
    if (node?.kind !== "file") {
      const { path, children } = node ?? root;
      const nodes = children.slice(Math.min(Number(skip) || 0, children.length - 1));
      this.#treemap.show({ path, nodes, measure });
    }
    this.#describe();
  }

  #node() {
    const path = place().path ?? "";
    return this.#nodes.get(path) ?? this.#nodes.get(`${path}/`);
  }

  #describe() {
    const [node, measure, text] = [this.#node(), measureNamed(place().measure), this.#finder.value];
    const panel = async () => {
      if (text.trim()) return searchPanel(search(this.#nodes, text, MATCHES), measure, linkToNode);
      if (!node) return empty("No such path", h("code", place().path), " is not in this snapshot.");
      return node.children ? folderPanel(node, measure, linkToNode) : this.#open(node, measure);
    };
    fill(this.#panel, panel, { quietly: true });
  }

  async #open(file, measure) {
    const [address, line] = [location.hash, Number(place().line)];
    if (this.#opened.file !== file) this.#opened = { file, chunks: this.#source.chunks(file.path) };
    const chunks = await this.#opened.chunks.catch((error) => {
      this.#opened = {};
      throw error;
    });
    const nodes = chunkNodes(file, chunks);
    const selected = nodes.find((chunk) => chunk.start_line <= line && line <= chunk.end_line);
    if (address === location.hash)
      this.#treemap.show({ path: file.path, nodes, measure, selected });
    if (!selected) return filePanel(file, nodes, measure, linkToNode);
    return chunkPanel(selected, await this.#source.notes(selected), this.#source.linkToFinding);
  }
}

function linkToNode({ path, start_line, skip }) {
  return link({ path, line: start_line, skip });
}

function total(root, { name, key, label }, current) {
  return tile({
    label,
    value: percent(root[key], root.tokens),
    note: `of ${compact(root.tokens)} tokens`,
    bar: meter({ leased: root[key] }, root.tokens),
    href: link({ measure: name }),
    current,
  });
}

function crumb(node, current, outward) {
  const properties = {
    href: linkToNode(node),
    "aria-current": node === current && "true",
    "aria-keyshortcuts": node === outward && "Escape",
    "data-key": node.path || "/",
  };
  return h("a", properties, node.name.replace(/\/$/, "") || "All files");
}

function legend({ label }) {
  return [
    h("b", label),
    STEPS.map((step, n) => h("span", h(`i.swatch.step-${n}`), step)),
    h("span", h("i.flag"), "Open findings"),
    h("span.hint", "Area is tokens. Click to zoom in, Esc to zoom out."),
  ];
}
