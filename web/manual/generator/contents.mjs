/** The sidebar, by the names of the pages in docs/. Their titles are their first headings. */
export const CONTENTS = {
  Start: ["introduction", "install", "choosing"],
  Tutorials: ["tutorial-onnx", "tutorial-llm", "tutorial-forecast"],
  "Without code": ["playground", "command", "files"],
  Numbers: ["regression", "distributions", "several-targets"],
  "Labels and decisions": [
    "classification",
    "probabilities",
    "thresholds",
    "risk-control",
    "anomalies",
  ],
  "Language models": [
    "answer-gate",
    "model-output",
    "gate-in-production",
    "cascades",
    "agents-and-retrieval",
    "tokens-and-claims",
  ],
  Time: ["forecasts", "streams", "drift-alarm"],
  Tables: ["tables", "cross-conformal", "real-rows"],
  "Groups and shift": ["overlapping-groups", "shift-and-treatment"],
  "Checking and drawing": ["promises", "diagnostics", "charts"],
  Reference: ["api", "reference", "from-python", "cpp"],
  Background: ["benchmarks", "benchmark-tables", "audit", "answer-gate-test", "architecture"],
};

export const FRONT_PAGE = "introduction";

/** The generated page that lists the API. A page for each area has this name and a suffix. */
export const REFERENCE = "reference";

/** All pages lie in one folder, so their links work wherever it is served. @param {string} name */
export const fileOf = (name) => (name === FRONT_PAGE ? "index.html" : `${name}.html`);
