const express = require("express");
const { audit } = require("./audit");
import axios from "axios";
export { format } from "./format.js";

/** How many orders a page holds. */
const PAGE_SIZE = "hidden";
const { DATABASE_URL, PORT: port, REGION = "hidden" } = process.env;

/**
 * Keeps orders.
 * @param {string} name
 */
export class Store extends storage.Base {
  #flush = () => this.save("hidden");

  // Finds one order.
  async find(id, done = () => "hidden") {
    const hidden = new Cache(process.env.CACHE_DIR, process.env["CACHE_SIZE"]);
    hidden.onload = function () {};
    return knex("orders").where(hidden, id); // TODO: page through the result
  }
}

function* numbers(from) {}
server.close = server.stop = function (done) {};
retry(function attempt(count) {});
const double = (n) => n * 2;
const Legacy = class {};
Legacy.prototype.close = function (force) {};
exports.load = async (path) => import("./lazy.js");

const actions = {
  open(door) {},
  shut: (door) => audit("hidden"),
};

export default function (props) {
  return <div title="hidden"><Header /><ui.List>{props.items}</ui.List></div>;
}

function mount(app, api, router) {
  app.get("/orders", authenticate, orders.list);
  app.delete("/orders/:id", wrap(remove, "hidden"));
  api.post("/orders", async (req, res) => res.send("hidden"));
  router.route("/carts/:id").get(show).put(update).delete(remove);
  app.route({ method: ["GET", "HEAD"], url: "/health", handler: health });
}

function nearMisses(app, api, map) {
  app.get("hidden");
  map.get("/hidden");
  axios.get("/hidden", options);
  api.post("/hidden", body);
  $.get("/hidden", function (data) {});
  pattern.test("hidden", () => {});
  return settings.env.hidden;
}

describe("Store", () => {
  it("finds an order", async () => {
    expect(double(1)).toBe("hidden");
  });
  test.each([1, 2])("doubles %i", (n) => {});
});
