// How evolve made a find: its late changes, on its start, on the timeline, and as a stair of ancestors.

import { bar, byId, cellSquares, element, goToPlayer, keepOneTabStop, navigateByArrows, setText, shape } from "./dom.js";
import { placedCells } from "./life.js";
import { counted, formatted } from "./numbers.js";
import { extentOf, objectsOf } from "./timeline.js";
/** @import { Figures, LateChange } from "./data.js" */
/** @import { Player } from "./player.js" */

/** With more changes than this, or in a wider box, their numbers would hide the cells. */
const MAX_NUMBERED = 30;
const WIDEST_NUMBERED = 48;
/** In pixels: what a mark on the timeline takes, as in the style sheet. */
const MARK_SIZE = 18;

export class Making {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {LateChange[]} */
    this.changes = [];
    this.lifespan = 0;
    navigateByArrows(byId("marks"), false);
    navigateByArrows(byId("stairs"));
    byId("replay").addEventListener("click", () => player.replayVisit());
    player.onArrival = (change, generation) => this.tell(change, `Activity reaches it in generation ${formatted(generation)}.`);
    player.onVisitEnd = () => {
      byId("visit").hidden = true;
      this.markCurrent(null);
    };
    new ResizeObserver(() => requestAnimationFrame(() => this.placeMarks())).observe(byId("scrubber"));
  }

  /** @param {LateChange} change @param {string} moment */
  tell(change, moment) {
    const { cells, before, after } = change;
    const effect = before === null || after === null ? "" : ` Without it and the later changes, the life ends at ${formatted(before)}; with it, at ${formatted(after)}.`;
    const reason = (after ?? 0) < (before ?? 0) ? " It was kept because activity comes back to the box, where the next change gains more." : "";
    setText("visit-text", `Change ${this.changes.indexOf(change) + 1} of ${this.changes.length}: ${counted(cells.length, "cell")}, there since the start. ${moment}${effect}${change === this.changes.at(-1) ? "" : reason}`);
    byId("visit").hidden = false;
  }

  /** @param {number | null} place */
  markCurrent(place) {
    for (const mark of document.querySelectorAll("[data-change]")) mark.setAttribute("aria-current", String(mark.getAttribute("data-change") === String(place)));
  }

  /** @param {number} place */
  visit(place) {
    this.markCurrent(place);
    this.tell(this.changes[place], "Computing the history up to it…");
    this.player.goTo(this.changes[place]);
    goToPlayer();
  }

  /** @template {Element} Mark @param {Mark} mark @param {number} place */
  labelled(mark, place) {
    mark.setAttribute("data-change", String(place));
    mark.setAttribute("aria-label", `Change ${place + 1}, reached after generation ${formatted(this.changes[place].untouchedUntil)}`);
    return mark;
  }

  /** @param {string | Node} content @param {number} place @param {...(Node | string)} more */
  button(content, place, ...more) {
    const button = this.labelled(element("button", "", content, ...more), place);
    button.addEventListener("click", () => this.visit(place));
    return button;
  }

  /** Objects are smaller than a finger, so a tap goes to the nearest. @param {MouseEvent} event @param {SVGSVGElement} picture */
  visitNearest({ clientX, clientY }, picture) {
    const at = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    const distances = this.changes.map(({ cells }) => Math.min(...cells.map(([x, y]) => Math.hypot(x + 0.5 - at.x, y + 0.5 - at.y))));
    if (distances.length) this.visit(distances.indexOf(Math.min(...distances)));
  }

  /** @param {Figures} figures */
  drawStart(figures) {
    const { x, y, width, height } = figures;
    const [cells, added] = [placedCells(figures), new Set(this.changes.flatMap((change) => change.cells.map(String)))];
    const [own, side] = [new Set(cells.map(String)), Math.max(width, height, 6) + 4];
    const isNumbered = this.changes.length <= MAX_NUMBERED && side <= WIDEST_NUMBERED;
    const marks = this.changes.map((change, place) => {
      const images = objectsOf(change.cells).map(extentOf);
      const rings = images.map(({ left, top, right, bottom }) =>
        shape("circle", { class: "ring", cx: (left + right) / 2, cy: (top + bottom) / 2, r: Math.hypot(right - left, bottom - top) / 2 + side / 80 }));
      const label = shape("text", { x: (images[0].left + images[0].right) / 2, y: images[0].top - side / 40, "font-size": side / 20 }, String(place + 1));
      // A mutation, or packing, may have taken some of its cells.
      const squares = cellSquares(change.cells.filter((cell) => own.has(String(cell))), "added");
      return this.labelled(shape("g", {}, squares, ...rings, ...(isNumbered ? [label] : [])), place);
    });
    const viewBox = [x + (width - side) / 2, y + (height - side) / 2, side, side].join(" ");
    const root = cellSquares(cells.filter((cell) => !added.has(String(cell))), "root");
    const picture = /** @type {SVGSVGElement} */ (shape("svg", { viewBox, role: "img", "aria-label": "The starting cells" }, root, ...marks));
    picture.addEventListener("click", (event) => this.visitNearest(event, picture));
    byId("start").replaceChildren(picture);
    setText("start-key", marks.length ? "Its start. Blue cells act first. Each orange object lies still until activity arrives; click one to go there." : "Its start.");
  }

  /** A mark that would cover another goes in a row above it. */
  placeMarks() {
    const [holder, marks] = [byId("marks"), [...byId("marks").querySelectorAll("button")]];
    /** Where the last mark of each row is. @type {number[]} */
    const ends = [];
    marks.forEach((mark, place) => {
      const share = Math.min(1, this.changes[place].untouchedUntil / (this.lifespan || Infinity));
      const free = ends.findIndex((end) => share * holder.clientWidth - end >= MARK_SIZE);
      const row = free < 0 ? ends.length : free;
      ends[row] = share * holder.clientWidth;
      [mark.style.left, mark.style.bottom] = [`${100 * share}%`, `${row * MARK_SIZE}px`];
    });
    holder.style.height = `${ends.length * MARK_SIZE}px`;
  }

  drawStairs() {
    const [first] = this.changes;
    const longest = Math.max(...this.changes.flatMap(({ before, after }) => [before ?? 0, after ?? 0]));
    const row = (/** @type {number} */ inherited, /** @type {number | null} */ lifespan) =>
      [bar([["inherited", inherited / longest], ["own", ((lifespan ?? longest) - inherited) / longest]]), element("span", "amount", formatted(lifespan))];
    const rows = this.changes.map((change, place) => this.button(`Change ${place + 1}`, place, ...row(change.untouchedUntil, change.after)));
    byId("stairs").replaceChildren(...[element("div", "row", "Blue cells", ...row(0, first.before)), ...rows].map((line) => element("li", "", line)));
    keepOneTabStop(byId("stairs"));
    setText("making-text", `The search put an object where activity would arrive only after generation ${formatted(first.untouchedUntil)}. `
      + "Until then the child repeats its parent's life, and from there it gets a new chance. "
      + (this.changes.length === 1
        ? "This pattern has one late change of that kind, picked from many that were tried."
        : `This pattern has ${this.changes.length} late changes of that kind, each picked from many that were tried. `
          + "A change may shorten the life and still be kept, if activity then comes back to the box late, where another can be made."));
  }

  /** @param {Figures} figures @param {LateChange[]} changes */
  show(figures, changes) {
    [this.changes, this.lifespan] = [changes, figures.lifespan ?? 0];
    byId("making").hidden = changes.length === 0;
    this.drawStart(figures);
    byId("marks").replaceChildren(...changes.map((_, place) => {
      const mark = this.button("▼", place);
      mark.title = mark.ariaLabel ?? "";
      return mark;
    }));
    this.placeMarks();
    keepOneTabStop(byId("marks"));
    if (changes.length) this.drawStairs();
  }
}
