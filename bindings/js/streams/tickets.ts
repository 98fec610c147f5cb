// What `predict` returns, and how `update` knows that it is this tracker's own.
import { refuse } from "../base/error.js";
import type { Issued } from "./tracker-types.js";

/** Issued::kUnstamped in C++: the stamp of a bare id. */
const UNSTAMPED = -1;

class Ticket implements Issued {
  declare readonly id: number;
  declare readonly stamp: number;
  readonly #desk: TicketDesk;

  constructor(desk: TicketDesk, id: number, stamp: number) {
    this.id = id;
    this.stamp = stamp;
    this.#desk = desk;
  }

  static deskOf(issued: object): TicketDesk | undefined {
    return #desk in issued ? issued.#desk : undefined;
  }
}

/**
 * A stamp tells tickets apart through JSON and across a save. Two trackers that have done exactly
 * the same have the same stamps, so the object itself also remembers where it came from.
 */
export class TicketDesk {
  /** The last id that was issued before this tracker was restored, and so at another desk. */
  inherited = 0;

  issue(id: number, stamp: number): Issued {
    return new Ticket(this, id, stamp);
  }

  read(issued: unknown): [id: number, stamp: number] {
    if (typeof issued === "number") return [issued, UNSTAMPED];
    const { id, stamp = UNSTAMPED } = (issued ?? {}) as Partial<Issued>;
    if (typeof id !== "number") refuse("id", "must be what predict returned, or its id", issued);
    if (id > this.inherited && (Ticket.deskOf(issued as object) ?? this) !== this) {
      refuse("id", "belongs to a prediction of another tracker", id);
    }
    if (typeof stamp !== "number") refuse("stamp", "must be the one that predict returned", stamp);
    return [id, stamp];
  }
}
