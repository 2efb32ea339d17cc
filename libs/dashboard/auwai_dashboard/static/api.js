// The public API, as one token sees it.

const PATIENCE_MILLIS = 120_000;
const PAGE_ROWS = 1000;
const USUAL_HEADER_BYTES = 8000; // about what nginx takes in one header

/** For a request that is cheap and soon repeated, so that a lost one holds up no later one. */
export const BRIEFLY = { patience: 8000 };

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export class Api {
  #headers = {};
  #clockLead = 0;
  #closed = false;

  /** Called with the error when the service does not accept the token. */
  onRefused = () => {};

  constructor(token) {
    // A header holds bytes, and `fetch` takes each as one character.
    const bytes = String.fromCharCode(...new TextEncoder().encode(token));
    if (token) this.#headers.Authorization = `Bearer ${bytes}`;
  }

  /** From now on, the token is not sent. */
  close() {
    [this.#closed, this.onRefused] = [true, () => {}];
  }

  get(path, query = {}, options = {}) {
    const given = Object.entries(query).filter(([, value]) => value);
    return this.#call(`${path}?${new URLSearchParams(given)}`, options);
  }

  post(path, body = {}) {
    return this.#call(path, { method: "POST", body: JSON.stringify(body) });
  }

  /** Every page of a list. */
  async rows(name, query = {}, options = {}) {
    const rows = [];
    let cursor;
    do {
      const page = await this.get(name, { ...query, limit: PAGE_ROWS, cursor }, options);
      rows.push(...page[name]);
      cursor = page.next_cursor;
    } while (cursor);
    return rows;
  }

  /** The service's time, by which leases run out, to within a second. */
  now() {
    return Date.now() + this.#clockLead;
  }

  async #call(path, { patience = PATIENCE_MILLIS, ...options }) {
    if (this.#closed) throw new ApiError("signed_out", "You have signed out.");
    const response = await fetch(`v1/${path}`, {
      ...options,
      headers: this.#headers,
      cache: "no-store",
      redirect: "error",
      signal: AbortSignal.timeout(patience),
    }).catch((error) => {
      const fault = error.name === "TimeoutError" ? "does not answer" : "cannot be reached";
      throw new ApiError("unreachable", `The service ${fault}.`);
    });
    const lead = Date.parse(response.headers.get("Date")) + 500 - Date.now();
    this.#clockLead = Math.abs(lead) > 1500 ? lead : 0;
    const body = await response.json().catch(() => null);
    if (response.ok && body) return body;
    const reason = body?.error?.message ?? this.#guessAt(response.status);
    const error = new ApiError(body?.error?.code, `The service says: ${reason}.`);
    // After many failures from one address, a refused token gets a 429 with this header.
    if (response.status === 401 || response.headers.has("WWW-Authenticate")) this.onRefused(error);
    throw error;
  }

  #guessAt(status) {
    const bytes = this.#headers.Authorization?.length;
    return [400, 431].includes(status) && bytes > USUAL_HEADER_BYTES
      ? `your token takes ${bytes} bytes, which may be too many for a header (${status})`
      : `an answer that is not the API's (${status})`;
  }
}
