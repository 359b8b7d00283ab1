// How evolve made a find: its late changes, on its start, on the timeline, and as a stair of ancestors.

/**
 * @typedef {object} LateChange An object that an ancestor was given.
 * @property {number} id The ancestor's.
 * @property {[number, number][]} cells
 * @property {number} untouchedUntil Until this generation the ancestor is just its parent and the object.
 * @property {number | null} before The parent's lifespan.
 * @property {number | null} after The ancestor's own.
 */

/** With more changes than this, their numbers would hide the cells. */
const MAX_NUMBERED = 30;

/** @param {Figures} figures @returns {[number, number][]} */
function placedCells({ rle, x: left, y: top }) {
  return parseRle(rle).map(([x, y]) => [left + x, top + y]);
}

/** @param {[string, number][]} parts Each with its class and its share of the whole width. */
function bar(parts) {
  return element("span", "bar", ...parts.map(([className, share]) => {
    const part = element("span", className);
    part.style.width = `${100 * Math.max(0, share)}%`;
    return part;
  }));
}

class Making {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {LateChange[]} */
    this.changes = [];
    navigateByArrows(byId("marks"));
    navigateByArrows(byId("stairs"));
    byId("replay").addEventListener("click", () => player.replayVisit());
    player.onArrival = (change, generation) => this.tell(change, `Activity reaches it now, in generation ${formatted(generation)}.`);
  }

  /** @param {LateChange} change @param {string} moment */
  tell(change, moment) {
    const { cells, before, after } = change;
    const effect = before === null || after === null ? "" : ` Without it and the later changes, the life ends at ${formatted(before)}; with it, at ${formatted(after)}.`;
    setText("visit-text", `Change ${this.changes.indexOf(change) + 1} of ${this.changes.length}: ${counted(cells.length, "cell")}, there since the start. ${moment}${effect}`);
    byId("visit").hidden = false;
  }

  /** Makes a mark, of any kind, go to its change. @template {Element} Mark @param {Mark} mark @param {number} place */
  linked(mark, place) {
    const change = this.changes[place];
    mark.setAttribute("data-change", String(place));
    mark.setAttribute("aria-label", `Change ${place + 1}, reached after generation ${formatted(change.untouchedUntil)}`);
    mark.addEventListener("click", () => {
      for (const other of document.querySelectorAll("[data-change]")) other.setAttribute("aria-current", String(other.getAttribute("data-change") === String(place)));
      this.tell(change, "Computing the history up to it…");
      this.player.goTo(change);
      byId("player").scrollIntoView({ block: "nearest" });
    });
    return mark;
  }

  /** @param {Figures} figures */
  drawStart(figures) {
    const { x, y, width, height } = figures;
    const added = new Set(this.changes.flatMap((change) => change.cells.map(String)));
    const side = Math.max(width, height, 6) + 2;
    const marks = this.changes.map(({ cells }, place) => {
      // With a symmetry, the images of an object lie far apart, and the number goes on one of them.
      const near = cells.filter((cell) => Math.hypot(cell[0] - cells[0][0], cell[1] - cells[0][1]) < 9);
      const [cx, cy] = [0, 1].map((axis) => near.reduce((sum, cell) => sum + cell[axis], 0) / near.length + 0.5);
      const label = this.changes.length > MAX_NUMBERED ? [] : [shape("text", { x: cx, y: cy, "font-size": side / 20 }, String(place + 1))];
      return this.linked(shape("g", {}, cellSquares(cells, "added"), shape("circle", { class: "target", cx, cy, r: 2.6 }), ...label), place);
    });
    const viewBox = [x + (width - side) / 2, y + (height - side) / 2, side, side].join(" ");
    const root = cellSquares(placedCells(figures).filter((cell) => !added.has(String(cell))), "root");
    byId("start").replaceChildren(shape("svg", { viewBox, role: "img", "aria-label": "The starting cells" }, root, ...marks));
    setText("start-key", marks.length ? "Its start. Blue cells act first. Each orange object lies still until activity arrives; click one to go there." : "Its start.");
  }

  drawStairs() {
    const [first] = this.changes;
    const longest = Math.max(...this.changes.flatMap(({ before, after }) => [before ?? 0, after ?? 0]));
    const row = (/** @type {string} */ name, /** @type {number} */ inherited, /** @type {number | null} */ lifespan) =>
      [name, bar([["inherited", inherited / longest], ["own", ((lifespan ?? longest) - inherited) / longest]]), element("span", "amount", formatted(lifespan))];
    const rows = this.changes.map((change, place) => this.linked(element("button", "", ...row(`Change ${place + 1}`, change.untouchedUntil, change.after)), place));
    byId("stairs").replaceChildren(...[element("div", "row", ...row("Blue cells", 0, first.before)), ...rows].map((line) => element("li", "", line)));
    keepOneTabStop(byId("stairs"));
    setText("making-text", `The search put an object where activity would arrive only after generation ${formatted(first.untouchedUntil)}. `
      + "Until then the child repeats its parent's life, and from there it gets a new chance. "
      + `This pattern has ${counted(this.changes.length, "such late change")}, each picked from many that were tried.`);
  }

  /** @param {Figures} figures @param {LateChange[]} changes */
  show(figures, changes) {
    this.changes = changes;
    byId("visit").hidden = true;
    byId("making").hidden = changes.length === 0;
    this.drawStart(figures);
    byId("marks").replaceChildren(...changes.map(({ untouchedUntil }, place) => {
      const mark = this.linked(element("button", "", "▼"), place);
      mark.title = mark.ariaLabel ?? "";
      mark.style.left = `${(100 * untouchedUntil) / (figures.lifespan || Infinity)}%`;
      return mark;
    }));
    keepOneTabStop(byId("marks"));
    if (changes.length) this.drawStairs();
  }
}

/** The winner's lifespan beside well-known ones. @param {Run} run */
function showScale({ top: [winner], yardsticks }) {
  byId("scale").hidden = !winner || yardsticks.length === 0;
  if (byId("scale").hidden) return;
  const { lifespan, initial_cells, width, height } = winner.figures;
  /** @type {Yardstick} */
  const own = ["This winner", lifespan ?? 0, `${counted(initial_cells, "cell")}, ${width}×${height}`];
  const all = [...yardsticks, own].sort((a, b) => a[1] - b[1]);
  redrawIfChanged("yardsticks", all, (list) => list.replaceChildren(...all.map((entry) => {
    const [name, generations, origin] = entry;
    const length = bar([[entry === own ? "own" : "inherited", generations / all[all.length - 1][1]]]);
    return element("li", entry === own ? "winner" : "", element("span", "", `${name} `, element("span", "hint", origin)), length, element("span", "amount", formatted(generations)));
  })));
  setText("scale-note", winner.operator === "soup" ? "" : "The winner is not a random soup, so it does not compete for the soups' records. A wider box also makes a long life easier to find.");
}
