import { type Block, call, type Frame, forEachChunk, NONE } from "../base/frame.js";
import { Held, type NativeKind } from "../base/held.js";
import type { Numbers, Sized } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { type Classes, LabelIndex } from "../base/inputs/labels.js";
import { deletingOnError, type Words } from "../base/state.js";
import type { Calibrated as NativeCalibrated, Shortfall } from "../generated/types.js";
import { RowConditions } from "./conditions.js";
import type { Level } from "./level.js";

/** How a method scores its calibration rows, a chunk at a time. */
export interface Scoring {
  readonly rows: Sized;
  readonly bytesPerRow: number;
  /** `out` has a block for each side of the calibration. */
  score(chunk: Frame, out: Block<Float64Array>[]): void;
  /** Each row's class, if every class is calibrated on its own. */
  readonly byClass?: [classes: Classes, columns: Int32Array];
  /** The labels in the method's state, other than its groups. */
  readonly words?: Words;
}

/** What Calibration::state writes. */
interface State extends Level {
  /** One for each side. They are empty in a compact calibration. */
  readonly scores: Float64Array[];
  readonly compact?: { readonly size: number };
  readonly groups?: unknown;
  readonly weights?: unknown;
  readonly clusters?: unknown;
  readonly basisColumns?: number;
}

const KEPT_LEVELS = 128;

/** A calibrated method of C++, with the labels that only JavaScript knows. */
export class Calibration<Native extends NativeCalibrated = NativeCalibrated> {
  readonly #held: Held<Native>;
  /** The part of the state that every method has. */
  readonly shared: State;
  readonly groups: LabelIndex | undefined;
  /** Set by a method that calibrates each class on its own. */
  classes: Classes | undefined;
  #shortfalls: Map<number, Shortfall | null> | undefined;

  /** For a method whose state has the field `calibration`. */
  constructor(held: Held<Native>, groups?: LabelIndex) {
    this.#held = held;
    this.shared = held.state.calibration as State;
    const labels = this.shared.groups;
    this.groups = groups ?? (labels === undefined ? undefined : LabelIndex.of(labels, "groups"));
  }

  /** Takes over a new C++ method, and calibrates it with the conditions that `data` has. */
  static scored<Native extends NativeCalibrated>(
    kind: NativeKind<Native>,
    native: Native,
    data: Fields,
    level: Level,
    scoring: Scoring,
  ): Calibration<Native> {
    const { length } = scoring.rows;
    return Calibration.#of(kind, native, data, level, scoring, (frame) => {
      const sides = [frame.scratch(Float64Array, length)];
      if (native.sides() > 1) sides.push(frame.scratch(Float64Array, length));
      forEachChunk(length, scoring.bytesPerRow, (chunk) =>
        scoring.score(
          chunk,
          sides.map((side) => chunk.part(side)),
        ),
      );
      return sides;
    });
  }

  /** The same for scores that are already known. */
  static ofScores<Native extends NativeCalibrated>(
    kind: NativeKind<Native>,
    native: Native,
    data: Fields,
    level: Level,
    scores: Numbers,
  ): Calibration<Native> {
    return Calibration.#of(kind, native, data, level, { rows: scores }, (f) => [f.input(scores)]);
  }

  static #of<Native extends NativeCalibrated>(
    kind: NativeKind<Native>,
    native: Native,
    data: Fields,
    { alpha, delta = 0 }: Level,
    { rows, byClass, words }: Pick<Scoring, "rows" | "byClass" | "words">,
    loadScores: (frame: Frame) => Block<Float64Array>[],
  ): Calibration<Native> {
    const { groups } = deletingOnError(native, () =>
      call((frame) => {
        const [first, second = NONE] = loadScores(frame);
        const conditions = new RowConditions(data, rows, frame);
        const [columns, classCount] = [frame.all(byClass?.[1]), byClass?.[0].count ?? 0];
        const given = [...conditions.load(frame), frame.input(conditions.basis)] as const;
        native.calibrateOn(first, second, ...given, columns, classCount, alpha, delta);
        return conditions;
      }),
    );
    return new Calibration(new Held(kind, native, { ...words, groups: groups?.labels }), groups);
  }

  static restore<Native extends NativeCalibrated>(
    kind: NativeKind<Native>,
    state: Fields,
    version: number,
  ): Calibration<Native> {
    return new Calibration(Held.restore(kind, state, version));
  }

  /** The method's whole state, as a save has it. */
  get state(): Fields {
    return this.#held.state;
  }

  /** It lasts until the frame ends, so ask for it in each chunk. */
  get native(): Native {
    return this.#held.native;
  }

  /** The same, for a call that needs only the thresholds at this alpha. */
  nativeAt(alpha: number): Native {
    return this.#held.nativeOrShed((shed) => shed.knows(alpha));
  }

  get size(): number {
    return this.shared.compact?.size ?? this.shared.scores[0].length;
  }

  /** The method's state with only its thresholds. */
  compactState(): Fields {
    return this.#held.stateAfter((copy) => copy.compact());
  }

  /** Null if every known group has a finite threshold. */
  shortfall(alpha: number): Shortfall | null {
    this.#shortfalls ??= new Map();
    let found = this.#shortfalls.get(alpha);
    if (found === undefined) {
      if (this.#shortfalls.size >= KEPT_LEVELS) this.#shortfalls.clear();
      const { native } = this;
      found = native.isBounded(alpha) ? null : native.shortfall(alpha);
      this.#shortfalls.set(alpha, found);
    }
    return found;
  }
}
