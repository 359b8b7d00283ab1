// The figures of the find that is in the player.

import { byId, fillDefinitions, setProse } from "./dom.js";
import { counted, formatted } from "./numbers.js";
/** @import { Figures, Find, Run } from "./data.js" */
/** @import { Definition } from "./dom.js" */

/** The score of these objectives is one of the first two figures, and so needs no line of its own. */
const SHOWN_ANYWAY = ["lifespan", "total-cells", "diehard"];

/**
 * @param {Figures} figures
 * @returns {Definition[]}
 */
function lengthFigures({ lifespan, total_cells, outcome }) {
  if (outcome === "growing") return [{ name: "Lifespan", value: "none", meaning: "it grows for ever" }];
  if (lifespan === null) {
    return [{ name: "Lifespan", value: "unknown", meaning: "it had not settled when the search stopped running it" }];
  }
  const end = outcome === "died" ? "dies out" : "settles";
  return [
    { name: "Lifespan", value: formatted(lifespan), meaning: `generations until it ${end}` },
    { name: "Total cells", value: formatted(total_cells), meaning: "live cells, added up over its life" },
  ];
}

/**
 * The peak, the end and the ships. A pattern that has not settled has none of these.
 * @param {Figures} figures
 */
function courseFigures({ peak_cells, peak_generation, final_cells, period, outcome, ships }) {
  /** @type {Definition[]} */
  const definitions = [];
  if (peak_cells !== null) {
    const meaning = `the most at once, in generation ${formatted(peak_generation)}`;
    definitions.push({ name: "Peak", value: counted(peak_cells, "cell"), meaning });
  }
  if (outcome === "died") {
    definitions.push({ name: "End", value: "dies out", meaning: "no cell is left" });
  } else if (final_cells !== null && period !== null) {
    const meaning = period === 1 ? "static" : `repeating every ${counted(period, "generation")}`;
    definitions.push({ name: "End", value: counted(final_cells, "cell"), meaning });
  }
  if (ships) definitions.push({ name: "Spaceships", value: formatted(ships), meaning: "they fly away for ever" });
  return definitions;
}

/**
 * @param {Find} find
 * @param {Run} run
 */
export function showFigures({ figures, score, operator, generation }, run) {
  const definitions = lengthFigures(figures);
  if (!SHOWN_ANYWAY.includes(run.objective) && score !== null) {
    definitions.push({ name: "Score", value: formatted(score), meaning: run.objective });
  }
  const box = `in a box of ${figures.width}×${figures.height}`;
  definitions.push({ name: "Start", value: counted(figures.initial_cells, "cell"), meaning: box });
  definitions.push(...courseFigures(figures));
  const when = generation === 0 ? "before the search began" : `in search generation ${formatted(generation)}`;
  definitions.push({ name: "Made by", value: operator, meaning: when });
  fillDefinitions(byId("figures"), definitions);

  const { fingerprint } = figures;
  setProse("fingerprint", fingerprint && `Its fingerprint, a code for how it ends, is \`${fingerprint}\`.`);
  const relative = figures.relative_of;
  const kinship = `It ends in the same way as ${relative}, so it is that pattern or a relative of it.`;
  setProse("relative", relative && kinship);
}
