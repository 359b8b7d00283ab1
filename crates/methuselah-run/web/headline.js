// The answers that a reader comes for: what was sought and how, how good the winner is, and whether to go on.

import { byId, element, fillDefinitions, redrawIfChanged, setProse, setText, withCode } from "./dom.js";
import { counted, duration, formatted } from "./numbers.js";
/** @import { Figures, Find, Run } from "./data.js" */

/**
 * For each objective, the words that follow its score.
 * @type {Record<string, string>}
 */
const UNITS = {
  "lifespan": "generations of life",
  "diehard": "generations, and then it dies out",
  "total-cells": "live cells, added up over its life",
  "peak-cells": "live cells at its peak",
  "final-cells": "cells left at the end",
};

/** For this many seconds, a live search is not asked why it has no winner. */
const STARTING_SECONDS = 2;

/**
 * The winner's start, and its lifespan unless the score is that.
 * @param {Figures} figures
 * @param {string} objective
 */
function startSentence({ lifespan, outcome, initial_cells, width, height }, objective) {
  const start = `${counted(initial_cells, "cell")} in a box of ${width}×${height}`;
  if (objective === "lifespan" || objective === "diehard") return `The winner starts from ${start}.`;
  if (lifespan !== null) return `The winner starts from ${start}, and lives ${counted(lifespan, "generation")}.`;
  if (outcome === "growing") return `The winner starts from ${start}, and grows for ever.`;
  return `The winner starts from ${start}, and had not settled when the search stopped running it.`;
}

/**
 * Whether the winner is a known pattern. That it is not matters only to a hunter, and only if it has an ending.
 * @param {Figures} figures
 * @param {Run} run
 */
function novelty({ relative_of, fingerprint, rule }, run) {
  if (relative_of) return `It is not new: it ends in the same way as ${relative_of}.`;
  if (run.strategy === "classic" || !fingerprint) return "";
  if (rule !== "B3/S23") return "We know no published patterns of this rule, so it may have been found before.";
  return "It does not end like any famous pattern that we know, or like any that you gave to the search as known.";
}

/**
 * @param {Find} winner
 * @param {Run} run
 */
function showWinner({ score, figures }, run) {
  setText("score", formatted(score));
  setText("score-unit", UNITS[run.objective] ?? `is the winner's value of ${run.objective}`);
  setText("origin", startSentence(figures, run.objective));
  setText("novelty", novelty(figures, run));
}

/**
 * Fills a card with paragraphs, and hides it if there are none.
 * @param {string} cardId
 * @param {string} holderId That of the element that holds the paragraphs, which may be the card itself.
 * @param {string[]} paragraphs
 */
function showParagraphs(cardId, holderId, paragraphs) {
  byId(cardId).hidden = paragraphs.length === 0;
  redrawIfChanged(holderId, paragraphs, (holder) => {
    holder.replaceChildren(...paragraphs.map((paragraph) => element("p", "", ...withCode(paragraph))));
  });
}

/** @param {Run} run */
function showProgress({ seconds, evaluations, generations, proof, lastGain, outlook, live }) {
  setProse("last-gain", proof ?? lastGain);
  setProse("outlook", live && outlook ? `${outlook}.` : null);
  const rate = Math.round(evaluations / Math.max(seconds, 0.001));
  const work = `The search tried ${counted(evaluations, "candidate")} in ${counted(generations, "search generation")}.`;
  setText("summary", `${work} That took ${duration(seconds)}, at ${formatted(rate)} candidates a second.`);
}

/**
 * Shows the status on the badge and in the tab's title.
 * @param {Run} run
 */
export function showStatus({ title, status, top: [winner] }) {
  const isSilent = status.startsWith("no news");
  const parts = [];
  if (status) parts.push(`[${isSilent ? "no news" : status}]`);
  if (winner) parts.push(`${formatted(winner.score)} ·`);
  parts.push(`${title} · methuselah`);
  document.title = parts.join(" ");
  setText("status", status);
  byId("status").dataset.kind = isSilent ? "silent" : status;
}

/**
 * Says why the search has ended, and on a served page how to go on.
 * @param {Run} run
 */
function showEnding({ status, error, ending, resumeCommand }) {
  const goOn =
    resumeCommand &&
    `To continue, run \`${resumeCommand}\` in the folder where you started the search. This page will then update.`;
  if (status === "disconnected") {
    const loss =
      "The search no longer answers. It saves only now and then, so its last finds, and the best that is shown " +
      "here, may not have been saved.";
    setProse("error", loss, goOn);
  } else {
    setProse("error", error);
  }
  setProse("ending", ending, ending && goOn);
}

/** @param {Run} run */
function showLackOfWinner({ top, live, seconds, remedy }) {
  if (top.length > 0) {
    setProse("empty");
  } else if (live && seconds < STARTING_SECONDS) {
    setProse("empty", "The first candidates are being run.");
  } else {
    setProse("empty", `There is no winner${live ? " yet" : ""}, because ${remedy}.`);
  }
}

/**
 * The steps of the classic algorithm, as this run has set them.
 * @param {Run} run
 */
function showSettings({ settings }) {
  byId("algorithm").hidden = settings.length === 0;
  redrawIfChanged("settings", settings, (list) => fillDefinitions(list, settings));
}

/** @param {Run} run */
export function showHeadline(run) {
  const [winner] = run.top;
  showStatus(run);
  setText("title", run.title);
  const subject = "A methuselah is a small pattern in Conway's Game of Life that takes very long to settle down.";
  setText("opening", `${subject} This run ${run.live ? "is looking" : "looked"} for the pattern ${run.purpose}.`);
  setText("strategy", run.strategyInWords);
  if (winner) showWinner(winner, run);
  showParagraphs("published", "comparison", run.published);
  showProgress(run);
  showParagraphs("start-verdict", "start-verdict", run.startVerdict);
  setProse("warning", run.warning);
  showEnding(run);
  showLackOfWinner(run);
  showSettings(run);
}
