// Every three probabilities are a point of a triangle. Each small cell is shaded by its set.
import type { ConformalClassifier } from "coverset";
import { group, least, mean } from "d3-array";
import type { JSX } from "preact";
import { Chart } from "../../charts/chart";
import { outcomes } from "../../charts/dots";
import type { Frame } from "../../charts/frame";
import { Label } from "../../charts/marks";
import { CLASSES, type Photos } from "../../demos/classes/data";

const CELLS_A_SIDE = 84;
const POINTS_SHOWN = 500;
const RISE = Math.sqrt(3) / 2;
const MARGIN = 0.07;

type Point = readonly [x: number, y: number];

const place = ([, dog, fox]: readonly number[]): Point => [dog + fox / 2, fox * RISE];

function makeCells(): { probabilities: number[]; centre: Point; outline: string }[] {
  const at = (dog: number, fox: number): number[] =>
    [CELLS_A_SIDE - dog - fox, dog, fox].map((k) => k / CELLS_A_SIDE);
  const triangles: number[][][] = [];
  for (let fox = 0; fox < CELLS_A_SIDE; fox++) {
    for (let dog = 0; dog + fox < CELLS_A_SIDE; dog++) {
      triangles.push([at(dog, fox), at(dog + 1, fox), at(dog, fox + 1)]);
      if (dog > 0) triangles.push([at(dog, fox), at(dog, fox + 1), at(dog - 1, fox + 1)]);
    }
  }
  return triangles.map(([a, b, c]) => {
    // A nudge, so that no cell sits on a tie between two classes.
    const probabilities = a.map((value, k) => (value + b[k] + c[k]) / 3 + 1e-7 * (k - 1));
    const corners = [a, b, c].map((corner) => place(corner).map((value) => value.toFixed(4)));
    return { probabilities, centre: place(probabilities), outline: `M${corners.join("L")}z` };
  });
}

const cells = makeCells();
const cellProbabilities = cells.map((cell) => cell.probabilities);

interface Region {
  labels: string[];
  outline: string;
  /** Where its name fits, if anywhere. */
  anchor: Point | undefined;
}

function regionsOf(model: ConformalClassifier, alpha: number): Region[] {
  const sets = model.predict({ probabilities: cellProbabilities }, { alpha });
  const holds = CLASSES.map((label) => sets.contains(cells.map(() => label)));
  const bySet = group(cells, (_, row) => holds[0][row] + 2 * holds[1][row] + 4 * holds[2][row]);
  return [...bySet].map(([bits, members]) => {
    const [x, y] = [0, 1].map((axis) => mean(members, (cell) => cell.centre[axis]) ?? 0);
    const distance = ({ centre }: (typeof cells)[0]): number =>
      Math.hypot(centre[0] - x, centre[1] - y);
    const fits =
      members.length > 0.025 * cells.length &&
      distance(least(members, distance) ?? members[0]) < 0.04;
    return {
      labels: CLASSES.filter((_, k) => bits & (1 << k)),
      outline: members.map((cell) => cell.outline).join(""),
      anchor: fits ? [x, y] : undefined,
    };
  });
}

export function Simplex(props: {
  model: ConformalClassifier;
  alpha: number;
  photos: Photos;
  covered: Uint8Array;
}): JSX.Element {
  const regions = regionsOf(props.model, props.alpha);
  const points = props.photos.probabilities.slice(0, POINTS_SHOWN).map(place);
  const names = ({ x, y }: Frame): JSX.Element => (
    <>
      <Label x={x(0)} y={y(0) + 15} anchor="start" class="plain">
        Surely a cat
      </Label>
      <Label x={x(1)} y={y(0) + 15} anchor="end" class="plain">
        Surely a dog
      </Label>
      <Label x={x(0.5)} y={y(RISE) - 13} class="plain">
        Surely a fox
      </Label>
      {regions.map(
        ({ labels, anchor }) =>
          anchor && (
            <Label key={labels.join()} x={x(anchor[0])} y={y(anchor[1])}>
              {labels.length > 0 ? `{${labels.join(", ")}}` : "empty"}
            </Label>
          ),
      )}
    </>
  );
  return (
    <div class="simplex">
      <Chart
        bare
        label={`A triangle of probabilities, divided into these sets: ${regions.map(({ labels }) => labels.join(" and ") || "empty").join("; ")}.`}
        height={(width) => (width * (RISE + 2 * MARGIN)) / 1.02}
        x={{ domain: [-0.01, 1.01] }}
        y={{ domain: [-MARGIN, RISE + MARGIN] }}
        dots={outcomes(
          points.map(([x]) => x),
          points.map(([, y]) => y),
          props.covered,
        )}
        above={names}
      >
        {({ x, y }) => (
          <g class="cells" transform={`matrix(${x(1) - x(0)} 0 0 ${y(1) - y(0)} ${x(0)} ${y(0)})`}>
            {regions.map(({ labels, outline }) => (
              <path key={labels.join()} class={`size-${labels.length}`} d={outline} />
            ))}
            <path class="edge" d={`M0,0H1L0.5,${RISE}z`} vector-effect="non-scaling-stroke" />
          </g>
        )}
      </Chart>
    </div>
  );
}
