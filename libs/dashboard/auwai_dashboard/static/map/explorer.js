// The coverage of one snapshot: totals, the map, and its panel. The dashboard and the HTML report
// both show it, each from its own source.

import { link, place } from "../kit/address.js";
import { h, put } from "../kit/dom.js";
import { compact, percent } from "../kit/format.js";
import { meter, tile } from "../kit/parts.js";
import "../kit/shortcuts.js";
import { empty, fill, loading } from "../kit/states.js";
import { Finder } from "./finder.js";
import { STEPS } from "./measures.js";
import { chunkPanel, filePanel, folderPanel, pathRow } from "./panels.js";
import { ancestry, buildTree, chunkNodes } from "./tree.js";
import { Treemap } from "./treemap.js";

export class Explorer {
  #tiles = h("div.contents");
  #trail = h("nav.trail", { "aria-label": "Path" });
  #legend = h("div.legend");
  #panel = h("aside.panel.card", { "aria-label": "Details" });
  #treemap = new Treemap(linkToNode);
  #finder = new Finder({
    nodes: () => this.#nodes,
    row: (node, line) => this.#match(node, line),
    onLeave: () => this.#treemap.focus(),
  });
  #source;
  #nodes;
  #opened = {}; // the file on show, and the promise of its chunks
  #address;

  /** `moreTiles` go beside the totals. */
  constructor(moreTiles) {
    const map = h(
      "section.map.card",
      h("header", this.#trail, this.#finder.element),
      this.#treemap.element,
      this.#legend,
    );
    const tiles = h("div.tiles", this.#tiles, moreTiles);
    this.element = h("div.explorer", tiles, map, this.#panel);
  }

  /**
   * `source` has `files`, as `GET /v1/coverage?by=file` gives them, their `measures`, the record of
   * their `snapshot`, and the repository's `codeUrl`. Its `chunks(path)` promises chunks, and its
   * `details(chunk)` promises `{facts, findings, notes}`. `ifNoFacts` is advice, and `whole` names
   * all that it covers. It may have `linkToFinding(finding)` and `linkToNote(note)`.
   * One that `isOutline` has areas for its `files`. It shows the first level until the next comes.
   */
  load(source) {
    const wasOutline = this.#source?.isOutline;
    [this.#source, this.#nodes, this.#opened] = [source, buildTree(source.files), {}];
    this.show();
    if (wasOutline) this.#finder.refresh();
  }

  show() {
    const [root, node, measure] = [this.#nodes.get(""), this.#node(), this.#measure()];
    put(
      this.#tiles,
      this.#source.measures.map((each) => total(root, each, each === measure)),
    );
    const { line, skip } = place();
    const outward = line || skip || !node ? (node ?? root) : node.parent;
    put(
      this.#trail,
      ancestry(node ?? root).map((each) => crumb(each, node, outward)),
    );
    put(this.#legend, legend(measure));
    if (this.#address !== location.hash) this.#panel.scrollTop = 0;
    this.#address = location.hash;
    if (this.#source.isOutline && place().path) this.#treemap.expect(place().path);
    else if (node?.kind === "file") this.#treemap.expect(node.path);
    else {
      const { path, children } = node ?? root;
      const nodes = children.slice(Math.min(Number(skip) || 0, children.length - 1));
      this.#treemap.show({ path, nodes, measure });
    }
    fill(this.#panel, () => this.#describe(node, measure), { quietly: true });
  }

  #node() {
    const path = (place().path ?? "").normalize().replace(/^\.?\//, "");
    return this.#nodes.get(path) ?? this.#nodes.get(`${path}/`);
  }

  #measure() {
    const { measures } = this.#source;
    return measures.find(({ name }) => name === place().measure) ?? measures[0];
  }

  #match(node, line) {
    const href = linkToNode({ path: node.path, start_line: node.kind === "file" && line });
    const share = node.tokens ? percent(node[this.#measure().key], node.tokens) : "empty";
    return pathRow(node, "", href, share);
  }

  async #describe(node, measure) {
    if (this.#source.isOutline) return loading();
    if (node?.children) return folderPanel(node, measure, linkToNode);
    if (node) return this.#open(node, measure);
    const lacks = [h("code", place().path), ` is not in ${this.#source.whole}.`];
    return empty("No such path", lacks, " Ignored and skipped files are in none.");
  }

  async #open(file, measure) {
    const [address, line, source] = [location.hash, Number(place().line), this.#source];
    if (this.#opened.file !== file) this.#opened = { file, chunks: source.chunks(file.path) };
    const chunks = await this.#opened.chunks.catch((error) => {
      this.#opened = {};
      throw error;
    });
    const nodes = chunkNodes(file, chunks);
    const selected = nodes.find((chunk) => chunk.start_line <= line && line <= chunk.end_line);
    if (address === location.hash)
      this.#treemap.show({ path: file.path, nodes, measure, selected });
    if (!selected) return filePanel(file, nodes, { measure, linkTo: linkToNode, source, line });
    return chunkPanel(selected, await source.details(selected), source);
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
