// What the winner of a classic run has from each of its parents.

import { byId, cellSquares, element, redrawIfChanged, setText, shape } from "./dom.js";
import { brief, counted, formatted } from "./numbers.js";
import { isAmong, placedCells } from "./shapes.js";
/** @import { Find, Run } from "./data.js" */

/**
 * A picture of one chromosome, which is the whole box in the centre of the universe.
 * @param {string} name
 * @param {Find} find
 * @param {Run["box"]} box
 * @param {Element[]} layers Its cells, in their colours.
 */
function portrait(name, find, [width, height], layers) {
  const viewBox = [-(width >> 1) - 0.5, -(height >> 1) - 0.5, width + 1, height + 1].join(" ");
  const picture = shape("svg", { viewBox, role: "img", "aria-label": name }, ...layers);
  const fitness = find.score === null ? "no fitness" : `fitness ${brief(find.score)}`;
  return element("figure", "", picture, element("figcaption", "", name), fitness);
}

/**
 * @param {Find} winner
 * @param {Find[]} parents The fitter of the two comes first.
 * @param {Run["box"]} box
 */
function showCrossover(winner, [fitter, other], box) {
  const ownCells = placedCells(winner.figures);
  const fitterCells = placedCells(fitter.figures);
  const otherCells = placedCells(other.figures);
  const isOwn = isAmong(ownCells);
  const isInFitter = isAmong(fitterCells);
  const isInOther = isAmong(otherCells);

  const fromBoth = ownCells.filter((cell) => isInFitter(cell) && isInOther(cell));
  const fromFitter = ownCells.filter((cell) => isInFitter(cell) && !isInOther(cell));
  const fromOther = ownCells.filter((cell) => !isInFitter(cell) && isInOther(cell));
  const made = ownCells.filter((cell) => !isInFitter(cell) && !isInOther(cell));
  const removed = fitterCells.filter((cell) => isInOther(cell) && !isOwn(cell));
  const areAlike = fitterCells.length === otherCells.length && fitterCells.every(isInOther);

  byId("family").replaceChildren(
    portrait("Fitter parent", fitter, box, [cellSquares(fitterCells, "first-cells")]),
    portrait("Other parent", other, box, [cellSquares(otherCells, "second-cells")]),
    portrait("Winner", winner, box, [
      cellSquares(fromBoth, "shared-cells"),
      cellSquares(fromFitter, "first-cells"),
      cellSquares(fromOther, "second-cells"),
      cellSquares(made, "mutated"),
      cellSquares(removed, "lost"),
    ]),
  );
  setText(
    "family-text",
    `Of the winner's live cells, both parents have ${formatted(fromBoth.length)} (grey), only the fitter has ` +
      `${formatted(fromFitter.length)} (blue), and only the other has ${formatted(fromOther.length)} (green). ` +
      `Mutation made ${counted(made.length, "cell")} (orange) and removed ${formatted(removed.length)} (outlined). ` +
      (areAlike
        ? "The two parents are identical, so crossover changed nothing. That is common once the chromosomes have become alike."
        : "Where the parents differ, a mutation looks like inheritance from one of them."),
  );
}

/**
 * @param {Find} winner
 * @param {Find} parent
 * @param {Run["box"]} box
 */
function showCopy(winner, parent, box) {
  const ownCells = placedCells(winner.figures);
  const parentCells = placedCells(parent.figures);
  const isOwn = isAmong(ownCells);
  const isInParent = isAmong(parentCells);

  const kept = ownCells.filter(isInParent);
  const made = ownCells.filter((cell) => !isInParent(cell));
  const removed = parentCells.filter((cell) => !isOwn(cell));

  byId("family").replaceChildren(
    portrait("Parent", parent, box, [cellSquares(parentCells, "first-cells")]),
    portrait("Winner", winner, box, [
      cellSquares(kept, "first-cells"),
      cellSquares(made, "mutated"),
      cellSquares(removed, "lost"),
    ]),
  );
  setText(
    "family-text",
    `The winner is a copy of one parent, without crossover, and has kept ${counted(kept.length, "cell")} (blue). ` +
      `Mutation made ${counted(made.length, "cell")} (orange) and removed ${formatted(removed.length)} (outlined).`,
  );
}

/**
 * A starting pattern is moved to the centre before it is mutated, so its cells cannot be set against its child's.
 * @param {Find} winner
 * @param {Find[]} parents
 */
function isMutatedCopy(winner, parents) {
  return winner.operator === "mutation" && parents.length === 1 && parents[0].generation > 0;
}

/** @param {Run} run */
export function showFamily({ top: [winner], parents, box }) {
  redrawIfChanged("family", [winner?.file, parents.length], (holder) => {
    holder.replaceChildren();
    if (!winner) {
      setText("family-text", "There is no winner.");
    } else if (parents.length === 2) {
      showCrossover(winner, parents, box);
    } else if (isMutatedCopy(winner, parents)) {
      showCopy(winner, parents[0], box);
    } else {
      setText("family-text", `The winner has no parents to show. ${winner.story.join(" ")}`);
    }
  });
}
