// How a find was made: its story, and its late changes on its start, on the timeline and as a stair of lifespans.

import { byId, element, goToPlayer, keepOneTabStop, navigateByArrows, setText } from "./dom.js";
import { counted, formatted } from "./numbers.js";
import { showStart } from "./start.js";
/** @import { Find, LateChange } from "./data.js" */
/** @import { Player } from "./player.js" */

/** The side of a mark on the timeline, in pixels, as the style sheet has it. */
const MARK_SIZE = 18;

/**
 * @param {string} className
 * @param {number} share The part of the bar's whole width that it takes.
 */
function barPart(className, share) {
  const part = element("span", className);
  part.style.width = `${100 * Math.max(0, share)}%`;
  return part;
}

/**
 * One step of the stair: a bar as long as a life, and its lifespan.
 * @param {number} inherited The generations that are the same as in the step above.
 * @param {number | null} lifespan It is null for a life that does not settle, whose bar has the whole width.
 * @param {number} longest The lifespan of a bar of the whole width.
 */
function stairStep(inherited, lifespan, longest) {
  const own = (lifespan ?? longest) - inherited;
  const bar = element("span", "bar", barPart("inherited", inherited / longest), barPart("own", own / longest));
  return [bar, element("span", "amount", lifespan === null ? "unsettled" : formatted(lifespan))];
}

/**
 * What a change does to the lifespan.
 * @param {LateChange} change
 * @param {boolean} isLast
 */
function effectOf({ before, after }, isLast) {
  if (before === null || after === null) return "";
  const without = counted(before, "generation");
  if (isLast) return `Without this object the lifespan would be ${without}, and with it ${formatted(after)}.`;
  const effect = `Leaving the later changes aside, this one takes the lifespan from ${without} to ${formatted(after)}.`;
  if (after >= before) return effect;
  return `${effect} The search kept it because the pattern then returns to the box, where the next change gains more.`;
}

/** @param {LateChange[]} changes There is at least one. */
function explanation(changes) {
  const idea =
    "A late change is a small object, such as a block, that the search puts where the spreading pattern arrives " +
    "only late in its life. Until the two collide, the pattern lives just as it would without the object. The " +
    "collision then sends it on a new course, which may last longer.";
  const untouched = `until after generation ${formatted(changes[0].untouchedUntil)}`;
  if (changes.length === 1) {
    const choice = "This pattern has one late change, picked from many that were tried.";
    return `${idea} ${choice} Nothing touches it ${untouched}.`;
  }
  return (
    `${idea} This pattern has ${changes.length} late changes, each picked from many that were tried. Nothing touches ` +
    `the first ${untouched}. The search may keep a change that shortens the life, if the pattern then returns to ` +
    "the box late, where another object can be added."
  );
}

export class Making {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /**
     * Those of the find that is shown. A change is known by its place in this list.
     * @type {LateChange[]}
     */
    this.changes = [];

    navigateByArrows(byId("marks"), ["Home", "End"]);
    navigateByArrows(byId("stairs"));
    byId("replay").addEventListener("click", () => player.replayVisit());
    player.onArrival = (change, generation) => {
      const moment =
        generation === null
          ? `Nothing touches the object until after generation ${formatted(change.untouchedUntil)}.`
          : `The pattern runs into the object in generation ${formatted(generation)}.`;
      this.tell(this.changes.indexOf(change), moment);
    };
    player.onVisitEnd = () => {
      byId("visit").hidden = true;
      this.markCurrent(null);
    };
    // Placing the marks changes sizes, which an observer of sizes may not do at once.
    new ResizeObserver(() => requestAnimationFrame(() => this.placeMarks())).observe(byId("scrubber"));
  }

  /**
   * Shows the caption of a change under the picture.
   * @param {number} place
   * @param {string} moment A sentence on when activity reaches it.
   */
  tell(place, moment) {
    const { changes } = this;
    const change = changes[place];
    const effect = effectOf(change, place === changes.length - 1);
    setText("visit-text", `Change ${place + 1} of ${changes.length}. ${change.account} ${moment} ${effect}`.trim());
    byId("visit").hidden = false;
  }

  /** @param {number | null} place That of the change to highlight wherever it is shown. */
  markCurrent(place) {
    for (const mark of document.querySelectorAll("[data-change]")) {
      const isCurrent = mark.getAttribute("data-change") === String(place);
      mark.setAttribute("aria-current", String(isCurrent));
    }
  }

  /** @param {number} place */
  visit(place) {
    this.markCurrent(place);
    this.tell(place, "Running the pattern up to the collision…");
    this.player.goTo(this.changes[place]);
    goToPlayer();
  }

  /**
   * Makes an element stand for a change.
   * @param {Element} mark
   * @param {number} place
   */
  label(mark, place) {
    const generation = formatted(this.changes[place].untouchedUntil);
    mark.setAttribute("data-change", String(place));
    mark.setAttribute("aria-label", `Change ${place + 1}, untouched until generation ${generation}`);
  }

  /**
   * A button that goes to a change.
   * @param {number} place
   * @param {...(Node | string)} content
   */
  button(place, ...content) {
    const button = element("button", "", ...content);
    this.label(button, place);
    button.addEventListener("click", () => this.visit(place));
    return button;
  }

  drawMarks() {
    const holder = byId("marks");
    holder.replaceChildren();
    for (const place of this.changes.keys()) {
      const mark = this.button(place, "▼");
      mark.title = mark.ariaLabel ?? "";
      holder.append(mark);
    }
    this.placeMarks();
    keepOneTabStop(holder);
  }

  /** Puts each mark over its generation. One that would cover another goes in a row above it. */
  placeMarks() {
    const holder = byId("marks");
    const length = this.player.timeline?.length ?? Infinity;
    /**
     * For each row, the pixel at which its last mark is.
     * @type {number[]}
     */
    const rowEnds = [];
    for (const [place, mark] of holder.querySelectorAll("button").entries()) {
      const share = Math.min(1, this.changes[place].untouchedUntil / length);
      const x = share * holder.clientWidth;
      const freeRow = rowEnds.findIndex((end) => x - end >= MARK_SIZE);
      const row = freeRow < 0 ? rowEnds.length : freeRow;
      rowEnds[row] = x;
      mark.style.left = `${100 * share}%`;
      mark.style.bottom = `${row * MARK_SIZE}px`;
    }
    holder.style.height = `${rowEnds.length * MARK_SIZE}px`;
  }

  drawStairs() {
    const { changes } = this;
    const lengths = changes.flatMap((change) => [change.before ?? 0, change.after ?? 0, change.untouchedUntil]);
    const longest = Math.max(1, ...lengths);
    const unchanged = element("div", "row", "No change", ...stairStep(0, changes[0].before, longest));
    const stairs = byId("stairs");
    stairs.append(element("li", "", unchanged));
    for (const [place, change] of changes.entries()) {
      const step = stairStep(change.untouchedUntil, change.after, longest);
      stairs.append(element("li", "", this.button(place, `Change ${place + 1}`, ...step)));
    }
    keepOneTabStop(stairs);
  }

  /**
   * The player must have the find already.
   * @param {Find} find
   * @param {LateChange[]} changes
   */
  show(find, changes) {
    this.changes = changes;
    const groups = showStart(find, changes, (place) => this.visit(place));
    for (const [place, group] of groups.entries()) this.label(group, place);
    this.drawMarks();

    setText("story", find.story.join(" "));
    byId("making").hidden = changes.length === 0;
    setText("making-text", changes.length > 0 ? explanation(changes) : "");
    byId("stairs").replaceChildren();
    if (changes.length > 0) this.drawStairs();
  }
}
