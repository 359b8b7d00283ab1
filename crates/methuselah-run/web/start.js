// The picture of a find's starting cells, with its late changes marked.

import { byId, cellSquares, setText, shape } from "./dom.js";
import { circleAround, extentOf, isAmong, objectExtents, placedCells } from "./shapes.js";
/** @import { Cell, Find, LateChange } from "./data.js" */

/** With more changes than this, or in a picture of more cells across, their numbers would hide the cells. */
const MOST_NUMBERED = 30;
const WIDEST_NUMBERED = 48;
/** The picture has this many empty cells around the pattern, on both sides together. */
const MARGIN = 4;

/**
 * The cells that a change's ring goes round: its object, and those that grow into it.
 * @param {LateChange} change
 */
function ringedCells(change) {
  return [...change.object, ...change.cells];
}

/**
 * The marked cells of a change, a ring for each of its images, and perhaps its number.
 * @param {LateChange} change
 * @param {string} label It is empty if the changes are not numbered.
 * @param {number} side That of the whole picture, in cells.
 * @param {(cell: Cell) => boolean} isPacked
 */
function changeGroup(change, label, side, isPacked) {
  const ownCells = change.cells.filter((cell) => !isPacked(cell));
  const group = shape("g", {}, cellSquares(ownCells, "added"));
  const packedCells = change.cells.filter(isPacked);
  if (packedCells.length > 0) group.append(cellSquares(packedCells, "packed"));

  for (const { x, y, radius } of objectExtents(ringedCells(change)).map(circleAround)) {
    group.append(shape("circle", { class: "ring", cx: x, cy: y, r: radius + side / 80 }));
  }
  if (label) {
    // Objects never overlap, although the cells that grow into them may. So a number goes by its object.
    const [image] = objectExtents(change.object);
    const x = circleAround(image).x;
    group.append(shape("text", { x, y: image.top - side / 40, "font-size": side / 20 }, label));
  }
  return group;
}

/**
 * The place of the change that is nearest to a click. Objects are smaller than a finger, so a tap may miss them all.
 * @param {MouseEvent} click
 * @param {SVGSVGElement} picture
 * @param {LateChange[]} changes
 */
function nearestChange(click, picture, changes) {
  const toCells = picture.getScreenCTM()?.inverse();
  const point = new DOMPoint(click.clientX, click.clientY).matrixTransform(toCells);
  /** @param {Cell} cell */
  const distanceTo = ([x, y]) => Math.hypot(x + 0.5 - point.x, y + 0.5 - point.y);
  const distances = changes.map((change) => Math.min(...change.object.map(distanceTo)));
  return distances.indexOf(Math.min(...distances));
}

/**
 * What the colours mean.
 * @param {Find} find
 * @param {LateChange[]} changes
 */
function colourKey(find, changes) {
  const sentences = ["These are the cells that it starts with."];
  if (changes.some((change) => change.restsFrom > 0)) {
    sentences.push("The search added the orange objects, and the outlined cells appear in the first generations.");
  } else if (changes.length > 0) {
    sentences.push("The search added the orange objects.");
  }
  if (find.packedCells.length > 0) {
    sentences.push("The green cells grow into a part of the pattern that did not fit in the box.");
  }
  if (changes.length > 0) sentences.push("Click an orange object to see the pattern run into it.");
  return sentences.join(" ");
}

/**
 * Draws a find's start. Returns the element of each change, in their order.
 * @param {Find} find
 * @param {LateChange[]} changes
 * @param {(place: number) => void} onPick It is told the place of a change that the reader clicks.
 */
export function showStart(find, changes, onPick) {
  const { x, y, width, height } = find.figures;
  const cells = placedCells(find.figures);
  const isOwn = isAmong(cells);
  const isPacked = isAmong(find.packedCells);
  const isMarked = isAmong(changes.flatMap((change) => change.cells));
  const grownCells = changes.flatMap((change) => change.object).filter((cell) => !isOwn(cell));

  // An object that stuck out of the box is outlined where it grows, so the picture needs room for it.
  const { left, top, right, bottom } = extentOf([[x, y], [x + width - 1, y + height - 1], ...grownCells]);
  const side = Math.max(right - left, bottom - top, 6) + MARGIN;
  const isNumbered = changes.length <= MOST_NUMBERED && side <= WIDEST_NUMBERED;
  const groups = changes.map((change, place) =>
    changeGroup(change, isNumbered ? String(place + 1) : "", side, isPacked),
  );

  const viewBox = [(left + right - side) / 2, (top + bottom - side) / 2, side, side].join(" ");
  const attributes = { viewBox, role: "img", "aria-label": "The starting cells" };
  const picture = /** @type {SVGSVGElement} */ (shape("svg", attributes));
  const rootCells = cells.filter((cell) => !isMarked(cell) && !isPacked(cell));
  picture.append(cellSquares(rootCells, "root"));
  picture.append(cellSquares(find.packedCells, "packed"));
  picture.append(cellSquares(grownCells, "grown"));
  picture.append(...groups);
  if (changes.length > 0) {
    picture.addEventListener("click", (click) => onPick(nearestChange(click, picture, changes)));
  }
  byId("start").replaceChildren(picture);
  setText("start-key", colourKey(find, changes));
  return groups;
}
