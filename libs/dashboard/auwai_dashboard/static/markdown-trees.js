// Has the gateway parse agents' Markdown. The page itself has no parser.

const BATCH = { texts: 1000, chars: 200_000 }; // the most that one request may hold
const REMEMBERED = 5000;

export class MarkdownTrees {
  #api;
  #trees = new Map(); // by text

  constructor(api) {
    this.#api = api;
  }

  /** Gives each row the `markdown` of its `text`. It never fails: a row without is shown plain. */
  async attachTo(rows) {
    if (this.#trees.size > REMEMBERED) this.#trees = new Map();
    const known = this.#trees;
    const wanted = new Set(rows.map((row) => row.text).filter((it) => it && !known.has(it)));
    const parse = async (texts) => {
      const { trees } = await this.#api.post("markdown", { texts });
      texts.forEach((text, n) => known.set(text, trees[n]));
    };
    await Promise.allSettled(batches(wanted).map(parse));
    for (const row of rows) row.markdown = known.get(row.text);
  }
}

function batches(texts) {
  const all = [];
  let chars = Infinity;
  for (const text of texts) {
    chars += text.length;
    if (chars > BATCH.chars || all.at(-1).length === BATCH.texts) {
      all.push([]);
      chars = text.length;
    }
    all.at(-1).push(text);
  }
  return all;
}
