// Where each cell of a treemap goes. The number of cells depends on the screen, not on the tree.

import { number, sum } from "../kit/format.js";
import { totals } from "./tree.js";

const TITLE_HEIGHT = 20;
const PADDING = 2;
const SMALLEST_AREA = 300;
const SMALLEST_FRAME = { width: 84, height: 64 };
const DEEPEST_FRAME = 2;
const ALWAYS_SHOWN = 50; // so that zooming in on the rest always makes headway

/** Cells `{node, box, depth, framed}`, each before those that lie in it. */
export function layOut(nodes, box, depth = 0) {
  const shown = withRest(nodes, box, depth ? 1 : ALWAYS_SHOWN);
  return squarify(shown, box).flatMap(([outer, box]) => {
    const node = skipLoneFolders(outer);
    const framed =
      node.kind === "folder" &&
      node.children[0].kind !== "rest" &&
      depth <= DEEPEST_FRAME &&
      box.width >= SMALLEST_FRAME.width &&
      box.height >= SMALLEST_FRAME.height;
    const name = node.path.slice(outer.path.length);
    const cell = { node, name: outer.name + name, box, depth, framed };
    return framed ? [cell, ...layOut(node.children, inside(box), depth + 1)] : [cell];
  });
}

function skipLoneFolders(node) {
  const [first, second] = node.children ?? [];
  return first?.kind === "folder" && !second ? skipLoneFolders(first) : node;
}

function inside({ x, y, width, height }) {
  return {
    x: x + PADDING,
    y: y + TITLE_HEIGHT,
    width: width - 2 * PADDING,
    height: height - TITLE_HEIGHT - PADDING,
  };
}

/** Files and folders, which come largest first, with those too small to see joined in one node. */
function withRest(nodes, box, atLeast) {
  const visible = nodes.filter((node) => node.tokens);
  const smallest = (SMALLEST_AREA * tokensOf(visible)) / (box.width * box.height);
  const kept = Math.max(atLeast, visible.findLastIndex((node) => node.tokens >= smallest) + 1);
  const rest = visible.slice(kept);
  if (rest.length < 2 || rest[0].kind === "chunk") return visible;
  const { parent } = rest[0];
  const joined = { kind: "rest", path: parent.path, skip: parent.children.indexOf(rest[0]) };
  const name = rest.at(-1).kind === "rest" ? "More" : `${number(rest.length)} more`;
  return [...visible.slice(0, kept), { ...joined, ...totals(rest), name }];
}

function tokensOf(nodes) {
  return sum(nodes.map((node) => node.tokens));
}

/** Fills the box row by row. A row grows for as long as its worst cell gets squarer. */
function squarify(nodes, box) {
  let { x, y, width, height } = box;
  const scale = (width * height) / tokensOf(nodes);
  const placed = [];
  while (placed.length < nodes.length) {
    const upright = width >= height;
    const row = nextRow(nodes, placed.length, (upright ? height : width) ** 2 / scale);
    const thickness = (tokensOf(row) * scale) / (upright ? height : width);
    let along = upright ? y : x;
    for (const node of row) {
      const length = (node.tokens * scale) / thickness;
      const cell = upright
        ? { x, y: along, width: thickness, height: length }
        : { x: along, y, width: length, height: thickness };
      placed.push([node, cell]);
      along += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return placed;
}

/** `square` is how many tokens would fill a square on the row's side. */
function nextRow(nodes, start, square) {
  let [end, total, least, most, best] = [start, 0, Infinity, 0, Infinity];
  for (; end < nodes.length; end++) {
    const { tokens } = nodes[end];
    [total, least, most] = [total + tokens, Math.min(least, tokens), Math.max(most, tokens)];
    const worst = Math.max((square * most) / total ** 2, total ** 2 / (square * least));
    if (worst > best) break;
    best = worst;
  }
  return nodes.slice(start, end);
}
