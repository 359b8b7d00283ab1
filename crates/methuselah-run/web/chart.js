// One chart, drawn with uPlot. It can be read and zoomed with a mouse or a finger, and read with the keyboard.

import { axisWidth, rangeWithZero, unitFor, valueLabel } from "./axes.js";
import { element, moveByKey, onThemeChange, themeColour } from "./dom.js";
import { clamp, formatted } from "./numbers.js";
/** @import { Across, Range } from "./axes.js" */
/** @import { HistoryRow } from "./data.js" */

/** In pixels, without the legend. */
const HEIGHT = 180;
/** A drag of fewer pixels than this is a click that slipped. */
const LEAST_DRAG = 16;
/** A cursor at this place is off the chart. */
const NO_CURSOR = { left: -10, top: -10 };
const BEST_SO_FAR = "best_so_far";

/**
 * A line's name in the legend, such as "mean" for the column `mean_score`.
 * @param {string} column
 */
function nameOf(column) {
  return column === BEST_SO_FAR ? "best so far" : column.split("_")[0];
}

export class Chart {
  /**
   * @param {HTMLElement} holder
   * @param {Across} across
   * @param {string[]} columns The columns of the rows that it draws, each as a line.
   */
  constructor(holder, across, columns) {
    this.holder = holder;
    this.across = across;
    this.columns = columns;
    /** @type {HistoryRow[]} */
    this.rows = [];
    /** The values are divided by this before they are drawn. */
    this.unit = 1;
    /**
     * The part of the axis that the reader has zoomed in on, if any.
     * @type {Range | null}
     */
    this.range = null;
    /**
     * The value across that the reader has gone to with a key or a tap, if any. The legend stays on it.
     * @type {number | null}
     */
    this.pinned = null;

    this.plot = new uPlot(this.plotOptions(), [[]], holder);
    this.resetButton = element("button", "reset", "Reset zoom");
    this.resetButton.hidden = true;
    this.resetButton.addEventListener("click", () => this.zoom(null));
    /** A screen reader says this whenever the reader moves along the chart. */
    this.announcement = element("p", "unseen");
    this.announcement.setAttribute("role", "status");
    holder.append(this.resetButton, this.announcement);

    this.listenToKeys();
    this.listenToTouch();
    new ResizeObserver(() => this.plot.setSize({ width: holder.clientWidth, height: HEIGHT })).observe(holder);
    onThemeChange(() => this.plot.redraw());
  }

  /**
   * Among other lines, the best so far is wide and pale, so that it shows behind one that is often the same.
   * @param {string} column
   */
  isBackdrop(column) {
    return column === BEST_SO_FAR && this.columns.length > 1;
  }

  /**
   * The property of the style sheet that has a line's colour.
   * @param {string} column
   */
  colourOf(column) {
    return this.isBackdrop(column) ? "--backdrop" : `--series-${this.columns.indexOf(column)}`;
  }

  /**
   * A column's value in a row, as text.
   * @param {string} column
   * @param {number | null} place That of the row. Without one, it is the last row.
   */
  textAt(column, place) {
    const value = this.rows.at(place ?? -1)?.[column] ?? null;
    return column === this.across.column ? this.across.text(value) : formatted(value);
  }

  /**
   * @param {string} column
   * @returns {uPlot.Series}
   */
  series(column) {
    const usualWidth = this.columns.length > 1 ? 1.25 : 2;
    return {
      label: nameOf(column),
      value: (_plot, _value, _series, place) => this.textAt(column, place),
      stroke: () => themeColour(this.colourOf(column)),
      width: this.isBackdrop(column) ? 5 : usualWidth,
      paths: column === BEST_SO_FAR ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
    };
  }

  /** @returns {uPlot.Options} */
  plotOptions() {
    const { across, columns } = this;
    /** @type {uPlot.Axis} */
    const axis = {
      stroke: () => themeColour("--muted"),
      grid: { stroke: () => themeColour("--line"), width: 1 },
      ticks: { show: false },
    };
    const resetZoom = () => {
      this.zoom(null);
      return null;
    };
    return {
      width: this.holder.clientWidth,
      height: HEIGHT,
      cursor: { drag: { dist: LEAST_DRAG, setScale: false }, bind: { dblclick: () => resetZoom } },
      hooks: { setSelect: [() => this.zoomToSelection()] },
      // As properties of the style sheet, the legend's colours follow its theme.
      legend: { markers: { stroke: (_plot, series) => `var(${this.colourOf(columns[series - 1])})` } },
      scales: {
        x: {
          ...across.scale,
          time: false,
          range: (_plot, first, last) => this.range ?? across.widened([first ?? 1, last ?? 1]),
        },
        y: {
          range: (_plot, lowest, highest) => (columns[0] === "diversity" ? [0, 1] : rangeWithZero(lowest, highest)),
        },
      },
      axes: [
        { ...axis, ...across.axis, size: 30, space: 70 },
        {
          ...axis,
          size: (_plot, labels) => axisWidth(labels),
          values: (_plot, ticks) => ticks.map((tick) => valueLabel(tick, this.unit)),
        },
      ],
      series: [
        { label: across.name, value: (_plot, _value, _series, place) => this.textAt(across.column, place) },
        ...columns.map((column) => this.series(column)),
      ],
    };
  }

