// What else changes when the visitor corrects one guess.
import { wordsOf } from "../table/table";
import { isIdentifier } from "./clues";
import { fitFor, guessColumns, suits } from "./guess-columns";
import type { Profile } from "./profiles";
import {
  ALL_TASKS,
  groupColumns,
  isByClass,
  isForecast,
  type Mapping,
  type Role,
  type TaskName,
} from "./tasks";

/** The kind of model follows the target, and the old target becomes a feature again. */
function retarget(mapping: Mapping, target: Profile, profiles: Profile[]): Mapping {
  const { y, features } = mapping.columns;
  const others = Object.entries(mapping.columns).map(([key, names]) => [
    key,
    names.filter((name) => name !== target.name),
  ]);
  const isFeature = (column: Profile): boolean =>
    column !== target &&
    (features.includes(column.name) || (y.includes(column.name) && !isIdentifier(column)));
  return {
    task: fitFor(target),
    columns: {
      ...Object.fromEntries(others),
      y: [target.name],
      features: profiles.filter(isFeature).map(({ name }) => name),
    },
  };
}

export function chooseColumns(
  mapping: Mapping,
  key: string,
  names: string[],
  profiles: Profile[],
): Mapping {
  if (key !== "y") {
    const keepsMatch = ALL_TASKS[mapping.task].roles[key].optional;
    return {
      ...mapping,
      columns: { ...mapping.columns, [key]: names },
      classes: keepsMatch ? mapping.classes : undefined,
    };
  }
  const { task } = mapping;
  const columns: Mapping["columns"] = {
    ...mapping.columns,
    ...(isByClass(mapping) && { group: groupColumns(mapping) }),
  };
  const target = profiles.find(({ name }) => name === names[0]);
  if (target && columns.features) return retarget({ task, columns }, target, profiles);
  return { task, columns: { ...columns, y: names } };
}

/** The outcome stays, unless the new kind of file cannot use it or has named it for another part. */
export function chooseTask(mapping: Mapping, task: TaskName, profiles: Profile[]): Mapping {
  const { y, features, time, cluster } = mapping.columns;
  const { roles } = ALL_TASKS[task];
  if (isForecast(task) || isForecast(mapping.task)) return guessColumns(task, profiles);
  const group = groupColumns(mapping).slice(0, roles.group?.more ? undefined : 1);
  if (features && roles.features) return { task, columns: { ...mapping.columns, group } };
  const outcome = profiles.find(({ name }) => name === y[0]);
  const fresh = guessColumns(task, profiles).columns;
  const isNamedFor = ([key, { hint }]: [string, Role]): boolean =>
    key !== "y" && fresh[key].includes(y[0]) && hint.test(wordsOf(y[0]));
  const stays = outcome && suits(roles.y, outcome) && !Object.entries(roles).some(isNamedFor);
  const { columns } = guessColumns(task, profiles, stays ? (roles.y.many ? y : [y[0]]) : undefined);
  return { task, columns: { ...columns, time, cluster, group } };
}
