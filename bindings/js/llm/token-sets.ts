import { callBack, refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { checkColumns, checkLength, type Numbers, readVector } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readBoolean,
  readFields,
  readOptions,
  readPositive,
  readWhole,
} from "../base/inputs/fields.js";
import { Classes, readLabel } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Label, Tensor, Vector } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import { Query } from "../calibration/query.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import core from "../generated/llm/token_sets.js";
import type { TokenSets as Native } from "../generated/types.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import { checkOneRow, type Logits, readNextLogits } from "./logits.js";

/** One position of a reference text. */
export interface TokenStep {
  /** The model's logits for the next token. */
  logits: Logits;
  /** The id of the token that really came next. */
  token: number | bigint;
  /** Give it in every step or in none. */
  group?: Label;
  /** The text that the step is from, likewise. The promise is then for a token of a new text. */
  cluster?: Label;
  /** The step's row of a basis, likewise. */
  basis?: Vector;
}

export interface TokenSetOptions extends LevelOptions {
  /** Put the most likely token in a set that would be empty. Default false. */
  nonEmpty?: boolean;
}

/** Takes steps as a model produces them, and keeps one number from each. */
export interface TokenCollector {
  /** The number of steps so far. */
  readonly size: number;
  add(step: TokenStep): void;
  /** The calibration on the steps so far. More may be added afterwards. */
  finish(): TokenSets;
}

export interface ProcessorOptions extends PredictOptions {
  /** Needed if calibration had groups. */
  group?: Label;
  /** The row of the basis for every step. Needed if calibration had one. */
  basis?: Vector;
  /**
   * The sampling temperature. Transformers.js divides the logits by it before any processor of
   * yours runs, and the sets must be made without it. Default 1.
   */
  temperature?: number;
}

type MaskLogits = <Scores extends Tensor>(inputIds: unknown, logits: Scores) => Scores;

/** Fits a `LogitsProcessorList` of Transformers.js, whose processors are also their own `_call`. */
export type LogitsProcessor = MaskLogits & { _call: MaskLogits };

function scaled(logits: Float32Array | Float64Array, factor: number): Float32Array {
  const copy = new Float32Array(logits.length);
  for (let i = 0; i < copy.length; i++) copy[i] = logits[i] * factor;
  return copy;
}

/** Always in single precision, so that a row scores alike however it is passed. */
function readLogits(value: unknown, vocabulary: number | undefined): Numbers {
  const logits = Object.assign(readNextLogits(value), { kind: Float32Array });
  if (vocabulary !== undefined)
    checkColumns(logits, vocabulary, "the vocabulary of the first calibration step");
  return logits;
}

/** Sets of next tokens over a whole vocabulary. The promise is for each token, not for a text. */
export class TokenSets extends Calibrated {
  /** @internal */
  static readonly kind = "TokenSets";
  /** The number of logits in a row. */
  readonly vocabularySize: number;
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;

  private constructor(calibration: Calibration<Native>) {
    super(calibration);
    this.vocabularySize = Number(calibration.state.vocabularySize);
  }

  /** Starts a calibration that is fed one step at a time, as an async model loop needs. */
  static collect(options?: TokenSetOptions): TokenCollector {
    const settings = readOptions(options, [...LEVEL_OPTIONS, "nonEmpty"]);
    const level = readLevel(settings);
    const nonEmpty = readBoolean(settings.nonEmpty, "nonEmpty", false);
    const scores: number[] = [];
    const labels = { group: [] as Label[], cluster: [] as Label[] };
    const basisRows: Float64Array[] = [];
    let vocabulary: number | undefined;
    return {
      get size() {
        return scores.length;
      },
      add(step) {
        const where = `step ${scores.length}`;
        const fields = readFields(step, where, ["logits", "token", "group", "cluster", "basis"]);
        const { logits, token } = fields;
        checkLimit("steps", "rows", scores.length + 1);
        const [group, cluster] = (["group", "cluster"] as const).map((name) => {
          const label = fields[name];
          if (scores.length > 0) checkSameUse(`${where}, ${name}`, label, labels[name].length > 0);
          return label === undefined ? [] : [readLabel(label, `${where}, ${name}`)];
        });
        const field = `${where}, basis`;
        if (scores.length > 0) checkSameUse(field, fields.basis, basisRows.length > 0);
        const like = basisRows[0] && { field: "step 0", length: basisRows[0].length };
        const basis =
          fields.basis === undefined ? [] : [readVector(fields.basis, field, like).toFloat64()];
        const row = readLogits(logits, vocabulary);
        checkOneRow(row);
        const id = readWhole(
          typeof token === "bigint" ? Number(token) : token,
          `${where}, token`,
          0,
          row.columns - 1,
        );
        scores.push(call((frame) => core().TokenSets.score(frame.input(row), id)));
        labels.group.push(...group);
        labels.cluster.push(...cluster);
        basisRows.push(...basis);
        vocabulary = row.columns;
      },
      finish() {
        if (vocabulary === undefined) refuse("steps", "must be at least 1", 0);
        const [groups, clusters, basis] = [labels.group, labels.cluster, basisRows].map((list) =>
          list.length > 0 ? list : undefined,
        );
        const steps = readVector(Float64Array.from(scores), "steps");
        const kind = core().TokenSets;
        const native = kind.create(vocabulary, nonEmpty);
        return new TokenSets(
          Calibration.ofScores(kind, native, { groups, clusters, basis }, level, steps),
        );
      },
    };
  }