  listenToKeys() {
    const { holder } = this;
    holder.tabIndex = 0;
    holder.setAttribute("role", "group");
    holder.addEventListener("keydown", (event) => {
      if (event.target !== holder) return;
      const count = this.rows.length;
      moveByKey(event, this.pinnedPlace() ?? count - 1, count, (place) => this.pin(place));
    });
    holder.addEventListener("blur", () => {
      this.pinned = null;
      this.placeCursor();
    });
  }

  /** A tap reads the chart and a drag zooms it. uPlot itself listens only to a mouse. */
  listenToTouch() {
    const { over } = this.plot;
    /**
     * The pixel at which a finger came down.
     * @type {number | null}
     */
    let start = null;
    /** @param {PointerEvent} event */
    const pixelOf = (event) => clamp(event.clientX - over.getBoundingClientRect().left, 0, over.clientWidth);

    over.addEventListener("pointerdown", (event) => {
      start = event.pointerType === "touch" ? pixelOf(event) : null;
    });
    over.addEventListener("pointermove", (event) => {
      if (start !== null) this.select(start, pixelOf(event), false);
    });
    over.addEventListener("pointerup", (event) => {
      if (start === null) return;
      const end = pixelOf(event);
      if (Math.abs(end - start) < LEAST_DRAG) this.pin(this.plot.posToIdx(end));
      this.select(start, end, true);
      start = null;
    });
    over.addEventListener("pointercancel", () => {
      this.select(0, 0, false);
      start = null;
    });
  }

  /**
   * Shades the chart between two pixels.
   * @param {number} from
   * @param {number} to
   * @param {boolean} isDone Whether the chart is to zoom to it.
   */
  select(from, to, isDone) {
    const height = this.plot.over.clientHeight;
    this.plot.setSelect({ left: Math.min(from, to), top: 0, width: Math.abs(to - from), height }, isDone);
  }

  zoomToSelection() {
    const { left, width } = this.plot.select;
    if (width >= LEAST_DRAG) {
      const first = this.plot.posToVal(left, "x");
      const last = this.plot.posToVal(left + width, "x");
      this.zoom(this.across.widened([first, last]));
    }
    this.select(0, 0, false);
  }

  /** @param {Range | null} range The part of the axis to show, or null for all of it. */
  zoom(range) {
    this.range = range;
    this.resetButton.hidden = range === null;
    this.plot.setData(this.plot.data);
  }

  /** The place of the pinned row. A live history is thinned now and then, so it may be the next one that is left. */
  pinnedPlace() {
    const { pinned } = this;
    if (pinned === null) return null;
    const place = this.plot.data[0].findIndex((value) => value >= pinned);
    return place < 0 ? null : place;
  }

  /** @param {number} place That of the row that the legend is to stay on. */
  pin(place) {
    this.pinned = this.plot.data[0][place];
    if (this.range && (this.pinned < this.range[0] || this.pinned > this.range[1])) this.zoom(null);
    const position = `${this.across.name} ${this.textAt(this.across.column, place)}`;
    const readings = this.columns.map((column) => `${nameOf(column)} ${this.textAt(column, place)}`);
    this.announcement.textContent = [position, ...readings].join(", ");
    this.placeCursor();
  }

  /** Puts the cursor on the pinned row, or else off the chart, where the legend gives the last row. */
  placeCursor() {
    // uPlot takes up new data and ranges in a microtask, and the cursor's pixel depends on them.
    queueMicrotask(() => {
      const place = this.pinnedPlace();
      if (place !== null) {
        this.plot.setCursor({ left: this.plot.valToPos(this.plot.data[0][place], "x"), top: 0 });
        this.plot.setLegend({ idx: place });
      } else if (!this.plot.over.matches(":hover")) {
        this.plot.setCursor(NO_CURSOR);
      }
    });
  }

  /** @param {HistoryRow[]} rows */
  show(rows) {
    this.rows = rows;
    // A generation that was cut short says little of its population, so only its best so far is drawn.
    const lines = this.columns.map((column) =>
      rows.map((row) => (row.complete || column === BEST_SO_FAR ? row[column] : null)),
    );
    this.unit = this.columns[0] === "diversity" ? 1 : unitFor(lines.flat());
    const scaledLines = lines.map((line) => line.map((value) => (value === null ? null : value / this.unit)));
    const positions = rows.map((row) => row[this.across.column] ?? 0);
    this.plot.setData([positions, ...scaledLines]);
    this.placeCursor();
  }
}
