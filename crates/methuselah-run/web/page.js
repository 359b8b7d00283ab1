// Fills the page from a run's data, and keeps track of which find is in the player.

import { Cards, keyOf } from "./cards.js";
import { charts, showHistory } from "./charts.js";
import {
  byId,
  copyOnClick,
  element,
  fillDefinitions,
  focusPlayer,
  goToPlayer,
  redrawIfChanged,
  setProse,
  setText,
  withCode,
} from "./dom.js";
import { showFamily } from "./family.js";
import { showFigures } from "./figures.js";
import { showHeadline, showStatus } from "./headline.js";
import { follow } from "./live.js";
import { Making } from "./making.js";
import { counted, formatted } from "./numbers.js";
import { Player } from "./player.js";
import { SelectionChart } from "./selection.js";
/** @import { Find, Run } from "./data.js" */

/** @type {Run} */
export let run = JSON.parse(byId("data").textContent ?? "");
/**
 * The find that is in the player.
 * @type {Find | undefined}
 */
export let chosen;
/**
 * The last winner that the reader has had in the player. A newer one is offered by a button.
 * @type {Find | undefined}
 */
let seenWinner;

export const player = new Player();
const making = new Making(player);
const selectionChart = new SelectionChart();

/** @param {Find} find */
const cellsOf = (find) => counted(find.figures.initial_cells, "cell");
const topCards = new Cards("top", (find, place) => `#${place + 1} · ${cellsOf(find)}`, pick);
const byCellsCards = new Cards("by-cells", cellsOf, pick);
const ancestryCards = new Cards("ancestry", (find) => find.operator, pick);

/**
 * @param {Find | undefined} one
 * @param {Find | undefined} other
 */
function isSame(one, other) {
  return (one && keyOf(one)) === (other && keyOf(other));
}

/**
 * A find's late changes in full. Those that it gives by number are in the run's table.
 * @param {Find} find
 */
function changesOf(find) {
  return find.changes.flatMap((change) => (typeof change === "number" ? (run.lateChanges[change] ?? []) : change));
}

function chosenTitle() {
  if (isSame(chosen, run.top[0])) {
    const mayBeUnsaved = run.status === "disconnected" || run.status === "failed";
    return mayBeUnsaved ? "The last best, which may not have been saved" : "The winner";
  }
  return isSame(chosen, seenWinner) ? "An earlier best" : "The chosen find";
}

/** Shows which find is in the player, and offers a winner that the reader has not seen. */
function showChoice() {
  const [winner] = run.top;
  if (isSame(chosen, winner)) seenWinner = winner;
  for (const card of document.querySelectorAll(".pick")) {
    card.setAttribute("aria-pressed", String(card.getAttribute("data-id") === String(chosen?.id)));
  }
  setText("chosen-title", chosenTitle());
  byId("new-best").hidden = isSame(seenWinner, winner);
  if (winner) setText("new-best", `New best: ${formatted(winner.score)}. Show it`);
}

/**
 * Puts a find in the player.
 * @param {Find} find
 */
function choose(find) {
  chosen = find;
  const changes = changesOf(find);
  const replay = isSame(find, run.top[0]) ? run.replay : null;
  player.load(find.figures, changes, replay, run);
  making.show(find, changes);
  showFigures(find, run);
  setText("rle", find.file ?? "");
  showChoice();
}

/**
 * The reader has picked a find.
 * @param {Find} find
 */
function pick(find) {
  player.isTouched = true;
  choose(find);
  goToPlayer();
}

/** Until the reader does something, the player follows the best. */
function showWinner() {
  const [winner] = run.top;
  if (!winner) {
    byId("making").hidden = true;
    return;
  }
  if (!chosen || (!player.isTouched && !isSame(chosen, winner))) choose(winner);
  if (isSame(chosen, winner)) player.timeline?.take(run.replay);
  player.refresh();
}

/**
 * Whether a run has gone back to before it had a find, as when it was killed before a save, or begun again.
 * A find that better ones have only pushed out of the lists is not lost.
 * @param {Find} find
 * @param {Run} newest
 */
function hasLost(find, newest) {
  const listed = [...newest.top, ...newest.byCells, ...newest.ancestry];
  if (listed.some((other) => isSame(other, find))) return false;
  return newest.evaluations < run.evaluations && !wasOvertaken(find, newest);
}

/**
 * Whether a run has got past the search generation of a find, and has one that is as good.
 * @param {Find} find
 * @param {Run} newest
 */
function wasOvertaken(find, newest) {
  const bestScore = newest.top[0]?.score ?? -Infinity;
  return newest.generations > find.generation && bestScore >= (find.score ?? -Infinity);
}

