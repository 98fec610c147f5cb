// Draws each method's speed-up on a logarithmic scale, as an SVG that suits a light or a dark page.
import { figure } from "./summary.js";

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [680, 180, 64, 26, 16];
const STYLE = `text { font: 12px system-ui, sans-serif; fill: #7a808c }
line { stroke: #7a808c55 } .aim { stroke: #d9661a; stroke-dasharray: 3 3 }
.jobs { stroke: #3b82e866; stroke-width: 6; stroke-linecap: round } circle { fill: #3b82e8 }`;

/** A dot is a method's mean, and the bar behind it spans its jobs. */
export function chart(methods) {
  const all = methods.flatMap(({ speedUps }) => speedUps);
  const [least, most] = [Math.min(1, ...all) / 1.3, Math.max(10, ...all)];
  const x = (value) =>
    (LEFT + ((WIDTH - LEFT - RIGHT) * Math.log(value / least)) / Math.log(most / least)).toFixed(1);
  const height = TOP + ROW * methods.length;
  const ticks = [1, 2, 10, 100, 1000]
    .filter((tick) => tick <= most)
    .map(
      (tick) =>
        `<line${tick === 2 ? ' class="aim"' : ""} x1="${x(tick)}" x2="${x(tick)}" y1="${TOP - 8}" y2="${height}"/>` +
        `<text x="${x(tick)}" y="12" text-anchor="middle">${figure(tick)}×</text>`,
    );
  const rows = methods.map(({ name, speedUps, mean }, index) => {
    const y = TOP + ROW * index + 4;
    const [from, to] = [Math.min(...speedUps), Math.max(...speedUps)].map(x);
    return (
      `<text x="${LEFT - 8}" y="${y + 4}" text-anchor="end">${name}</text>` +
      `<line class="jobs" x1="${from}" x2="${to}" y1="${y}" y2="${y}"/><circle cx="${x(mean)}" cy="${y}" r="4"/>` +
      `<text x="${WIDTH - 2}" y="${y + 4}" text-anchor="end">${figure(mean)}×</text>`
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">`,
    "<title>How many times as fast each method is as its fastest peer</title>",
    `<style>${STYLE}</style>`,
    ...ticks,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
