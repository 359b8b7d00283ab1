// The search's history, drawn with uPlot.

/** @typedef {Record<string, number>} HistoryRow The columns of history.csv. */

const CHARTS = [
  { id: "chart-total", columns: ["best_total_cells", "mean_total_cells", "worst_total_cells"] },
  { id: "chart-lifespan", columns: ["best_lifespan", "mean_lifespan", "worst_lifespan"] },
  { id: "chart-diversity", columns: ["diversity"] },
];
const CHART_HEIGHT = 210;

/** @type {Map<string, uPlot>} */
const plots = new Map();

/** @param {number | null} value */
function compact(value) {
  return value === null ? "" : value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

/** @param {HTMLElement} holder @param {string[]} columns */
function makePlot(holder, columns) {
  const isLogarithmic = columns.length > 1;
  /** @type {uPlot.Axis} */
  const axis = {
    stroke: () => themeColour("--muted"),
    grid: { stroke: () => themeColour("--line"), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(compact),
  };
  /** @type {uPlot.Axis.Filter} */
  const powersOfTen = (_, ticks) => ticks.map((tick) => (Number.isInteger(Math.log10(tick)) ? tick : null));
  /** @type {uPlot.Series[]} */
  const series = columns.map((column, place) => ({
    label: column.split("_")[0],
    stroke: () => themeColour(`--series-${place}`),
    width: 1.5,
    value: (_, value) => formatted(value),
  }));
  const plot = new uPlot({
    width: holder.clientWidth,
    height: CHART_HEIGHT,
    scales: { x: { time: false }, y: isLogarithmic ? { distr: 3 } : { range: [0, 1] } },
    axes: [
      { ...axis, size: 30, incrs: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power)) },
      isLogarithmic ? { ...axis, size: 48, filter: powersOfTen, grid: { ...axis.grid, filter: powersOfTen } } : { ...axis, size: 48 },
    ],
    series: [{ label: "generation" }, ...series],
  }, [[]], holder);
  new ResizeObserver(() => plot.setSize({ width: holder.clientWidth, height: CHART_HEIGHT })).observe(holder);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw());
  return plot;
}

/** @param {HistoryRow[]} history */
function showHistory(history) {
  for (const { id, columns } of history.length ? CHARTS : []) {
    const plot = plots.get(id) ?? makePlot(byId(id), columns);
    plots.set(id, plot);
    // A logarithmic scale has no place for 0.
    const least = columns.length > 1 ? 1 : 0;
    plot.setData([history.map((row) => row.generation), ...columns.map((column) => history.map((row) => Math.max(least, row[column])))]);
  }
}
