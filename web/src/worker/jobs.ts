/** What the worker can do. Each job loads on first use. */
export const jobs = {
  drawCoverages: async () => (await import("../demos/split/draws")).drawCoverages,
  scoreParts: async () => (await import("../demos/anomalies/detect")).scoreParts,
  judgeForecasts: async () => (await import("../demos/forecasts/judge")).judgeForecasts,
  askModel: async () => (await import("../demos/answers/live-model")).askModel,
  describeFile: async () => (await import("../../../workbench/study/files")).describeFile,
  compareMethods: async () => (await import("../../../workbench/study/compare")).compareMethods,
  coverageByColumn: async () =>
    (await import("../../../workbench/study/breakdown")).coverageByColumn,
  coverageInGroups: async () =>
    (await import("../../../workbench/study/breakdown")).coverageInGroups,
  previewSets: async () => (await import("../../../workbench/study/predict")).previewSets,
  checkForecast: async () =>
    (await import("../../../workbench/study/forecast/report")).checkForecast,
  previewCone: async () => (await import("../../../workbench/study/forecast/report")).previewCone,
  calibrationBytes: async () => (await import("../../../workbench/study/export")).calibrationBytes,
  exportFile: async () => (await import("../../../workbench/study/export")).exportFile,
};

export type JobName = keyof typeof jobs;
type Work<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>;
export type Input<Name extends JobName> = Parameters<Work<Name>>[0];
export type Output<Name extends JobName> = Awaited<ReturnType<Work<Name>>>;
