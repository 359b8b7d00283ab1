// The search's history, drawn with uPlot.

/** @typedef {Record<string, number | null>} HistoryRow The columns of history.csv. */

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

class HistoryChart {
  /** @param {HTMLElement} holder @param {string[]} columns */
  constructor(holder, columns) {
    this.columns = columns;
    /** The first and last generation, if the reader has zoomed in. @type {[number, number] | null} */
    this.range = null;
    this.reset = element("button", "reset", "Reset zoom");
    this.reset.hidden = true;
    this.reset.addEventListener("click", () => this.zoom(null));
    /** @type {uPlot.Axis} */
    const axis = { stroke: () => themeColour("--muted"), grid: { stroke: () => themeColour("--line"), width: 1 }, ticks: { show: false } };
    /** Without the pointer, the legend gives the latest values. @type {uPlot.Series.Value} */
    const value = (plot, pointed, series, place) => formatted((place === null ? Array.from(plot.data[series] ?? []).filter((known) => known !== null).pop() : pointed) ?? null);
    const series = columns.map((column, place) => ({
      label: column === "best_so_far" ? "best so far" : column.split("_")[0],
      stroke: () => themeColour(column === "best_so_far" ? "--text" : `--series-${place}`),
      paths: column === "best_so_far" ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
      width: column === "best_so_far" ? 2 : 1.25,
      value,
    }));
    this.plot = new uPlot({
      width: holder.clientWidth,
      height: CHART_HEIGHT,
      cursor: { drag: { dist: LEAST_DRAG, setScale: false }, bind: { dblclick: () => () => (this.zoom(null), null) } },
      hooks: { setSelect: [() => this.zoomToSelection()] },
      scales: {
        x: { time: false, range: (_, first, last) => this.range ?? [first, Math.max(last, first + 1)] },
        y: { range: (_, low, high) => (columns.length === 1 ? [0, 1] : [Math.min(0, 1.05 * low), high > 0 ? 1.05 * high : low < 0 ? 0 : 1]) },
      },
      axes: [
        { ...axis, size: 30, space: 70, values: (_, ticks) => ticks.map(formatted), incrs: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power)) },
        { ...axis, size: 52, values: (_, ticks) => ticks.map((tick) => tick.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 })) },
      ],
      series: [{ label: "generation", value }, ...series],
    }, [[]], holder);
    holder.append(this.reset);
    new ResizeObserver(() => this.plot.setSize({ width: holder.clientWidth, height: CHART_HEIGHT })).observe(holder);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.plot.redraw());
  }

  zoomToSelection() {
    const { left, width } = this.plot.select;
    if (width >= LEAST_DRAG) this.zoom([Math.floor(this.plot.posToVal(left, "x")), Math.ceil(this.plot.posToVal(left + width, "x"))]);
    this.plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  }

  /** @param {[number, number] | null} range */
  zoom(range) {
    [this.range, this.reset.hidden] = [range, !range];
    this.plot.setData(this.plot.data);
  }

  /** A generation that was cut short says nothing of its population, so it has only the best so far. @param {HistoryRow[]} history */
  show(history) {
    const values = (/** @type {string} */ column) => history.map((row) => (row.complete || column === "best_so_far" ? row[column] : null));
    this.plot.setData([history.map((row) => row.generation ?? 0), ...this.columns.map(values)]);
    if (!this.plot.over.matches(":hover")) this.plot.setCursor({ left: -10, top: -10 });
  }
}

/** @type {Map<string, HistoryChart>} */
const charts = new Map();

/** @param {Run} run */
function showHistory({ history, objective, top, options }) {
  byId("history").hidden = history.length === 0;
  const hasSweeps = options.some(([flag, value]) => flag === "strategy" && value === "evolve");
  setText("score-meaning", `${objective}.${hasSweeps ? " Each rise is a sweep from new roots to late parents. A 0 means that every candidate was dropped early." : ""}`);
  for (const { id, columns, twin } of history.length ? CHARTS : []) {
    const figure = /** @type {HTMLElement} */ (byId(id).parentElement);
    figure.hidden = twin === objective || (id === "chart-score" && top.length === 0);
    const chart = charts.get(id) ?? new HistoryChart(byId(id), columns);
    charts.set(id, chart);
    chart.show(history);
  }
}
