// Looks for given numbers in a save, as someone who does not know its layout would.

const WIDTHS = { getFloat64: 8, getFloat32: 4 };

/** Calls `visit` with each number in the JSON, and with each float at each byte of its arrays. */
function visitNumbers(value, visit) {
  if (typeof value === "number") return visit(value, "getFloat64");
  if (typeof value === "string" && /^[[{]/.test(value))
    return visitNumbers(JSON.parse(value), visit);
  if (typeof value !== "object" || value === null) return;
  if (!value.$type || value.$type === "number") {
    for (const [key, part] of Object.entries(value))
      if (key !== "checksum") visitNumbers(part, visit);
    return;
  }
  const bytes = Buffer.from(value.data, "base64");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (const [read, width] of Object.entries(WIDTHS)) {
    for (let at = 0; at + width <= bytes.length; at++) visit(view[read](at, true), read);
  }
}

/** The values, or their negatives, that the save holds in double and in single precision. */
export function foundInSave(model, values) {
  const text = JSON.stringify(model);
  const sizes = Array.from(values, Math.abs);
  const wanted = { getFloat64: new Set(sizes), getFloat32: new Set(sizes.map(Math.fround)) };
  const found = { getFloat64: new Set(), getFloat32: new Set() };
  visitNumbers(text, (number, read) => {
    if (wanted[read].has(Math.abs(number))) found[read].add(Math.abs(number));
  });
  return { doubles: [...found.getFloat64], singles: [...found.getFloat32] };
}
