import { plural, whole } from "../../workbench/base/format";
import type { Unusable } from "../../workbench/study/rows";
import { table } from "./text";

const MOST_LISTED = 5;

export function describeUnusable({ count, first }: Unusable, what: string, hint = ""): string {
  if (count === 0) return "";
  const listed = first.slice(0, MOST_LISTED).map(({ row, reason }) => [`Row ${row}`, reason]);
  const more = count > listed.length ? `\n  and ${whole(count - listed.length)} more. ${hint}` : "";
  return `${plural(count, "row")} ${what}:\n${table(listed)}${more.trimEnd()}`;
}
