// Which charts of the search's history a run has.

import { BY_GENERATION, BY_LOG_TIME } from "./axes.js";
import { Chart } from "./chart.js";
import { byId, element, setText } from "./dom.js";
/** @import { Across } from "./axes.js" */
/** @import { HistoryRow, Run } from "./data.js" */

/** A chart is left out if its `twin` is the run's objective, since it would only repeat the chart of the score. */
const HISTORY_CHARTS = [
  { id: "chart-score", columns: ["best_score", "mean_score", "worst_score", "best_so_far"] },
  { id: "chart-diversity", columns: ["diversity"] },
  { id: "chart-total", columns: ["best_total_cells", "mean_total_cells", "worst_total_cells"], twin: "total-cells" },
  { id: "chart-lifespan", columns: ["best_lifespan", "mean_lifespan", "worst_lifespan"], twin: "lifespan" },
];

/** A logarithmic axis has no 0, so the earliest time on it is this many seconds. */
const EARLIEST_SECONDS = 0.001;

/**
 * The charts that have been drawn, by the ids of their holders.
 * @type {Map<string, Chart>}
 */
export const charts = new Map();

/**
 * Draws a chart, or brings it up to date. One that fails says so in its place, and the rest of the page goes on.
 * @param {string} id
 * @param {Across} across
 * @param {string[]} columns
 * @param {HistoryRow[]} rows
 */
function showChart(id, across, columns, rows) {
  const holder = byId(id);
  if (holder.querySelector(".failure")) return;
  try {
    const chart = charts.get(id) ?? new Chart(holder, across, columns);
    charts.set(id, chart);
    chart.show(rows);
  } catch (error) {
    charts.delete(id);
    const message = `This chart could not be drawn (${error}). The run's folder has its history as SVG and CSV files.`;
    holder.replaceChildren(element("p", "failure", message));
  }
}

/**
 * The best score against the time run. A classic run is measured in generations, and has no such chart.
 * @param {Run} run
 */
function showGains({ gains, seconds, top, strategy }) {
  const lastGain = gains.at(-1);
  const isShown = lastGain !== undefined && top.length > 0 && strategy !== "classic";
  byId("progress").hidden = !isShown;
  if (!isShown) return;
  const [lastSeconds, bestScore] = lastGain;
  const now = [Math.max(seconds, lastSeconds), bestScore];
  const rows = [...gains, now].map(([time, score]) => ({ time: Math.max(time, EARLIEST_SECONDS), best_so_far: score }));
  showChart("chart-time", BY_LOG_TIME, ["best_so_far"], rows);
}

/** @param {Run} run */
function scoreMeaning({ objective, strategy }) {
  const meaning = `The lines show the best, mean and worst ${objective} of the candidates.`;
  if (strategy !== "evolve") return meaning;
  return (
    `${meaning} They come in waves, because the search keeps starting again from small random patterns and then ` +
    "builds on them. A 0 means that the search gave up early on every candidate."
  );
}

/** @param {Run} run */
export function showHistory(run) {
  const { history, objective, top, strategy } = run;
  showGains(run);
  const hasCharts = history.length > 0 && top.length > 0;
  byId("history-charts").hidden = !hasCharts;
  // A classic run's settings are in this section, and are worth showing without charts.
  byId("history").hidden = !hasCharts && strategy !== "classic";
  if (!hasCharts) return;

  setText("score-name", strategy === "classic" ? "Fitness" : "Score");
  setText("score-meaning", scoreMeaning(run));
  for (const { id, columns, twin } of HISTORY_CHARTS) {
    const hasData = history.some((row) => columns.some((column) => row[column] !== null));
    const figure = /** @type {HTMLElement} */ (byId(id).parentElement);
    figure.hidden = twin === objective || !hasData;
    if (!figure.hidden) showChart(id, BY_GENERATION, columns, history);
  }
}
