// The classic algorithm at work: selection in one generation, and what the winner has from each parent.

import { byId, cellSquares, element, redrawIfChanged, setText, shape } from "./dom.js";
import { placedCells } from "./life.js";
import { counted, formatted } from "./numbers.js";
/** @import { Find, Run, Selection } from "./data.js" */

/** It is drawn a unit to a pixel, so that its labels keep their size. @param {Selection} selection @param {number} width */
function selectionChart({ members, draws }, width) {
  const [left, right, top, bottom] = [52, width - 4, 10, 180];
  const highest = Math.max(...members.flatMap(([, probability, times]) => [probability, times / (draws || 1)]));
  const [pitch, y] = [(right - left) / members.length, (/** @type {number} */ share) => bottom - ((bottom - top) * share) / highest];
  const percent = (/** @type {number} */ share) => share.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
  const axis = [0, highest / 2, highest].flatMap((share) => [
    shape("line", { x1: left, x2: right, y1: y(share), y2: y(share) }),
    shape("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
  ]);
  const bars = members.flatMap(([fitness, probability, times], place) => [
    shape("rect", { x: left + place * pitch, y: y(probability), width: pitch * 0.85, height: bottom - y(probability) },
      shape("title", {}, `Fitness ${formatted(fitness)}: a chance of ${percent(probability)}, and drawn ${counted(times, "time")}`)),
    shape("circle", { cx: left + (place + 0.42) * pitch, cy: y(times / (draws || 1)), r: 2 }),
  ]);
  return shape("svg", { viewBox: `0 0 ${width} 204`, role: "img", "aria-label": "Each chromosome's chance of being drawn as a parent" }, ...axis, ...bars,
    shape("text", { x: left, y: 198 }, `fittest, ${formatted(members[0][0])}`),
    shape("text", { x: right, y: 198, "text-anchor": "end" }, `weakest, ${formatted(members[members.length - 1][0])}`));
}

/** @param {Find} winner @param {Find[]} parents @param {[number, number]} box */
function showFamily(winner, parents, [width, height]) {
  const [own, first, second] = [winner, ...parents].map((find) => placedCells(find.figures));
  const [inOwn, inFirst, inSecond] = [own, first, second].map((cells) => new Set(cells.map(String)));
  const ownFrom = (/** @type {boolean} */ fromFirst, /** @type {boolean} */ fromSecond) =>
    own.filter((cell) => inFirst.has(String(cell)) === fromFirst && inSecond.has(String(cell)) === fromSecond);
  const [shared, ofFirst, ofSecond, born] = [ownFrom(true, true), ownFrom(true, false), ownFrom(false, true), ownFrom(false, false)];
  const lost = first.filter((cell) => inSecond.has(String(cell)) && !inOwn.has(String(cell)));
  const viewBox = [-(width >> 1) - 0.5, -(height >> 1) - 0.5, width + 1, height + 1].join(" ");
  const picture = (/** @type {string} */ name, /** @type {Find} */ { score }, /** @type {Element[]} */ ...layers) =>
    element("figure", "", shape("svg", { viewBox, role: "img", "aria-label": name }, ...layers), element("figcaption", "", name), `score ${formatted(score)}`);
  byId("family").replaceChildren(
    picture("Fitter parent", parents[0], cellSquares(first, "first-cells")),
    picture("Other parent", parents[1], cellSquares(second, "second-cells")),
    picture("Winner", winner, cellSquares(shared, "shared-cells"), cellSquares(ofFirst, "first-cells"), cellSquares(ofSecond, "second-cells"), cellSquares(born, "mutated"), cellSquares(lost, "lost")),
  );
  setText("family-text", `Of the winner's live cells, both parents have ${shared.length} (grey), only the fitter has ${ofFirst.length} (blue), and only the other has ${ofSecond.length} (green). `
    + `Mutation made ${counted(born.length, "cell")} (orange) and removed ${lost.length} (outlined). Where the parents differ, a mutation looks like inheritance from one of them.`);
}

/** @param {Run} run */
export function showBreeding({ selection, top: [winner], parents, box }) {
  byId("breeding").hidden = !selection;
  if (!selection) return;
  const { generation, size, members, draws } = selection;
  setText("selection-text", `The ${counted(size, "chromosome")} of generation ${formatted(generation)}${members.length < size ? ", in an even sample" : ""}, and the ${counted(draws, "draw")} that choose the parents of the next.`);
  const width = byId("selection").clientWidth;
  redrawIfChanged("selection", [selection, width], (holder) => holder.replaceChildren(selectionChart(selection, width)));
  redrawIfChanged("family", [winner?.file, parents.length], (holder) => {
    holder.replaceChildren();
    if (parents.length === 2) showFamily(winner, parents, box);
    else setText("family-text", winner ? `The winner was not bred from two parents that are stored. It is ${winner.meaning}.` : "There is no winner.");
  });
}
