// What the map of one snapshot asks of the API.

import { linkTo } from "../kit/address.js";
import { h } from "../kit/dom.js";
import { holds } from "../kit/places.js";
import { MEASURES, READING } from "../map/measures.js";
import { isFolder } from "../map/tree.js";

/** As `Explorer.load` takes it. `places` is null while the notes are still being counted. */
export function mapSource(repo, tree, files, places) {
  const at = { snapshot: tree.snapshot.snapshot };
  const noted = new Map(places?.map((each) => [each.path, each]));

  async function chunks(path) {
    const [answer, notes] = await Promise.all([
      repo.get("chunks", { ...at, path }),
      !places || noted.has(path) ? repo.rows("notes", { ...at, path, findings: "false" }) : [],
    ]);
    return answer.chunks.map((chunk) => {
      const isAbout = (note) => note.citations.some((it) => it.chunk_ids.includes(chunk.chunk_id));
      const its = notes.filter(isAbout);
      return { ...chunk, noted: its.some(holds), notes: its };
    });
  }

  async function details({ chunk_id, notes }) {
    const [facts, findings] = await Promise.all([
      repo.rows("facts", { ...at, chunk_id }),
      repo.rows("findings", { ...at, chunk_id, kind: "finding" }),
    ]);
    await repo.prepare([...findings, ...notes], tree);
    // An agent's fact is among the notes.
    return { facts: facts.filter((fact) => fact.source !== "agent"), findings, notes };
  }

  return {
    files: files.map((file) => ({ ...file, noted_tokens: noted.get(file.path)?.tokens ?? 0 })),
    isOutline: files.some(isFolder),
    measures: places ? MEASURES : READING,
    snapshot: tree.snapshot,
    codeUrl: repo.codeUrl,
    chunks,
    details,
    linkToFinding: ({ finding_id }) => linkTo("findings", { finding: finding_id }),
    linkToNote: ({ note_id }) => linkTo("knowledge", { note: note_id }),
    ifNoFacts: ["None. ", h("code", "auwai facts build && auwai sync"), " shares a checkout's."],
    whole: "this snapshot",
  };
}
