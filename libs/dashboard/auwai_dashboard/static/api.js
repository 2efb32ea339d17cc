// The public API, as one token sees it.

const PATIENCE_MILLIS = 120_000;
const PAGE_ROWS = 1000;

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export class Api {
  #authorization;
  #clockLead = 0;

  /** Called when the service does not accept the token. */
  onRefused = () => {};

  constructor(token) {
    // A header holds bytes, and `fetch` takes each as one character.
    this.#authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
  }

  get(path, query = {}) {
    const given = Object.entries(query).filter(([, value]) => value);
    return this.#call(`${path}?${new URLSearchParams(given)}`, {});
  }

  post(path, body = {}) {
    return this.#call(path, { method: "POST", body: JSON.stringify(body) });
  }

  /** Every page of a list. */
  async rows(name, query = {}) {
    const rows = [];
    let cursor;
    do {
      const page = await this.get(name, { ...query, limit: PAGE_ROWS, cursor });
      rows.push(...page[name]);
      cursor = page.next_cursor;
    } while (cursor);
    return rows;
  }

  /** The service's time, by which leases run out, to within a second. */
  now() {
    return Date.now() + this.#clockLead;
  }

  async #call(path, options) {
    const response = await fetch(`v1/${path}`, {
      ...options,
      headers: { Authorization: this.#authorization },
      cache: "no-store",
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    }).catch(() => {
      throw new ApiError("unreachable", "The service cannot be reached.");
    });
    const lead = Date.parse(response.headers.get("Date")) + 500 - Date.now();
    this.#clockLead = Math.abs(lead) > 1500 ? lead : 0;
    const body = await response.json().catch(() => null);
    if (response.ok && body) return body;
    if (response.status === 401) this.onRefused();
    const reason = body?.error?.message ?? `an answer that is not the API's (${response.status})`;
    throw new ApiError(body?.error?.code, `The service says: ${reason}.`);
  }
}
