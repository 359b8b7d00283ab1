// Fills the page from a run's data.

/**
 * @typedef {object} Figures The fields of `measure --json`.
 * @property {string} outcome
 * @property {string} rle
 * @property {string} rule
 * @property {string} universe
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {number} initial_cells
 * @property {number | null} lifespan
 * @property {number | null} period
 * @property {number | null} final_cells
 * @property {number | null} peak_cells
 * @property {number | null} peak_generation
 * @property {number | null} total_cells
 * @property {number | null} ships
 * @property {string | null} relative_of
 *
 * @typedef {object} Find
 * @property {number} id
 * @property {number} generation
 * @property {string} operator
 * @property {string} meaning The operator's.
 * @property {number[]} parents
 * @property {number | null} score
 * @property {Figures} figures
 * @property {string} file
 * @property {LateChange[]} [changes] Given for the top finds.
 *
 * @typedef {[string, number, string]} Yardstick A name, a lifespan, and what it started from.
 *
 * @typedef {object} Run
 * @property {string} title
 * @property {number} identity The same for every sitting of one run.
 * @property {boolean} live
 * @property {string} status
 * @property {string | null} error
 * @property {boolean} island
 * @property {boolean} repeatable
 * @property {string} objective
 * @property {string} purpose
 * @property {string} remedy For a run in which nothing ranks.
 * @property {Yardstick[]} yardsticks
 * @property {[string, string][]} options
 * @property {[number, number]} box
 * @property {string} command
 * @property {number} evaluations
 * @property {number} generations
 * @property {number} seconds
 * @property {HistoryRow[]} history
 * @property {Find[]} top
 * @property {Find[]} byCells
 * @property {number} cellCounts How many there are in all.
 * @property {Find[]} ancestry Oldest first, ending with the winner.
 * @property {Find[]} parents The winner's.
 * @property {SelectionRecord | null} selection
 * @property {{apgcode: string, name: string | null, count: number}[]} census
 * @property {boolean} censusSkipped
 */

const player = new Player();
const making = new Making(player);
/** @type {Run} */
let run = JSON.parse(byId("data").textContent ?? "");
/** @type {Find | undefined} */
let chosen;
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

/** An ancestor of the winner has the first of its changes. @param {Find} find */
function changesOf(find) {
  const inherited = run.ancestry.some((ancestor) => isSame(ancestor, find)) ? run.top[0].changes?.filter((change) => change.id <= find.id) : [];
  return find.changes ?? run.top.find((other) => isSame(other, find))?.changes ?? inherited ?? [];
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
  player.load(find.figures, changes);
  making.show(find.figures, changes);
  showFigures(find);
  setText("rle", find.file);
  showChoice();
}

/** @param {Find} find */
function pick(find) {
  player.isTouched = true;
  choose(find);
  byId("player").scrollIntoView({ block: "nearest" });
}

function showWinnerIfIdle() {
  if (run.top[0] && (!chosen || (player.isIdle && !isSame(chosen, run.top[0])))) choose(run.top[0]);
}

function showHeader() {
  const { seconds, top, live } = run;
  const time = seconds < 600 ? `${seconds.toFixed(1)} s` : seconds < 36000 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
  document.title = `${run.title} · methuselah`;
  setText("title", run.title);
  setText("status", run.status);
  setText("opening", `A methuselah is a small pattern in Conway's Game of Life that lives very long before it settles; this run ${live ? "is looking" : "looked"} for the pattern ${run.purpose}.`);
  setText("summary", `${counted(run.evaluations, "candidate")} tried, in ${counted(run.generations, "search generation")} and ${time}.`);
  const error = run.status === "disconnected" ? "The search no longer answers. This page will follow it if it is resumed on the same port." : run.error;
  byId("error").hidden = !error;
  setText("error", error ?? "");
  byId("empty").hidden = top.length > 0;
  setText("empty", live && seconds < 2 ? "The first candidates are being run." : `There is no winner${live ? " yet" : ""}, because ${run.remedy}.`);
}

function showLists() {
  const { byCells, cellCounts, ancestry, census, censusSkipped } = run;
  for (const name of /** @type {const} */ (["top", "byCells", "ancestry"])) lists[name].show(run[name]);
  setText("by-cells-note", byCells.length < cellCounts ? `The first ${byCells.length} of ${cellCounts}; the run's by-cells folder has them all.` : "Scroll sideways for more.");
  setText("ancestry-note", `Oldest first, each with its score and the operator that made it.${ancestry[0]?.parents.length ? " Earlier ancestors are not shown." : ""}`);
  const meanings = [...new Map(ancestry.map((find) => [find.operator, find.meaning]))];
  redrawIfChanged("operators", meanings, (list) => fillDefinitions(list, meanings));
  redrawIfChanged("census", [census, censusSkipped], (list) => {
    const objects = census.map(({ count, name, apgcode }) => element("li", "", element("strong", "", formatted(count)), element("span", "", name ?? ""), element("code", "", apgcode)));
    const note = censusSkipped ? "The census was skipped to save time. `methuselah measure --census` makes it." : "Nothing: every cell dies.";
    list.replaceChildren(...(objects.length ? objects : [element("p", "", note)]));
  });
}

/** @param {Run} newest */
function showRun(newest) {
  if (newest.identity !== run.identity) {
    [chosen, knownWinner, player.isTouched, player.isPlaying] = [undefined, undefined, false, false];
    byId("stage").focus({ preventScroll: true });
    byId("making").hidden = true;
    for (const chart of charts.values()) chart.zoom(null);
  }
  run = newest;
  showHeader();
  for (const part of document.querySelectorAll(".ranked")) part.toggleAttribute("hidden", run.top.length === 0);
  showWinnerIfIdle();
  showScale(run);
  showHistory(run);
  showBreeding(run);
  showLists();
  showChoice();
  redrawIfChanged("options", run.options, (list) => fillDefinitions(list, run.options.map(([flag, value]) => [flag, value || "yes"])));
  setText("command", run.command);
  byId("unrepeatable").hidden = run.repeatable;
  setText("unrepeatable", `This run ${run.island ? "was an island in a shared hunt" : "was begun by an older version"}, so the command will not give the same finds.`);
}

copyOnClick(byId("copy-rle"), () => chosen?.file ?? "");
copyOnClick(byId("copy-command"), () => run.command);
byId("new-best").addEventListener("click", () => {
  pick(run.top[0]);
  byId("stage").focus({ preventScroll: true });
});
player.onEnd = showWinnerIfIdle;
showRun(run);
if (byId("data").dataset.served) follow(run, showRun);
