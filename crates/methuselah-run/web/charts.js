// The search's history, drawn with uPlot.

import { byId, element, setText, themeColour } from "./dom.js";
import { duration, formatted } from "./numbers.js";
/** @import { HistoryRow, Run } from "./data.js" */

/** A chart with a `twin` is left out if that is the run's objective, since it would only repeat the score. */
const CHARTS = [
  { id: "chart-score", columns: ["best_score", "mean_score", "worst_score", "best_so_far"] },
  { id: "chart-total", columns: ["best_total_cells", "mean_total_cells", "worst_total_cells"], twin: "total-cells" },
  { id: "chart-lifespan", columns: ["best_lifespan", "mean_lifespan", "worst_lifespan"], twin: "lifespan" },
  { id: "chart-diversity", columns: ["diversity"] },
];
const CHART_HEIGHT = 220;
/** A shorter drag is a click that slipped. */
const LEAST_DRAG = 16;
/** The ticks of the axis of time, by their seconds. Where it spans much, only every second one is shown. */
const TIMES = new Map([
  [0.01, "0.01 s"], [0.03, "0.03 s"], [0.1, "0.1 s"], [0.3, "0.3 s"], [1, "1 s"], [3, "3 s"], [10, "10 s"], [30, "30 s"], [60, "1 min"],
  [180, "3 min"], [600, "10 min"], [1800, "30 min"], [3600, "1 h"], [10800, "3 h"], [36000, "10 h"], [86400, "1 d"], [259200, "3 d"],
]);

/** @typedef {{column: string, scale: uPlot.Scale, axis: uPlot.Axis, text: (value: number | null) => string, widened: (range: [number, number]) => [number, number]}} Across */

/** @type {Across} */
const BY_GENERATION = {
  column: "generation",
  scale: {},
  axis: { values: (_, ticks) => ticks.map(formatted), incrs: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power)) },
  text: formatted,
  widened: ([first, last]) => [Math.floor(first), Math.max(Math.ceil(last), Math.floor(first) + 1)],
};

/** @type {Across} */
const BY_LOG_TIME = {
  column: "time",
  scale: { distr: 3 },
  axis: {
    splits: (_, __, first, last) => [...TIMES.keys()].filter((seconds, place) => seconds >= first && seconds <= last && (place % 2 === 0 || last < 200 * first)),
    filter: (_, ticks) => ticks,
    values: (_, ticks) => ticks.map((seconds) => TIMES.get(seconds) ?? ""),
  },
  text: (seconds) => (seconds === null ? "–" : duration(seconds)),
  widened: ([first, last]) => [Math.min(first, last / 1.5), last],
};

