// What jobs are about. A payload names its plan and its chunks only by their ids.

import { Absence } from "../kit/states.js";

const CHUNKS_PER_REQUEST = 10_000;

const isId = (value) => typeof value === "string" && /^[^\0]{1,128}$/.test(value);

export class JobSubjects {
  #repo;
  #plans = new Map(); // by id
  #files = new Map(); // by job id, `{paths, snapshot}`
  #revision;

  constructor(repo) {
    this.#repo = repo;
  }

  /** The jobs, each with its `plan`, and with the `paths` that it reads in its `snapshot`. */
  async describe(jobs) {
    if (this.#revision !== this.#repo.revision) this.#forgetUnknown();
    await Promise.all([this.#findPlans(jobs), this.#findFiles(jobs)]);
    return jobs.map((job) => ({
      ...job,
      plan: this.#plans.get(job.payload?.plan_id),
      ...this.#files.get(job.job_id),
      codeUrl: this.#repo.codeUrl,
    }));
  }

  /** A plan or a snapshot may be synced after its jobs were made. */
  #forgetUnknown() {
    this.#revision = this.#repo.revision;
    for (const [id, plan] of this.#plans) if (!plan.pack) this.#plans.delete(id);
    for (const [id, files] of this.#files) if (!files.snapshot) this.#files.delete(id);
  }

  async #findPlans(jobs) {
    const ids = jobs.map((job) => job.payload?.plan_id).filter(isId);
    if (ids.every((id) => this.#plans.has(id))) return;
    const shared = await this.#repo.rows("plans");
    for (const plan of [...ids.map((plan_id) => ({ plan_id })), ...shared])
      this.#plans.set(plan.plan_id, plan);
  }

  async #findFiles(jobs) {
    const isNew = ({ job_id, payload }) =>
      !this.#files.has(job_id) && isId(payload?.snapshot) && Array.isArray(payload.chunk_ids);
    const groups = Map.groupBy(jobs.filter(isNew), (job) => job.payload.snapshot);
    await Promise.all([...groups].map(([id, group]) => this.#findIn(id, group)));
  }

  async #findIn(id, jobs) {
    const { snapshot, at } = await this.#repo.tree({ snapshot: id }).catch((error) => {
      if (error instanceof Absence) return {};
      throw error;
    });
    const [wanted, paths] = [jobs.flatMap((job) => job.payload.chunk_ids).filter(isId), new Map()];
    while (snapshot && wanted.length) {
      const chunk_ids = wanted.splice(0, CHUNKS_PER_REQUEST);
      const answer = await this.#repo.post("chunks/paths", { ...at, chunk_ids });
      for (const pair of Object.entries(answer.paths)) paths.set(...pair);
    }
    for (const { job_id, payload } of jobs) {
      const own = new Set(payload.chunk_ids.flatMap((chunk_id) => paths.get(chunk_id) ?? []));
      this.#files.set(job_id, { paths: [...own], snapshot });
    }
  }
}
