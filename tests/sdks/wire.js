// Each API's whole body and stream for a script. Log-probabilities come only when they are asked for.
import { ASIDE, textOf } from "./scripts.js";

const about = { id: "1", created: 1, created_at: 1, model: "mock" };

export function chat({ steps, text, cut, calls }, request) {
  const logprobs = (content) => (request.logprobs && calls.length === 0 ? { content } : null);
  const custom = request.tools?.[0].type === "custom";
  const tool_calls = calls.map(({ id, name, input }) =>
    custom
      ? { id, type: "custom", custom: { name, input: JSON.stringify(input) } }
      : { id, type: "function", function: { name, arguments: JSON.stringify(input) } },
  );
  const finish_reason = cut ? "length" : calls.length > 0 ? "tool_calls" : "stop";
  const role = "assistant";
  const message = { role, content: text || null, ...(calls.length > 0 && { tool_calls }) };
  const body = (object, choice) => ({ ...about, object, choices: [{ index: 0, ...choice }] });
  const chunk = (delta, more) =>
    body("chat.completion.chunk", { delta: { role, ...delta }, finish_reason: null, ...more });
  return {
    whole: body("chat.completion", { message, logprobs: logprobs(steps), finish_reason }),
    stream: [
      // OpenAI opens with a chunk that has no token, and many other servers do not.
      ...(request.user === "no opening"
        ? []
        : [chunk({ content: "" }, { logprobs: logprobs([]) })]),
      ...steps.map((step) => chunk({ content: step.token }, { logprobs: logprobs([step]) })),
      ...tool_calls.map((call, index) => chunk({ tool_calls: [{ index, ...call }] })),
      chunk({}, { finish_reason }),
    ],
  };
}

export function completions({ steps, cut }, request) {
  const body = (own, finish_reason) => {
    const top = ({ top_logprobs }) => top_logprobs.map(({ token, logprob }) => [token, logprob]);
    const logprobs = request.logprobs && {
      tokens: own.map(({ token }) => token),
      token_logprobs: own.map(({ logprob }) => logprob),
      top_logprobs: own.map((step) => Object.fromEntries(top(step))),
    };
    return { ...about, choices: [{ index: 0, text: textOf(own), logprobs, finish_reason }] };
  };
  const reason = cut ? "length" : "stop";
  return {
    whole: body(steps, reason),
    stream: [...steps.map((step) => body([step], null)), body([], reason)],
  };
}

export function responses({ steps, cut, calls }, request) {
  const asked = request.include?.includes("message.output_text.logprobs");
  const logprobs = (own) => (asked ? own : []);
  const part = (own) => ({
    type: "output_text",
    text: textOf(own),
    annotations: [],
    logprobs: logprobs(own),
  });
  const said = Object.entries({ commentary: ASIDE, final_answer: steps }).filter(
    ([, own]) => own.length > 0,
  );
  const output = [
    ...said.map(([phase, own]) => ({
      type: "message",
      id: phase,
      role: "assistant",
      phase,
      content: [part(own)],
    })),
    ...calls.map(({ id, name, input }) => ({
      type: "function_call",
      id,
      call_id: id,
      name,
      arguments: JSON.stringify(input),
      status: "completed",
    })),
  ];
  const response = {
    ...about,
    object: "response",
    status: cut ? "incomplete" : "completed",
    incomplete_details: cut ? { reason: "max_output_tokens" } : null,
    output,
    usage: { input_tokens: 1, output_tokens: 1 },
  };
  const eventsOf = (item, output_index) => {
    const at = { item_id: item.id, output_index, content_index: 0 };
    const own = said[output_index]?.[1];
    return [
      { type: "response.output_item.added", output_index, item: { ...item, content: own && [] } },
      ...(own ? [{ type: "response.content_part.added", ...at, part: part([]) }] : []),
      ...(own ?? []).map((step) => ({
        type: "response.output_text.delta",
        ...at,
        delta: step.token,
        logprobs: logprobs([step]),
      })),
      { type: "response.output_item.done", output_index, item },
    ];
  };
  const started = { ...response, status: "in_progress", incomplete_details: null, output: [] };
  return {
    whole: response,
    stream: [
      { type: "response.created", response: started },
      ...output.flatMap(eventsOf),
      { type: `response.${response.status}`, response },
    ],
  };
}

export function gemini({ steps, cut, calls }, request) {
  const token = ({ token, logprob }) => ({ token, logProbability: logprob });
  const body = (own, more, finishReason) => {
    const logprobsResult = request.generationConfig?.responseLogprobs && {
      chosenCandidates: own.map(token),
      topCandidates: own.map(({ top_logprobs }) => ({ candidates: top_logprobs.map(token) })),
    };
    const parts = [...(own.length > 0 ? [{ text: textOf(own) }] : []), ...more];
    const content = { role: "model", ...(parts.length > 0 && { parts }) };
    return { candidates: [{ content, logprobsResult, finishReason }] };
  };
  const called = calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
  const reason = cut ? "CONTINUATION" : "STOP";
  return {
    whole: body(steps, called, reason),
    stream: [...steps.map((step) => body([step], [])), body([], called, reason)],
  };
}

/** Ollama lists the tokens of the reasoning too, with no mark where it ends. */
export function ollama({ steps, cut, calls }, request) {
  const tool_calls = calls.map(({ id, name, input }, index) => ({
    id,
    function: { index, name, arguments: input },
  }));
  const body = (thought, own, done) => {
    const [thinking, text] = [textOf(thought), textOf(own)];
    const called = done && calls.length > 0 && { tool_calls };
    return {
      ...(request.messages
        ? { message: { role: "assistant", content: text, thinking, ...called } }
        : { response: text, thinking }),
      ...(request.logprobs && { logprobs: [...thought, ...own] }),
      ...(done && { done_reason: cut ? "length" : "stop" }),
      done,
    };
  };
  return {
    whole: body(ASIDE, steps, true),
    stream: [
      body(ASIDE, [], false),
      ...steps.map((step) => body([], [step], false)),
      body([], [], true),
    ],
  };
}

export function anthropic({ text, calls }) {
  const content = [
    { type: "text", text: text || `I will call ${calls[0]?.name}.` },
    ...calls.map((call) => ({ type: "tool_use", ...call })),
  ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
  const message = { ...about, type: "message", role: "assistant", content, stop_reason, usage };
  const eventsOf = (block, index) => {
    const [empty, delta] = block.input
      ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
      : [{ text: "" }, { type: "text_delta", text: block.text }];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  };
  return {
    whole: message,
    stream: [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap(eventsOf),
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ],
  };
}
