// Fills the page from a run's data.

import { showBreeding } from "./breeding.js";
import { Cards } from "./cards.js";
import { charts, showHistory } from "./charts.js";
import { byId, copyOnClick, element, fillDefinitions, goToPlayer, redrawIfChanged, setText } from "./dom.js";
import { showHeadline, showStatus } from "./headline.js";
import { follow } from "./live.js";
import { Making } from "./making.js";
import { counted, formatted } from "./numbers.js";
import { Player } from "./player.js";
/** @import { Find, Run } from "./data.js" */

export const player = new Player();
const making = new Making(player);
/** @type {Run} */
export let run = JSON.parse(byId("data").textContent ?? "");
/** @type {Find | undefined} */
export let chosen;
/** The last winner that the reader has been shown. @type {Find | undefined} */
let knownWinner;

const lists = {
  top: new Cards("top", (find, place) => `#${place + 1} · ${counted(find.figures.initial_cells, "cell")}`, pick),
  byCells: new Cards("by-cells", (find) => counted(find.figures.initial_cells, "cell"), pick),
  ancestry: new Cards("ancestry", (find) => find.operator, pick),
};

/** @param {Find | undefined} one @param {Find | undefined} other */
function isSame(one, other) {
  return one?.id === other?.id && one?.figures.rle === other?.figures.rle;
}

/** @param {Find} find */
function changesOf(find) {
  return find.changes.flatMap((change) => (typeof change === "number" ? run.lateChanges[change] ?? [] : change));
}

/** @param {Find} find */
function showFigures({ figures, score, operator, meaning, generation }) {
  const ending = figures.period === 1 ? "static" : `repeating every ${counted(figures.period ?? 0, "generation")}`;
  const isScoreShown = !["lifespan", "total-cells", "diehard"].includes(run.objective);
  fillDefinitions(byId("figures"), [
    ["Lifespan", figures.lifespan === null ? figures.outcome : formatted(figures.lifespan), "generations until nothing new happens"],
    ["Total cells", formatted(figures.total_cells), "live cells, summed over that life"],
    ...(isScoreShown ? [["Score", formatted(score), run.objective]] : []),
    ["Start", counted(figures.initial_cells, "cell"), `in a box of ${figures.width}×${figures.height}`],
    ...(figures.lifespan === null ? [] : [
      ["Peak", counted(figures.peak_cells ?? 0, "cell"), `the most at once, in generation ${formatted(figures.peak_generation)}`],
      figures.outcome === "died" ? ["End", "dies out", "no cell is left"] : ["End", counted(figures.final_cells ?? 0, "cell"), ending],
    ]),
    ...(figures.ships ? [["Ships", formatted(figures.ships), "objects that fly away for ever"]] : []),
    ["Made by", operator, meaning],
    ["Found in", `search generation ${formatted(generation)}`],
    ...(figures.best_known ? [["Best published", formatted(figures.best_known.lifespan), `${figures.best_known.name}, which starts no larger`]] : []),
    ...(figures.fingerprint ? [["Fingerprint", figures.fingerprint]] : []),
  ]);
  setText("relative", figures.relative_of ? `It ends as ${figures.relative_of} does, so it is that pattern or a relative of it.` : "");
}

function showChoice() {
  const [winner] = run.top;
  if (isSame(chosen, winner)) knownWinner = winner;
  for (const button of document.querySelectorAll(".pick")) {
    button.setAttribute("aria-pressed", String(button.getAttribute("data-id") === String(chosen?.id)));
  }
  setText("chosen-title", isSame(chosen, winner) ? "The winner" : isSame(chosen, knownWinner) ? "An earlier best" : "The chosen find");
  byId("new-best").hidden = isSame(knownWinner, winner);
  setText("new-best", `New best: ${formatted(winner?.score ?? null)}. Show it`);
}

