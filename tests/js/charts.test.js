import { parseHTML } from "linkedom";
import { beforeAll, expect, test } from "vitest";
import { drawRecipes } from "../support/recipes.js";

let charts;
beforeAll(() => {
  charts = drawRecipes();
});

function marks(figure, kind) {
  const { document } = parseHTML(charts[`figures/${figure}.svg`]);
  return [...document.querySelectorAll(`[aria-label="${kind}"] > *`)];
}
const number = (mark, name) => Number(mark.getAttribute(name));
const heightOf = (rule) => number(rule, "y1") - number(rule, "y2");

test("each recipe draws a chart with no undefined position", () => {
  expect(Object.keys(charts)).toHaveLength(5);
  for (const svg of Object.values(charts)) expect(svg).not.toMatch(/NaN|Infinity|null|warning/);
});

test("a dot is orange just where it lies off its error bar", () => {
  const [bars, dots] = [marks("error-bars", "rule"), marks("error-bars", "dot")];
  expect(bars).toHaveLength(30);
  const isOff = (dot, i) =>
    number(dot, "cy") > number(bars[i], "y1") || number(dot, "cy") < number(bars[i], "y2");
  expect(dots.map(isOff)).toEqual(dots.map((dot) => dot.getAttribute("fill") === "orangered"));
  expect(dots.some(isOff)).toBe(true);
});

test("unbounded sets fill the chart", () => {
  // The chart is 160 high, less Plot's margins of 20 and 30.
  expect(marks("unbounded", "rule").map(heightOf)).toEqual(Array(30).fill(110));
});

test("the fan has three nested bands of 14 steps", () => {
  const heights = marks("fan", "area").map((band) => {
    const ys = [...band.getAttribute("d").matchAll(/,([\d.]+)/g)].map(([, y]) => Number(y));
    expect(ys).toHaveLength(28);
    return Math.max(...ys) - Math.min(...ys);
  });
  expect(heights).toHaveLength(3);
  expect(heights).toEqual(heights.toSorted((a, b) => b - a));
});

test("each ticket has one likeliest label, and some have more", () => {
  const fills = marks("labels", "cell").map((cell) => cell.getAttribute("fill"));
  expect(fills.filter((fill) => fill === "royalblue")).toHaveLength(30);
  expect(fills.length).toBeGreaterThan(30);
});

test("each estimate has an ellipse", () => {
  const points = marks("ellipses", "line").map((line) => line.getAttribute("d").split("L").length);
  expect(points).toEqual([96, 96, 96]);
});