/**
 * Lets go of whatever the page holds that is not of the newest run.
 * @param {Run} newest
 */
function forgetWhatIsGone(newest) {
  const isAnotherRun = newest.identity !== run.identity;
  if (isAnotherRun) {
    player.isTouched = false;
    player.isPlaying = false;
    for (const chart of charts.values()) chart.zoom(null);
  }
  if (seenWinner && (isAnotherRun || hasLost(seenWinner, newest))) seenWinner = newest.top[0];
  if (chosen && (isAnotherRun || hasLost(chosen, newest))) {
    chosen = undefined;
    // A card that has the focus would stay in its list.
    if (document.activeElement?.matches(".pick")) focusPlayer();
  }
}

/** A classic run is about its algorithm, so its history and its selection come before the player. */
function arrangeSections() {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  if (main.dataset.strategy === run.strategy) return;
  main.dataset.strategy = run.strategy;
  if (run.strategy === "classic") {
    byId("winner").before(byId("history"), byId("breeding"));
    byId("winner").after(byId("published"));
  } else {
    byId("progress").after(byId("history"), byId("breeding"));
    byId("progress-card").before(byId("published"));
  }
}

function showBreeding() {
  byId("breeding").hidden = !run.selection;
  if (!run.selection) return;
  selectionChart.show(run);
  showFamily(run);
}

function showLists() {
  const { top, byCells, cellCounts, ancestry } = run;
  topCards.show(top);
  byCellsCards.show(byCells);
  ancestryCards.show(ancestry);

  const extent = `These are the first ${formatted(byCells.length)} of ${formatted(cellCounts)}.`;
  const cutOff = `${extent} The run's by-cells folder has them all.`;
  setText("by-cells-note", byCells.length < cellCounts ? cutOff : "Scroll sideways for more.");
  const hasEarlierAncestors = ancestry.length > 0 && ancestry[0].parents.length > 0;
  const order = "The oldest ancestor comes first. Each has its score, and the name of the step that made it.";
  setProse("ancestry-note", order, hasEarlierAncestors ? "Earlier ancestors are not shown." : null);

  const meanings = new Map(ancestry.map((find) => [find.operator, find.meaning]));
  const operators = [...meanings].map(([name, value]) => ({ name, value }));
  redrawIfChanged("operators", operators, (list) => fillDefinitions(list, operators));
}

/** Why the census has no objects. */
function emptyCensusNote() {
  if (run.top[0]?.figures.lifespan === null) return "The winner has not settled, so there is nothing to count.";
  if (!run.censusSkipped) return "The winner leaves nothing: every cell dies.";
  if (run.live) return "The objects have not been counted yet.";
  return "To save time, the objects were not counted. `methuselah measure --census` counts them.";
}

function showCensus() {
  const { census } = run;
  const note = emptyCensusNote();
  redrawIfChanged("census", [census, note], (list) => {
    list.replaceChildren();
    for (const { count, name, apgcode } of census) {
      const amount = element("strong", "", formatted(count));
      list.append(element("li", "", amount, element("span", "", name ?? ""), element("code", "", apgcode)));
    }
    if (census.length === 0) list.append(element("p", "", ...withCode(note)));
  });
}

/** Why no command repeats the run. The words follow "This run". */
function whyUnrepeatable() {
  if (run.functions) return `has Python functions (${run.functions})`;
  if (run.island) return "was an island in a shared hunt";
  return "was begun by an older version, has moved to or from a GPU, or has taken finds back from its files";
}

function showOptions() {
  const options = run.options.map(([name, value]) => ({ name, value: value || "yes" }));
  redrawIfChanged("options", options, (list) => fillDefinitions(list, options));
  setText("command", run.command);
  const warning = `This run ${whyUnrepeatable()}, so the command will not give the same finds.`;
  setProse("unrepeatable", run.repeatable ? null : warning);
}

/** @param {Run} newest */
function showRun(newest) {
  forgetWhatIsGone(newest);
  run = newest;
  arrangeSections();
  showHeadline(run);
  for (const part of document.querySelectorAll(".ranked")) {
    part.toggleAttribute("hidden", run.top.length === 0);
  }
  showWinner();
  showHistory(run);
  showBreeding();
  showLists();
  showCensus();
  showChoice();
  showOptions();
}

copyOnClick(byId("copy-rle"), () => chosen?.file ?? "");
copyOnClick(byId("copy-command"), () => run.command);
byId("new-best").addEventListener("click", () => pick(run.top[0]));
if (byId("data").dataset.served) follow(run, showRun, showStatus);
showRun(run);
