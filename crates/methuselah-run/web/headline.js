// The answers that a reader comes for: what was sought, how good the winner is, whether it is new, and whether to go on.

import { bar, byId, element, redrawIfChanged, setText } from "./dom.js";
import { counted, duration, formatted } from "./numbers.js";
/** @import { Find, PublishedRecord, Run, Yardstick } from "./data.js" */

/** @type {Record<string, string>} */
const UNITS = {
  "lifespan": "generations of life",
  "diehard": "generations, and then it dies out",
  "total-cells": "live cells, summed over its life",
  "peak-cells": "live cells at its peak",
  "final-cells": "cells left at the end",
};

/** @param {number} lifespan @param {PublishedRecord} record */
function comparison(lifespan, { name, cells, width, height, lifespan: published }) {
  const verdict = lifespan > published ? `${formatted(lifespan - published)} longer than` : lifespan === published ? "As long as" : `${Math.floor((100 * lifespan) / published)}% of`;
  return `${verdict} the best published life that starts no larger: ${formatted(published)}, by ${name} (${cells} cells, ${width}×${height}).`;
}

/** @param {Run} run @param {Find} winner */
function showWinner({ objective, bestKnown }, { score, figures }) {
  const { lifespan, initial_cells, width, height, relative_of } = figures;
  setText("score", formatted(score));
  setText("score-unit", UNITS[objective] ?? `for ${objective}`);
  const life = ["lifespan", "diehard"].includes(objective) ? "From" : `It lives ${counted(lifespan ?? 0, "generation")}, from`;
  setText("origin", `${life} ${counted(initial_cells, "cell")} in ${width}×${height}.`);
  setText("comparison", bestKnown ? comparison(lifespan ?? 0, bestKnown) : "No published record applies: ours are for Life on the plane, from 5 cells.");
  setText("record-source", bestKnown ? `A lower bound, from ${bestKnown.source}.` : "");
  setText("novelty", relative_of ? `Not new: it ends as ${relative_of} does.` : "It ends unlike the famous patterns, and any given as known.");
}

/** @param {Run} run */
function showProgress({ seconds, evaluations, generations, gains, proof }) {
  const rate = Math.round(evaluations / Math.max(seconds, 0.001));
  setText("summary", `${counted(evaluations, "candidate")} tried in ${duration(seconds)}: ${formatted(rate)} a second, in ${counted(generations, "search generation")}.`);
  const last = gains.at(-1)?.[0];
  setText("last-gain", proof ?? (last === undefined ? "" : `The best last rose after ${duration(last)}, and not in the ${duration(Math.max(0, seconds - last))} since.`));
}

/** @param {Run} run */
export function showStatus({ title, status, top: [winner] }) {
  const isSilent = status.startsWith("no news");
  document.title = [status && `[${isSilent ? "no news" : status}]`, winner && `${formatted(winner.score)} ·`, `${title} · methuselah`].filter(Boolean).join(" ");
  setText("status", status);
  byId("status").dataset.kind = isSilent ? "silent" : status;
}

/** The winner's lifespan beside published ones. @param {Run} run */
function showScale({ top: [winner], yardsticks, caveat }) {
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
  const warning = ["soup", "enumeration"].includes(winner.operator) ? "" : " The winner is not a random soup, so it does not compete for the soups' records. A wider box also makes a long life easier to find.";
  setText("scale-note", `${caveat} \`methuselah records\` lists them all.${warning}`);
}

/** @param {Run} run */
export function showHeadline(run) {
  const { top: [winner], live, seconds } = run;
  showStatus(run);
  setText("title", run.title);
  setText("opening", `A methuselah is a small pattern in Conway's Game of Life that lives very long before it settles; this run ${live ? "is looking" : "looked"} for the pattern ${run.purpose}.`);
  if (winner) showWinner(run, winner);
  showProgress(run);
  showScale(run);
  const error = run.status === "disconnected" ? "The search no longer answers. This page will follow it if it is resumed on the same port." : run.error;
  byId("error").hidden = !error;
  setText("error", error ?? "");
  byId("empty").hidden = Boolean(winner);
  setText("empty", live && seconds < 2 ? "The first candidates are being run." : `There is no winner${live ? " yet" : ""}, because ${run.remedy}.`);
}
