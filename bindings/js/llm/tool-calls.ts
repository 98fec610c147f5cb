// Reduces each SDK's tool calls and messages to what the model said, without ids and extras.
import type { Fields } from "../base/inputs/fields.js";
import { isRecord, record } from "./records.js";

export interface ToolCall {
  name: string;
  arguments: unknown;
}

const TYPES = /^(function_call|custom_tool_call|tool_use|tool[-_]call)$/;
const ASIDES = /^(reasoning|thinking|redacted_thinking|message)$/;
const TEXTS: unknown[] = ["text", "output_text"];
const GEMINI_TEXT = ["text", "thought", "thoughtSignature"];
// Data with any other key is not taken for a tool call, so none of it is dropped.
const BARE_CALL = ["name", "arguments", "args"];
const CALL_WITH_ID = [...BARE_CALL, "id"];
const ENVELOPED_CALL = [...CALL_WITH_ID, "index", "input", "parsed_arguments"];
const ENVELOPE = ["function", "functionCall", "custom", "id", "type", "index", "thoughtSignature"];

const hasOnly = (value: Fields, keys: readonly string[]) =>
  Object.keys(value).every((key) => keys.includes(key) || value[key] === undefined);

/** A tool call's name and arguments, or nothing if the value is other data. */
export function toolCall(value: unknown): ToolCall | undefined {
  if (!isRecord(value)) return undefined;
  const wrapped = value.function ?? value.functionCall ?? value.custom;
  const call = isRecord(wrapped) ? wrapped : value;
  const name = call.name ?? call.toolName;
  const input = call.arguments ?? call.args ?? call.input;
  const isCall =
    (typeof value.type === "string" && TYPES.test(value.type)) ||
    (call !== value && hasOnly(value, ENVELOPE) && hasOnly(call, ENVELOPED_CALL)) ||
    (input !== undefined && hasOnly(value, BARE_CALL)) ||
    (isRecord(input) && typeof value.id === "string" && hasOnly(value, CALL_WITH_ID));
  if (typeof name !== "string" || !isCall) return undefined;
  return { name, arguments: input === "" ? {} : (input ?? {}) };
}

/** The text of one part of a message: "" for reasoning and remarks, and nothing if it is no such part. */
function textOfPart(part: unknown): string | undefined {
  const { type, text, thought } = record(part);
  if (thought === true || (typeof type === "string" && ASIDES.test(type))) return "";
  const isText = type === undefined ? hasOnly(record(part), GEMINI_TEXT) : TEXTS.includes(type);
  return isText && typeof text === "string" ? text : undefined;
}

/** The calls of a list that holds only calls and the remarks beside them. */
export function toolCalls(parts: readonly unknown[]): ToolCall[] | undefined {
  const calls: ToolCall[] = [];
  for (const part of parts) {
    const call = toolCall(part);
    if (call) calls.push(call);
    else if (textOfPart(part) === undefined) return undefined;
  }
  return calls.length > 0 ? calls : undefined;
}

/** The text of a message's `content` or a response's `output`, if it has reasoning or a message. */
function textOfParts(parts: readonly unknown[]): string | undefined {
  const isFromModel = (part: unknown) => {
    const { type, role, signature, summary, thought } = record(part);
    if (thought === true) return true;
    const marked = role === "assistant" || signature !== undefined || Array.isArray(summary);
    return marked && typeof type === "string" && ASIDES.test(type);
  };
  if (!parts.some(isFromModel)) return undefined;
  const texts = parts.map(textOfPart);
  if (texts.includes(undefined)) return undefined;
  const message = parts
    .map(record)
    .findLast(({ type, phase }) => type === "message" && phase !== "commentary");
  return message ? String(unwrapMessage(message)) : texts.join("");
}

/** What a whole message says: its calls, or else its text. Any other value is left as it is. */
export function unwrapMessage(value: unknown): unknown {
  if (Array.isArray(value)) return textOfParts(value) ?? value;
  if (!isRecord(value)) return value;
  const { role, content, parts, tool_calls, refusal } = value;
  if (refusal && content === null) return "";
  const body = role === "model" ? parts : content;
  const fromModel = role === "assistant" || role === "model" || "response_metadata" in value;
  if (!fromModel || (body === undefined && !tool_calls && role !== "model")) return value;
  if (Array.isArray(tool_calls) && tool_calls.length > 0) return tool_calls;
  if (refusal || value.stop_reason === "refusal") return "";
  if (!Array.isArray(body)) return body ?? "";
  const calls = body.filter(toolCall);
  return calls.length > 0 ? calls : body.map(textOfPart).join("");
}
