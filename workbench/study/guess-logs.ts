// The columns of the files that promptfoo and OpenAI's Batch API write.
import { named } from "./clues";
import { byName, guessColumns } from "./guess-columns";
import type { Profile } from "./profiles";
import { type Mapping, TASKS } from "./tasks";

/** promptfoo's results, whose columns say what they are. */
function guessGraded(profiles: Profile[]): Mapping | undefined {
  const playing = (key: string): Profile[] => profiles.filter(({ role }) => role === key);
  const [grade] = playing("y");
  const { roles } = TASKS.graded;
  // Without assertions, a test's variables may still hold its right answer.
  const truth = profiles.find(
    (column) => !column.role && named(TASKS.candidates.roles.y.hint)(column),
  );
  if (!grade) return undefined;
  const columns = Object.fromEntries(
    Object.keys(roles).map((key) => [key, playing(key).map(({ name }) => name)]),
  );
  if (grade.present > 0 || !truth) return { task: "graded", columns };
  const { confidence: confidences, ...others } = columns;
  return { task: "candidates", columns: { ...others, y: [truth.name], confidences } };
}

/** A batch holds responses or samples. Its outcome is named as one, or is all that was joined to it. */
function guessBatch(profiles: Profile[]): Mapping | undefined {
  if (!profiles.some(({ role }) => role === "request")) return undefined;
  const hasResponses = profiles.some(({ responses }) => responses);
  const own = profiles.filter(({ name }) => !/^(response|error)(\.|$)/.test(name));
  const labels = own.filter(({ role }) => role === "label");
  const grade = byName("gradedResponses", own).columns.y;
  if (hasResponses && grade.length > 0) return guessColumns("gradedResponses", profiles, grade);
  const truth = byName("responses", own).columns.y;
  const y = truth.length === 0 && labels.length === 1 ? [labels[0].name] : truth;
  const { task, columns } = guessColumns(hasResponses ? "responses" : "sampled", profiles, y);
  // One completion always agrees with itself.
  const samples = columns.samples?.filter((name) => TASKS.sampled.roles.samples.hint.test(name));
  // When a request happened to run says nothing of when its question came.
  const time = columns.time.filter((name) => own.some((column) => column.name === name));
  const cluster = columns.cluster.filter((name) => labels.some((column) => column.name === name));
  return {
    task,
    columns: {
      ...columns,
      y,
      time,
      cluster,
      ...(samples && { samples: samples.length > 1 ? samples : [] }),
    },
  };
}

export const guessLog = (profiles: Profile[]): Mapping | undefined =>
  guessGraded(profiles) ?? guessBatch(profiles);
