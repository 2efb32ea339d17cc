import { Controller, Get, Post } from "@nestjs/common";
import type { Order } from "./order";
import legacy = require("legacy");

export const LIMIT: string = "hidden";
declare const VERSION: string;

/** What a search gives. */
export type Page<T> = { items: T[] };

export enum State {
  Open = "hidden",
}

export interface Repository<T> extends Reader<T>, io.Closer {
  size: number;
  /** Saves one item. */
  save(item: T): Promise<void>;
}

@Entity({ name: "orders" })
export abstract class Model extends Base<Order> implements Stored, Comparable<Model> {
  private token = "hidden";
  onSave = (order: Order): void => notify(order);
  abstract validate(): boolean;
}

/** Serves orders. */
@Controller("/orders")
export class OrdersController {
  constructor(private readonly orders: Repository<Order>) {}

  /** Shows one order. */
  @Get(":id")
  @UseGuards(Owner)
  async show(@Param("id") id: string): Promise<Order> {
    const hidden = import.meta.env.API_URL;
    return this.http.get<Order>("/hidden", hidden);
  }

  @Post()
  create(order: Order) {
    return this.orders.save(order);
  }
}

export function parse(text: string): Order;
export function parse(text: string, strict?: boolean): Order {
  return JSON.parse(text); // FIXME: check the shape
}

export const total = async <T>(page: Page<T>): Promise<number> => page.items.length;
export const carts = pgTable("carts", { note: text("hidden") });

export namespace Money {
  export function round(cents: number): number {}
}

declare module "legacy" {
  function start(): void;
}

server.get<Query>("/ping", async (request: Request) => "hidden");