class HistoryChart {
  /** @param {HTMLElement} holder @param {Across} across @param {string[]} columns */
  constructor(holder, across, columns) {
    this.across = across;
    this.columns = columns;
    /** @type {HistoryRow[]} */
    this.rows = [];
    /** The first and last of the axis, if the reader has zoomed in. @type {[number, number] | null} */
    this.range = null;
    this.reset = element("button", "reset", "Reset zoom");
    this.reset.hidden = true;
    this.reset.addEventListener("click", () => this.zoom(null));
    /** @type {uPlot.Axis} */
    const axis = { stroke: () => themeColour("--muted"), grid: { stroke: () => themeColour("--line"), width: 1 }, ticks: { show: false } };
    /** Without the pointer, the legend gives the last row. @type {(column: string, text?: Across["text"]) => uPlot.Series.Value} */
    const value = (column, text = formatted) => (_, __, ___, place) => text(this.rows.at(place ?? -1)?.[column] ?? null);
    const isBackdrop = (/** @type {string} */ column) => column === "best_so_far" && columns.length > 1;
    const colours = columns.map((column, place) => (isBackdrop(column) ? "--backdrop" : `--series-${place}`));
    const series = columns.map((column, place) => ({
      label: column === "best_so_far" ? "best so far" : column.split("_")[0],
      stroke: () => themeColour(colours[place]),
      paths: column === "best_so_far" ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
      width: isBackdrop(column) ? 5 : columns.length > 1 ? 1.25 : 2,
      value: value(column),
    }));
    this.plot = new uPlot({
      width: holder.clientWidth,
      height: CHART_HEIGHT,
      cursor: { drag: { dist: LEAST_DRAG, setScale: false }, bind: { dblclick: () => () => (this.zoom(null), null) } },
      hooks: { setSelect: [() => this.zoomToSelection()] },
      // As properties of the style sheet, these follow its theme.
      legend: { markers: { stroke: (_, place) => `var(${colours[place - 1]})` } },
      scales: {
        x: { ...across.scale, time: false, range: (_, first, last) => this.range ?? across.widened([first ?? 1, last ?? 1]) },
        y: { range: (_, low, high) => (columns[0] === "diversity" ? [0, 1] : [Math.min(0, 1.05 * low), high > 0 ? 1.05 * high : low < 0 ? 0 : 1]) },
      },
      axes: [
        { ...axis, ...across.axis, size: 30, space: 70 },
        { ...axis, size: 52, values: (_, ticks) => ticks.map((tick) => tick.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 })) },
      ],
      series: [{ label: across.column, value: value(across.column, across.text) }, ...series],
    }, [[]], holder);
    holder.append(this.reset);
    this.selectByTouch();
    new ResizeObserver(() => this.plot.setSize({ width: holder.clientWidth, height: CHART_HEIGHT })).observe(holder);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.plot.redraw());
  }

  /** uPlot listens only to a mouse. */
  selectByTouch() {
    const { over } = this.plot;
    /** @type {number | null} */
    let start = null;
    const place = (/** @type {PointerEvent} */ event) => Math.max(0, Math.min(over.clientWidth, event.clientX - over.getBoundingClientRect().left));
    const select = (/** @type {number} */ from, /** @type {number} */ to, /** @type {boolean} */ isDone) =>
      this.plot.setSelect({ left: Math.min(from, to), top: 0, width: Math.abs(to - from), height: over.clientHeight }, isDone);
    over.addEventListener("pointerdown", (event) => (start = event.pointerType === "touch" ? place(event) : null));
    over.addEventListener("pointermove", (event) => start !== null && select(start, place(event), false));
    for (const kind of /** @type {const} */ (["pointerup", "pointercancel"])) {
      over.addEventListener(kind, (event) => {
        if (start !== null) select(start, kind === "pointerup" ? place(event) : start, true);
        start = null;
      });
    }
  }

  zoomToSelection() {
    const { left, width } = this.plot.select;
    if (width >= LEAST_DRAG) this.zoom(this.across.widened([this.plot.posToVal(left, "x"), this.plot.posToVal(left + width, "x")]));
    this.plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  }

  /** @param {[number, number] | null} range */
  zoom(range) {
    [this.range, this.reset.hidden] = [range, !range];
    this.plot.setData(this.plot.data);
  }

  /** A generation that was cut short says little of its population, so only its best so far is drawn. @param {HistoryRow[]} rows */
  show(rows) {
    this.rows = rows;
    const values = (/** @type {string} */ column) => rows.map((row) => (row.complete || column === "best_so_far" ? row[column] : null));
    this.plot.setData([rows.map((row) => row[this.across.column] ?? 0), ...this.columns.map(values)]);
    if (!this.plot.over.matches(":hover")) this.plot.setCursor({ left: -10, top: -10 });
  }
}

/** By the ids of their holders. @type {Map<string, HistoryChart>} */
export const charts = new Map();

/** @param {string} id @param {Across} across @param {string[]} columns @param {HistoryRow[]} rows */
function showChart(id, across, columns, rows) {
  const chart = charts.get(id) ?? new HistoryChart(byId(id), across, columns);
  charts.set(id, chart);
  chart.show(rows);
}

/** @param {Run} run */
function showGains({ gains, seconds, top }) {
  const last = gains.at(-1);
  byId("progress").hidden = !last || top.length === 0;
  if (!last || top.length === 0) return;
  // A logarithm has no 0.
  const rows = [...gains, [Math.max(seconds, last[0]), last[1]]].map(([time, score]) => ({ time: Math.max(time, 0.001), best_so_far: score }));
  showChart("chart-time", BY_LOG_TIME, ["best_so_far"], rows);
}

/** @param {Run} run */
export function showHistory(run) {
  const { history, objective, top, options } = run;
  showGains(run);
  byId("history").hidden = history.length === 0 || top.length === 0;
  if (byId("history").hidden) return;
  const isEvolve = options.some(([flag, value]) => flag === "strategy" && value === "evolve");
  const waves = " The lines come in waves, since the search starts again from small soups and then builds on them. A 0 means that every candidate was dropped early.";
  setText("score-meaning", `${objective}.${isEvolve ? waves : ""}`);
  for (const { id, columns, twin } of CHARTS) {
    /** @type {HTMLElement} */ (byId(id).parentElement).hidden = twin === objective;
    showChart(id, BY_GENERATION, columns, history);
  }
}
