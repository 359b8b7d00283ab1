// The axes of the charts: search generations or time across, and any range of scores up.

import { duration, formatted } from "./numbers.js";

/** @typedef {[first: number, last: number]} Range */

/**
 * What a chart has across.
 * @typedef {object} Across
 * @property {string} column The column of the chart's rows that it shows.
 * @property {string} name What the legend calls it.
 * @property {uPlot.Scale} scale
 * @property {uPlot.Axis} axis
 * @property {(value: number | null) => string} text How the legend writes a value.
 * @property {(range: Range) => Range} widened The least range that the axis can show, and that holds this one.
 */

/** The steps between ticks that fall on whole generations: 1, 2, 5, 10, 20 and so on. */
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));

/** The ticks of the axis of time, by their seconds. */
const TIME_TICKS = new Map([
  [0.01, "0.01 s"],
  [0.03, "0.03 s"],
  [0.1, "0.1 s"],
  [0.3, "0.3 s"],
  [1, "1 s"],
  [3, "3 s"],
  [10, "10 s"],
  [30, "30 s"],
  [60, "1 min"],
  [180, "3 min"],
  [600, "10 min"],
  [1800, "30 min"],
  [3600, "1 h"],
  [10800, "3 h"],
  [36000, "10 h"],
  [86400, "1 d"],
  [259200, "3 d"],
]);

/** This is uPlot's number for a logarithmic scale. */
const LOGARITHMIC = 3;
/** A character of an axis's labels takes about this many pixels. */
const CHARACTER_WIDTH = 8;

/**
 * The ticks from `first` to `last` seconds. An axis that spans much has room for only every second one.
 * @param {number} first
 * @param {number} last
 */
function timeTicks(first, last) {
  const isWide = last >= 200 * first;
  const ticks = [...TIME_TICKS.keys()].filter((_, place) => !isWide || place % 2 === 0);
  return ticks.filter((seconds) => seconds >= first && seconds <= last);
}

/** @type {Across} */
export const BY_GENERATION = {
  column: "generation",
  name: "search generation",
  scale: {},
  axis: {
    incrs: WHOLE_STEPS,
    values: (_plot, ticks) => ticks.map(formatted),
  },
  text: formatted,
  widened: ([first, last]) => [Math.floor(first), Math.max(Math.ceil(last), Math.floor(first) + 1)],
};

/** @type {Across} */
export const BY_LOG_TIME = {
  column: "time",
  name: "time",
  scale: { distr: LOGARITHMIC },
  axis: {
    splits: (_plot, _axis, first, last) => timeTicks(first, last),
    filter: (_plot, ticks) => ticks,
    values: (_plot, ticks) => ticks.map((seconds) => TIME_TICKS.get(seconds) ?? ""),
  },
  text: (seconds) => (seconds === null ? "–" : duration(seconds)),
  widened: ([first, last]) => [Math.min(first, last / 1.5), last],
};

/**
 * The power of ten by which a chart's values are divided before uPlot gets them. It is 1 for everyday sizes.
 * A formula can give any number at all, and uPlot draws no axis for the very large or the very small.
 * @param {(number | null)[]} values
 */
export function unitFor(values) {
  let largest = 0;
  for (const value of values) largest = Math.max(largest, Math.abs(value ?? 0));
  const isEveryday = largest === 0 || (largest >= 0.01 && largest < 1e14);
  return isEveryday ? 1 : 10 ** Math.floor(Math.log10(largest));
}

/**
 * The label of a tick on the upright axis, such as "20K" or "1.5e-7".
 * @param {number} tick As uPlot has it.
 * @param {number} unit What the values were divided by.
 */
export function valueLabel(tick, unit) {
  if (unit === 1 || tick === 0) {
    return tick.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
  }
  const digits = tick.toLocaleString("en", { maximumSignificantDigits: 3 });
  return `${digits}e${Math.round(Math.log10(unit))}`;
}

/**
 * The width in pixels that an upright axis needs, so that none of its labels is cut off.
 * @param {string[] | null} labels It is null before they are known.
 */
export function axisWidth(labels) {
  const longest = Math.max(4, ...(labels ?? []).map((label) => label.length));
  return longest * CHARACTER_WIDTH + 16;
}

/**
 * The range of an upright axis. It always has 0, so that a small gain does not look like a large one.
 * @param {number} lowest
 * @param {number} highest
 * @returns {Range}
 */
export function rangeWithZero(lowest, highest) {
  const bottom = Math.min(0, 1.05 * lowest);
  const top = Math.max(0, 1.05 * highest);
  return bottom < top ? [bottom, top] : [0, 1];
}
