// The findings in words: what was assumed, how the methods did, and what is promised.
import type { Summary } from "coverset";
import { amount, fileSize, level, percent, plural, span, whole } from "../../workbench/base/format";
import { ALL_TASKS } from "../../workbench/study/tasks";
import { flagOf, KINDS } from "../options/columns";
import { slugOf } from "../options/flags";
import { blocks, paragraph, paragraphs, table } from "../terminal/text";
import { describeUnusable } from "../terminal/unusable";
import type { ConeFindings, SetFindings } from "./findings";

const MOST_LISTED = 6;
const MOST_STEPS_LISTED = 12;
const FEW_CASES = 20;

function listed(names: string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${whole(names.length - MOST_LISTED)} more` : "";
  return names.slice(0, MOST_LISTED).join(", ") + more || "(none)";
}

function assumptions(findings: SetFindings | ConeFindings): string {
  const { kind, columns, sheet, variant, alpha } = findings;
  const { label, roles } = ALL_TASKS[KINDS[kind]];
  const classes = "classes" in findings && findings.classes;
  const rows = [
    sheet !== undefined && ["Sheet", sheet, "--sheet"],
    variant !== undefined && ["Provider and prompt", variant, "--variant"],
    ["The file holds", label, `--kind ${kind}`],
    ...Object.entries(roles).map(([key, role]) => [role.label, listed(columns[key]), flagOf(key)]),
    classes && ["Their classes", listed(classes.map((name) => name || "(none)")), "--classes"],
    "horizon" in findings && [
      "Steps ahead",
      whole(findings.horizon),
      kind === "backtests" ? "" : "--horizon",
    ],
    ["Miss rate", level(alpha), "--alpha"],
  ];
  return `Assumed, with the flag that corrects each guess:\n${table(rows.filter((row) => !!row))}`;
}

/** Coverage, its 95% confidence interval, and whether that lies wholly below the target. */
function coverageCells({ coverage, coverageInterval }: Partial<Summary>, alpha: number): string[] {
  if (coverage === undefined || !coverageInterval) return ["–", "–", ""];
  const isShort = coverageInterval[1] < 1 - alpha;
  return [percent(coverage), span(coverageInterval, percent), isShort ? "Clearly short" : ""];
}

function comparison(findings: SetFindings): string[] {
  const { methods, measure, alpha, uncalibrated } = findings;
  const [known, judged] = [findings.calibrationRows, findings.heldOutRows].map(whole);
  const split = findings.dated
    ? `Each method learns from the earliest ${known} rows and is judged on the latest ${judged}.`
    : `Each method learns from ${known} random rows and is judged on the other ${judged}.`;
  const rows = methods.map((method) => {
    const { name, about, error, answerRate, meanSize = Number.NaN } = method;
    const [coverage, interval, short] = coverageCells(method, alpha);
    const size = answerRate === undefined ? amount(meanSize) : percent(answerRate);
    const remark = error ?? (method.count === undefined ? "It gave no answers" : short || about);
    return [name === findings.method ? "*" : "", name, coverage, interval, size, remark];
  });
  const heading = ["", "Method", "Coverage", "95% interval", measure, ""];
  const others = methods.map(({ name }) => slugOf(name)).join(", ");
  return [
    `${paragraph(split)}\n${table([heading, ...rows], [2, 3, 4])}`,
    paragraphs([
      `${findings.method} is saved. Coverage varies by chance, so of those that are not clearly short, choose by “${measure}”. --method takes ${others}.`,
      uncalibrated &&
        `Before calibration, your band covers ${percent(uncalibrated.coverage)} of the same rows, at a mean width of ${amount(uncalibrated.meanSize)}.`,
      findings.dated &&
        (findings.drifts
          ? "Your file drifts: its errors change over time, and a fixed calibration cannot keep its promise."
          : "The latest rows show no drift."),
    ]),
    ...findings.breakdowns
      .filter(({ parts }) => parts.length > 0)
      .map(({ by, parts, hidden }) => {
        const lines = parts.map((part) => [
          part.label,
          whole(part.count),
          ...coverageCells(part, alpha),
        ]);
        const rest =
          hidden > 0
            ? `\n  These are the least covered, and ${whole(hidden)} more are not shown.`
            : "";
        return table([[by, "Rows", "Coverage", "95% interval", ""], ...lines], [1, 2, 3]) + rest;
      }),
  ];
}

function heldOutCones({ check, howChecked, seriesCount }: ConeFindings): string[] {
  if (!check) return [paragraph(howChecked)];
  const stride = Math.ceil(check.steps.length / MOST_STEPS_LISTED);
  const steps = check.steps
    .map(({ count, coverage, meanWidth }, k) => [
      `Step ${k + 1}`,
      whole(count),
      percent(coverage),
      amount(meanWidth),
    ])
    .filter((_, k) => k % stride === 0);
  const rows = [
    ["", "Judged", "Coverage", "Mean width"],
    ...steps,
    ["All steps", whole(check.outcomes), percent(check.coverage), amount(check.meanWidth)],
    ["Whole paths", whole(check.paths), percent(check.pathCoverage), ""],
  ];
  return [
    `${paragraph(`The file has ${whole(seriesCount)} series. ${howChecked.replace("you download", "is saved")}`)}\n${table(rows, [1, 2, 3])}`,
    paragraphs([
      check.cases < FEW_CASES &&
        `These outcomes make only about ${plural(Math.round(check.cases), "separate path")}, so chance moves the figures a lot.`,
      check.unbounded > 0 &&
        `With only the earlier rows, ${percent(check.unbounded, 0)} of these bounds were infinite, and so could not miss.`,
    ]),
  ];
}

export function describe(
  findings: SetFindings | ConeFindings,
  files: { path: string; bytes: number }[],
): string {
  const { file, rows, notes, unusable, warnings, promise } = findings;
  return blocks(
    paragraphs([`Read ${plural(rows, "row")} from ${file}.`, ...notes]),
    assumptions(findings),
    describeUnusable(unusable, "could not be used", "--unused FILE saves them all."),
    ...("methods" in findings ? comparison(findings) : heldOutCones(findings)),
    paragraphs(warnings.map((warning) => `Warning: ${warning}`)),
    paragraph(promise),
    paragraphs(
      files.map(({ path, bytes }) => path !== "-" && `Wrote ${path} (${fileSize(bytes)}).`),
    ),
  );
}