/** @param {Find} find */
function choose(find) {
  chosen = find;
  const changes = changesOf(find);
  player.load(find.figures, changes, isSame(find, run.top[0]) ? run.replay : null);
  making.show(find.figures, changes);
  showFigures(find);
  setText("rle", find.file ?? "");
  showChoice();
}

/** @param {Find} find */
function pick(find) {
  player.isTouched = true;
  choose(find);
  goToPlayer();
}

/** Until the reader does something, the player follows the best. */
function showWinner() {
  const [winner] = run.top;
  if (!winner) return;
  if (!chosen || (!player.isTouched && !isSame(chosen, winner))) choose(winner);
  if (isSame(chosen, winner)) player.timeline?.take(run.replay);
  player.refresh();
}

/** A run that was killed, or begun again, may lack what its page has been shown. @param {Run} newest */
function forgetWhatIsLost({ top, byCells, ancestry }) {
  const isKept = (/** @type {Find | undefined} */ find) => [top, byCells, ancestry].some((list) => list.some((other) => isSame(other, find)));
  if (!isKept(knownWinner)) knownWinner = top[0];
  if (!isKept(chosen)) chosen = undefined;
  // A card that has the focus would stay.
  if (document.activeElement?.matches(".pick")) byId("stage").focus({ preventScroll: true });
}

function showLists() {
  const { byCells, cellCounts, ancestry, census, censusSkipped, live } = run;
  for (const name of /** @type {const} */ (["top", "byCells", "ancestry"])) lists[name].show(run[name]);
  setText("by-cells-note", byCells.length < cellCounts ? `The first ${byCells.length} of ${cellCounts}; the run's by-cells folder has them all.` : "Scroll sideways for more.");
  setText("ancestry-note", `Oldest first, each with its score and the operator that made it.${ancestry[0]?.parents.length ? " Earlier ancestors are not shown." : ""}`);
  const meanings = [...new Map(ancestry.map((find) => [find.operator, find.meaning]))];
  redrawIfChanged("operators", meanings, (list) => fillDefinitions(list, meanings));
  redrawIfChanged("census", [census, censusSkipped, live], (list) => {
    const objects = census.map(({ count, name, apgcode }) => element("li", "", element("strong", "", formatted(count)), element("span", "", name ?? ""), element("code", "", apgcode)));
    const skipped = live ? "The census is not ready." : "The census was skipped to save time. `methuselah measure --census` makes it.";
    const note = censusSkipped ? skipped : "Nothing: every cell dies.";
    list.replaceChildren(...(objects.length ? objects : [element("p", "", note)]));
  });
}

/** @param {Run} newest @param {boolean} isFresh Whether it is the first from its server. */
function showRun(newest, isFresh) {
  if (newest.identity !== run.identity) {
    [chosen, knownWinner, player.isTouched, player.isPlaying] = [undefined, undefined, false, false];
    byId("stage").focus({ preventScroll: true });
    byId("making").hidden = true;
    for (const chart of charts.values()) chart.zoom(null);
  }
  if (isFresh) forgetWhatIsLost(newest);
  run = newest;
  showHeadline(run);
  for (const part of document.querySelectorAll(".ranked")) part.toggleAttribute("hidden", run.top.length === 0);
  showWinner();
  showHistory(run);
  showBreeding(run);
  showLists();
  showChoice();
  redrawIfChanged("options", run.options, (list) => fillDefinitions(list, run.options.map(([flag, value]) => [flag, value || "yes"])));
  setText("command", run.command);
  byId("unrepeatable").hidden = run.repeatable;
  setText("unrepeatable", `This run ${run.functions ? `has Python functions (${run.functions})` : run.island ? "was an island in a shared hunt" : "was begun by an older version"}, so the command will not give the same finds.`);
}

copyOnClick(byId("copy-rle"), () => chosen?.file ?? "");
copyOnClick(byId("copy-command"), () => run.command);
byId("new-best").addEventListener("click", () => pick(run.top[0]));
addEventListener("resize", () => showBreeding(run));
showRun(run, false);
if (byId("data").dataset.served) follow(run, showRun, showStatus);
