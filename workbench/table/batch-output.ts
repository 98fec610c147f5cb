// The output and error files of OpenAI's Batch API: a line for each request, in any order.
import { Failed, isNested } from "./records";
import { quote, type Table, tidy } from "./table";

export const REQUEST_ID = "custom_id";

const NO_LOGPROBS =
  "The responses have no log-probabilities, and a gate needs to know how sure the model was. Set logprobs: true and top_logprobs in each request, or ask for several completions with n.";

export const isBatchLine = (value: unknown): value is Record<string, unknown> =>
  isNested(value) && REQUEST_ID in value && "response" in value;

/** A request that never ran has an `error`. One that the API refused has a status of its own. */
export function markFailure(line: unknown): unknown {
  if (!isBatchLine(line)) return line;
  const { response, error, ...own } = line;
  const { status_code: status = 200, body } = isNested(response) ? response : ({} as typeof own);
  const cause = error ?? (isNested(body) ? body.error : undefined);
  if (!cause && response && status === 200) return line;
  const said = isNested(cause) ? (cause.message ?? cause.code) : cause;
  const why = said ?? (response ? `status ${status}` : "no response");
  return new Failed(`The request failed: ${quote(tidy(String(why)))}`, own);
}

export function asBatch(table: Table): Table {
  const isSure = table.columns.some(
    ({ name, responses }) => responses || name.includes("choices[1]"),
  );
  const id = table.columns.find(({ name }) => name === REQUEST_ID);
  if (id) id.role = "request";
  return { ...table, log: "batch", notes: isSure ? [] : [NO_LOGPROBS] };
}
