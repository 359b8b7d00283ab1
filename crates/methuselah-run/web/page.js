// Fills the page from a run's data, and keeps a live page up to date.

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
 * @typedef {{id: number, generation: number, operator: string, score: number | null, figures: Figures, file: string}} Find
 *
 * @typedef {object} Run
 * @property {string} title
 * @property {boolean} live
 * @property {boolean} island
 * @property {string} objective
 * @property {[string, string][]} options
 * @property {string} command
 * @property {number} evaluations
 * @property {number} generations
 * @property {number} seconds
 * @property {HistoryRow[]} history
 * @property {Find[]} top
 * @property {Find[]} byCells
 * @property {Find[]} ancestry Oldest first, ending with the winner.
 * @property {{apgcode: string, name: string | null, count: number}[]} census
 */

const THUMBNAIL = 192;
const player = new Player();
/** @type {Run} */
let run = JSON.parse(byId("data").textContent ?? "");
/** @type {Find | undefined} */
let chosen;
let followsWinner = true;

/** @param {Figures} figures */
function thumbnail({ rle, width, height }) {
  const canvas = element("canvas", "");
  canvas.width = canvas.height = THUMBNAIL;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const fit = THUMBNAIL / (Math.max(width, height, 8) + 2);
  const scale = fit >= 2 ? Math.floor(fit) : fit;
  const [left, top] = [width, height].map((side) => Math.round((THUMBNAIL - side * scale) / 2));
  const side = Math.max(2, scale - (scale >= 8 ? 1 : 0));
  context.fillStyle = CELL_COLOURS.fresh;
  for (const [x, y] of parseRle(rle)) context.fillRect(left + x * scale, top + y * scale, side, side);
  return canvas;
}

/** @param {Figures} figures */
function cellCount({ initial_cells }) {
  return initial_cells === 1 ? "1 cell" : `${formatted(initial_cells)} cells`;
}

function markChoice() {
  for (const button of document.querySelectorAll(".pick")) {
    button.setAttribute("aria-pressed", String(button.getAttribute("data-id") === String(chosen?.id)));
  }
  byId("chosen-title").textContent = chosen?.id === run.top[0]?.id ? "The winner" : "The chosen find";
}

/** @param {Find} find */
function choose(find) {
  const { figures } = (chosen = find);
  player.load(figures);
  fillDefinitions(byId("figures"), [
    ["Lifespan", figures.lifespan === null ? figures.outcome : formatted(figures.lifespan)],
    ["Total cells", formatted(figures.total_cells)],
    ["Start", `${cellCount(figures)} in ${figures.width}×${figures.height}`],
    ["Peak", `${formatted(figures.peak_cells)} at ${formatted(figures.peak_generation)}`],
    ["End", figures.outcome === "died" ? "dies out" : `${formatted(figures.final_cells)} cells, period ${formatted(figures.period)}`],
    ["Escaping ships", formatted(figures.ships)],
    ["Made by", find.operator],
    ["Search generation", formatted(find.generation)],
  ]);
  byId("relative").textContent = figures.relative_of ? `It ends as ${figures.relative_of} does, so it is a relative of a known pattern.` : "";
  byId("rle").textContent = find.file;
  markChoice();
}

/** @param {string} id @param {Find[]} finds @param {(find: Find, place: number) => string} caption */
function showFinds(id, finds, caption) {
  // Left alone if nothing has changed, so that a live page does not drop a click or the focus.
  const ids = finds.map((find) => find.id).join();
  if (byId(id).dataset.ids === ids) return;
  byId(id).dataset.ids = ids;
  byId(id).replaceChildren(...finds.map((find, place) => {
    const pick = element("button", "pick", thumbnail(find.figures), element("strong", "", formatted(find.score)), element("span", "", caption(find, place)));
    pick.dataset.id = String(find.id);
    pick.addEventListener("click", () => {
      followsWinner = false;
      choose(find);
      byId("player").scrollIntoView({ block: "nearest" });
      byId("stage").focus({ preventScroll: true });
    });
    return element("li", "", pick, copyOnClick(element("button", "copy", "Copy RLE"), () => find.file));
  }));
}

function showRun() {
  const [winner] = run.top;
  const time = run.seconds < 600 ? `${run.seconds.toFixed(1)} s` : run.seconds < 36000 ? `${Math.round(run.seconds / 60)} min` : `${Math.round(run.seconds / 3600)} h`;
  document.title = `${run.title} · methuselah`;
  byId("title").textContent = run.title;
  byId("summary").textContent = `${formatted(run.evaluations)} candidates in ${formatted(run.generations)} search generations and ${time}, scored by ${run.objective}`;
  if (run.live) byId("status").textContent = "live";
  byId("empty").hidden = Boolean(winner);
  byId("winner").hidden = !winner;
  if (winner && followsWinner && winner.id !== chosen?.id && player.isUntouched) choose(winner);
  showHistory(run.history);
  showFinds("top", run.top, (find, place) => `#${place + 1} · ${cellCount(find.figures)}`);
  showFinds("by-cells", run.byCells, (find) => cellCount(find.figures));
  showFinds("ancestry", run.ancestry, (find) => find.operator);
  markChoice();
  const objects = run.census.map(({ count, name, apgcode }) => element("li", "", element("strong", "", formatted(count)), element("span", "", name ?? ""), element("code", "", apgcode)));
  byId("census").replaceChildren(...(objects.length ? objects : [element("li", "", "Nothing.")]));
  fillDefinitions(byId("options"), run.options);
  byId("command").textContent = run.command;
  byId("island").hidden = !run.island;
}

function listen() {
  const events = new EventSource("events");
  events.addEventListener("message", (event) => {
    run = JSON.parse(event.data);
    showRun();
    if (run.live) return;
    events.close();
    byId("status").textContent = "finished";
  });
  events.addEventListener("error", () => (byId("status").textContent = "disconnected"));
}

copyOnClick(byId("copy-rle"), () => chosen?.file ?? "");
copyOnClick(byId("copy-command"), () => run.command);
showRun();
byId("stage").focus({ preventScroll: true });
if (run.live && location.protocol === "http:") listen();
