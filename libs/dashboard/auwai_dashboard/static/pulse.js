// Asks the service for changes again and again, and says whether the page is up to date.

import { h, put, update } from "./kit/dom.js";
import { refreshTimes } from "./kit/parts.js";
import { retryFailures } from "./kit/states.js";

const PAUSE_MILLIS = 2000;
const PAUSE_PER_WORK = 5; // so that an open page never keeps the service busy
const LONGEST_PAUSE_MILLIS = 60_000;
const LATE_MILLIS = 3000;

export class Pulse {
  status = h("span.status", { role: "status" });
  warning = h("p.warning", { role: "status" });

  #refresh;
  #signal;
  #timer;
  #running = false;
  #wanted = false;
  #lastWork = 0;
  #goodAt = new Date();

  /** It calls `refresh` until `signal` is aborted. */
  constructor(refresh, signal) {
    [this.#refresh, this.#signal] = [refresh, signal];
    document.addEventListener("visibilitychange", () => this.beat(), { signal });
    addEventListener("online", () => this.beat(), { signal });
    this.#report();
    this.#timer = setTimeout(() => this.beat(), PAUSE_MILLIS);
  }

  /** Asks now, or as soon as the answer that is awaited has come. */
  async beat() {
    this.#wanted = this.#running;
    if (this.#running || this.#signal.aborted || document.hidden) return;
    clearTimeout(this.#timer);
    this.#running = true;
    const work = await this.#ask();
    this.#running = false;
    refreshTimes();
    // One slow answer may have been a stall, from which the page is to recover at once.
    const rest = Math.min(PAUSE_PER_WORK * Math.min(work, this.#lastWork), LONGEST_PAUSE_MILLIS);
    this.#lastWork = work;
    if (this.#wanted) this.beat();
    else this.#timer = setTimeout(() => this.beat(), Math.max(PAUSE_MILLIS, rest));
  }

  /** Gives the time that a good answer took. */
  async #ask() {
    const started = performance.now();
    const watch = setTimeout(() => this.#report("The service does not answer."), LATE_MILLIS);
    try {
      await this.#refresh();
      this.#goodAt = new Date();
      this.#report();
      return performance.now() - started;
    } catch (error) {
      this.#report(error.message);
      return 0;
    } finally {
      clearTimeout(watch);
    }
  }

  #report(trouble) {
    const recovered = !trouble && this.status.classList.contains("down");
    this.status.classList.toggle("down", Boolean(trouble));
    update(this.status, trouble ? "Not updating" : "Live");
    const since = this.#goodAt.toLocaleTimeString();
    if (trouble) update(this.warning, `${trouble} What you see is from ${since}.`);
    else put(this.warning);
    if (recovered) retryFailures();
  }
}