  /** Calibrates on steps from an array or a generator, which may reuse one buffer of logits. */
  static calibrate(steps: Iterable<TokenStep>, options?: TokenSetOptions): TokenSets {
    const collector = TokenSets.collect(options);
    if (typeof steps !== "object" || typeof steps?.[Symbol.iterator] !== "function") {
      refuse(
        "steps",
        "must be an array or a generator of { logits, token } (in async code, use collect)",
        steps,
      );
    }
    const iterator = callBack("steps", () => steps[Symbol.iterator]());
    for (;;) {
      const { done, value } = callBack("steps", () => ({ ...iterator.next() }));
      if (done) break;
      collector.add(value);
    }
    return collector.finish();
  }

  /** @internal */
  static fromState(state: Fields, version: number): TokenSets {
    return new TokenSets(Calibration.restore(core().TokenSets, state, version));
  }

  /** For each sequence, the ids of the tokens that may come next, most likely first. */
  predict(
    data: { logits: Logits } & Pick<Conditions, "groups" | "basis">,
    options?: PredictOptions,
  ): LabelSets<number> {
    const fields = readFields(data, "data", ["logits", ...CONDITIONS]);
    return this.#sets(readLogits(fields.logits, this.vocabularySize), fields, options, false);
  }

  /**
   * A Transformers.js logits processor that sets the logits outside the set to -Infinity, in
   * place. It always leaves the most likely token.
   */
  logitsProcessor(options?: ProcessorOptions): LogitsProcessor {
    const settings = readOptions(options, ["alpha", "group", "basis", "temperature"]);
    const { alpha, group, basis } = settings as ProcessorOptions;
    const temperature = readPositive(settings.temperature, "temperature", 1);
    // Refuses bad options now, and not in the middle of a generation.
    this.threshold({ alpha, group, basis });
    const mask: MaskLogits = (_inputIds, tensor) => {
      const data = tensor?.data;
      if (!(data instanceof Float32Array || data instanceof Float64Array)) {
        refuse("logits.data", "must be a Float32Array or a Float64Array", data);
      }
      const untempered = temperature === 1 ? data : scaled(data, temperature);
      const logits = readLogits({ data: untempered, dims: tensor.dims }, this.vocabularySize);
      const each = (value: unknown) =>
        value === undefined ? value : new Array(logits.length).fill(value);
      const sets = this.#sets(logits, { groups: each(group), basis: each(basis) }, { alpha }, true);
      for (let row = 0; row < sets.length; row++) {
        const end = (row + 1) * (data.length / sets.length);
        const own = data.subarray(end - logits.columns, end);
        const tokens = sets.at(row);
        const kept = tokens.map((token) => own[token]);
        own.fill(-Infinity);
        for (let i = 0; i < tokens.length; i++) own[tokens[i]] = kept[i];
      }
      return tensor;
    };
    return Object.assign(mask, { _call: mask });
  }

  /** The scores of new steps: 1 - the probability of the token that came next. */
  score(steps: Iterable<TokenStep>): Float64Array {
    const { scores, vocabularySize } = TokenSets.calibrate(steps);
    checkLength("logits", vocabularySize, { field: "the vocabulary", length: this.vocabularySize });
    return scores;
  }

  #sets(
    logits: Numbers,
    conditions: Fields,
    options: unknown,
    forSampling: boolean,
  ): LabelSets<number> {
    const query = new Query(this.calibration, conditions, logits, options);
    const { columns } = logits;
    const members = new Members(logits.length * columns);
    forEachChunk(logits.length, logits.bytesPerRow, (chunk) => {
      members.write(
        chunk,
        chunk.start * columns,
        chunk.count * columns,
        Float32Array,
        (bits, keys) => {
          const rows = chunk.input(logits);
          return query.method.predict(rows, query.load(chunk), forSampling, bits, keys);
        },
      );
    });
    return new LabelSets(logits.length, members, new Classes(this.vocabularySize), query);
  }
}
