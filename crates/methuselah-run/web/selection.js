// How the classic algorithm chose its parents: a bar for each chromosome, in a generation that the reader can pick.

import { axisWidth } from "./axes.js";
import { byId, moveByKey, redrawIfChanged, setProse, setText, shape } from "./dom.js";
import { brief, clamp, counted, formatted, percent } from "./numbers.js";
/** @import { Member, Run, Selection } from "./data.js" */

/** The heights, in pixels from the chart's top, of the tallest bar, of the foot of the bars, and of the chart. */
const TOP = 10;
const FOOT = 180;
const HEIGHT = 204;
/** The part of a bar's place that it fills. */
const BAR_SHARE = 0.85;

/** @param {Member} member */
function fitnessOf([fitness]) {
  return fitness === null ? "no fitness" : `fitness ${formatted(fitness)}`;
}

/**
 * The label under one end of the chart.
 * @param {string} end
 * @param {Member} member
 */
function endLabel(end, [fitness]) {
  return fitness === null ? `${end}: no fitness` : `${end}: ${brief(fitness)}`;
}

/**
 * The chart is drawn with a unit to a pixel, so that its labels keep their size on any screen.
 * @param {Selection} selection
 * @param {number} width In pixels.
 */
function drawChart({ members, draws }, width) {
  /** @param {Member} member */
  const shareOfDraws = ([, , timesChosen]) => timesChosen / (draws || 1);
  const highest = Math.max(...members.map(([, probability]) => probability), ...members.map(shareOfDraws)) || 1;
  const ticks = [0, highest / 2, highest];
  const left = axisWidth(ticks.map(percent));
  const right = width - 4;
  const pitch = (right - left) / members.length;
  /** @param {number} share */
  const heightOf = (share) => ((FOOT - TOP) * share) / highest;

  const chart = shape("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, "aria-hidden": "true" });
  for (const share of ticks) {
    const y = FOOT - heightOf(share);
    chart.append(shape("line", { x1: left, x2: right, y1: y, y2: y }));
    chart.append(shape("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, percent(share)));
  }
  for (const [place, member] of members.entries()) {
    const [, probability] = member;
    const x = left + place * pitch;
    const height = heightOf(probability);
    const barWidth = pitch * BAR_SHARE;
    chart.append(shape("rect", { x, y: FOOT - height, width: barWidth, height }));
    chart.append(shape("circle", { cx: x + barWidth / 2, cy: FOOT - heightOf(shareOfDraws(member)), r: 2 }));
  }
  const y = HEIGHT - 6;
  chart.append(shape("text", { x: 0, y }, endLabel("fittest", members[0])));
  chart.append(shape("text", { x: right, y, "text-anchor": "end" }, endLabel("weakest", members[members.length - 1])));
  return chart;
}

/**
 * Says which generations cannot be stepped to, if there are any.
 * @param {Run} run
 */
function gapsNote({ logExtent, selection }) {
  if (!logExtent) return "To step through the earlier search generations here, run the search with `--log-population`.";
  const notes = [];
  if (logExtent.stride > 1) {
    const kept = `only one search generation in ${formatted(logExtent.stride)}`;
    notes.push(`To stay small, this page has ${kept}, and the last. The others are in \`population.csv\`.`);
  }
  if (selection && logExtent.lastLogged < selection.generation) {
    const last = formatted(logExtent.lastLogged);
    notes.push(`The log was full after search generation ${last}, so later ones are left out.`);
  }
  return notes.join(" ");
}

/**
 * The generation of a logged selection. It is the first field, so the rest of the text need not be parsed.
 * @param {string} json
 */
function generationOf(json) {
  return parseInt(json.slice(json.indexOf(":") + 1));
}

export class SelectionChart {
  constructor() {
    /** @type {Run | null} */
    this.run = null;
    /**
     * The generations that can be shown, the earliest first.
     * @type {number[]}
     */
    this.generations = [];
    /**
     * The selection that the reader has held or stepped to. Without one, the chart follows the latest.
     * @type {Selection | null}
     */
    this.held = null;
    /** The place of the bar whose figures are written out, counted from the fittest. */
    this.barPlace = 0;

    this.slider = /** @type {HTMLInputElement} */ (byId("selection-slider"));
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
    byId("selection-back").addEventListener("click", () => this.stepBack());
    byId("selection-forward").addEventListener("click", () => this.stepForward());
    byId("selection-hold").addEventListener("click", () => this.hold(this.held ? null : this.shown));

    const holder = byId("selection");
    holder.addEventListener("pointerdown", (event) => this.pointAt(event));
    holder.addEventListener("pointermove", (event) => this.pointAt(event));
    holder.addEventListener("keydown", (event) => {
      moveByKey(event, this.barPlace, this.shown?.members.length ?? 0, (place) => this.readBar(place));
    });
    addEventListener("resize", () => this.draw());
  }

  get shown() {
    return this.held ?? this.run?.selection ?? null;
  }

  /** @param {Selection | null} selection The one to stay on, or null to follow the latest. */
  hold(selection) {
    this.held = selection;
    this.draw();
  }

  /** @param {number} place A place in `generations`. Nothing happens if there is none such. */
  goTo(place) {
    if (!this.run || !(place in this.generations)) return;
    const json = this.run.selectionLog[place];
    this.hold(json ? JSON.parse(json) : this.run.selection);
  }

  stepBack() {
    const present = this.shown?.generation ?? 0;
    this.goTo(this.generations.findLastIndex((generation) => generation < present));
  }

  stepForward() {
    const present = this.shown?.generation ?? 0;
    this.goTo(this.generations.findIndex((generation) => generation > present));
  }

  /**
   * Reads the bar that is nearest to a pointer. Bars are thinner than a finger, and some have no height.
   * @param {PointerEvent} event
   */
  pointAt(event) {
    const bars = byId("selection").querySelectorAll("rect");
    if (bars.length === 0) return;
    const left = bars[0].getBoundingClientRect().left;
    const right = bars[bars.length - 1].getBoundingClientRect().right;
    this.readBar(Math.floor((bars.length * (event.clientX - left)) / (right - left)));
  }

  /**
   * Highlights one bar, and writes out its figures.
   * @param {number} place
   */
  readBar(place) {
    if (!this.shown) return;
    const { members } = this.shown;
    this.barPlace = clamp(place, 0, members.length - 1);
    for (const [barPlace, bar] of byId("selection").querySelectorAll("rect").entries()) {
      bar.classList.toggle("read", barPlace === this.barPlace);
    }
    const member = members[this.barPlace];
    const [, probability, timesChosen] = member;
    const name = `Bar ${this.barPlace + 1} of ${members.length}`;
    const chance = `Its chance in each draw was ${percent(probability)}`;
    const luck = `it was drawn ${counted(timesChosen, "time")}`;
    setText("selection-bar", `${name} has ${fitnessOf(member)}. ${chance}, and ${luck}.`);
  }

  /**
   * @param {Run} run
   * @param {number} present The generation that is shown.
   */
  showControls(run, present) {
    const { generations } = this;
    const canStep = run.logExtent !== null;
    for (const id of ["selection-back", "selection-slider", "selection-forward"]) byId(id).hidden = !canStep;
    this.slider.max = String(generations.length - 1);
    this.slider.value = String(generations.findLastIndex((generation) => generation <= present));
    this.slider.setAttribute("aria-valuetext", `generation ${formatted(present)}`);
    // A button that is disabled outright would lose the focus.
    byId("selection-back").setAttribute("aria-disabled", String(present <= generations[0]));
    byId("selection-forward").setAttribute("aria-disabled", String(present >= generations[generations.length - 1]));

    // A run that has ended has nothing to follow, unless the reader is held where they cannot step from.
    byId("selection-hold").hidden = !run.live && (canStep || !this.held);
    setText("selection-hold", this.held ? "Follow the latest" : "Hold");
    setProse("selection-note", gapsNote(run));
  }

  draw() {
    const { run, shown } = this;
    if (!run || !shown) return;
    const { generation, size, members, draws } = shown;
    const sample = members.length < size ? ` The chart shows an even sample of ${members.length} chromosomes.` : "";
    const chromosomes = `Search generation ${formatted(generation)} has ${counted(size, "chromosome")}.`;
    const parents = `The parents of the next one are chosen from them in ${counted(draws, "draw")}.`;
    setText("selection-text", `${chromosomes} ${parents}${sample}`);
    const width = byId("selection").clientWidth;
    redrawIfChanged("selection", [shown, width], (holder) => holder.replaceChildren(drawChart(shown, width)));
    this.readBar(this.barPlace);
    this.showControls(run, generation);
  }

  /** @param {Run} run */
  show(run) {
    const latest = run.selection?.generation ?? 0;
    const isAnotherRun = run.identity !== this.run?.identity;
    if (isAnotherRun || (this.held && this.held.generation > latest)) this.held = null;
    this.run = run;
    this.generations = run.selectionLog.map(generationOf);
    if (this.generations.at(-1) !== latest) this.generations.push(latest);
    this.draw();
  }
}
