// Files as a tree of folders, each with the sum of what it holds.

import { count, lines, sum } from "../kit/format.js";
import { MEASURES } from "./measures.js";

const SUMMED = ["files", "tokens", "open_findings", ...MEASURES.map(({ key }) => key)];
const NEARLY_ALL = 0.9;

/** A folder's path ends in a slash, and the root's is empty. */
export function isFolder({ path }) {
  return !path || path.endsWith("/");
}

/** Every node by its path. In an outline, a folder among the `files` stands for its other files. */
export function buildTree(files) {
  const nodes = new Map();

  function attach(node) {
    const cut = node.path.slice(0, -1).lastIndexOf("/") + 1;
    node.name = node.path.slice(cut);
    node.parent = node.path ? folder(node.path.slice(0, cut)) : null;
    node.parent?.children.push(node);
    nodes.set(node.path, node);
    return node;
  }

  function folder(path) {
    return nodes.get(path) ?? attach({ kind: "folder", path, children: [] });
  }

  const root = folder("");
  for (const file of files) if (!isFolder(file)) attach({ ...file, kind: "file", files: 1 });
  for (const rest of files.filter(isFolder)) {
    const parent = folder(rest.path);
    const name = count(rest.files, "more file");
    parent.children.push({ ...rest, kind: "rest", name, parent });
  }
  addUp(root);
  return nodes;
}

function addUp(node) {
  if (!node.children) return;
  node.children.forEach(addUp);
  Object.assign(node, totals(node.children));
  node.children.sort((a, b) => isRest(a) - isRest(b) || b.tokens - a.tokens);
  const last = node.children.at(-1);
  if (last && isRest(last)) last.skip = node.children.length - 1;
}

function isRest(node) {
  return node.kind === "rest";
}

export function totals(nodes) {
  return Object.fromEntries(SUMMED.map((key) => [key, sum(nodes.map((node) => node[key] ?? 0))]));
}

/** A file's chunks as nodes, in the order of their lines. */
export function chunkNodes(file, chunks) {
  return chunks.map((chunk) => ({
    ...chunk,
    kind: "chunk",
    path: file.path,
    name: `Lines ${lines(chunk)}`,
    parent: file,
    ...Object.fromEntries(MEASURES.map(({ name, key }) => [key, chunk[name] ? chunk.tokens : 0])),
  }));
}

export function ancestry(node) {
  return node ? [...ancestry(node.parent), node] : [];
}

/** The files and folders that lack the most of `key`. A folder that lacks nearly all stays whole. */
export function largestGaps(folder, key, limit) {
  const gap = (node) => node.tokens - node[key];
  const areas = (node) =>
    node.children && gap(node) < NEARLY_ALL * node.tokens ? node.children.flatMap(areas) : [node];
  const found = folder.children.flatMap(areas).filter(gap);
  return found.sort((a, b) => gap(b) - gap(a)).slice(0, limit);
}
