// The controls around the picture: play, step, speed, and the scrubber over the population curve.

import { Camera } from "./camera.js";
import { byId, fittedContext, setText, themeColour } from "./dom.js";
import { formatted } from "./numbers.js";
import { Timeline } from "./timeline.js";
/** @import { Figures, LateChange, Replay } from "./data.js" */

/** A frame may spend this long on stepping. What is left waits for the next, so that scrubbing never stalls. */
const FRAME_MS = 9;
/** While nothing plays, getting there soon matters more. */
const JUMP_MS = 45;

export class Player {
  constructor() {
    /** @type {Timeline | null} */
    this.timeline = null;
    /** Where the user has asked to be. It may be ahead of what is ready, and between generations. */
    this.position = 0;
    this.isPlaying = false;
    /** When the last frame was drawn, or null if none is on its way. @type {number | null} */
    this.lastFrame = null;
    this.jumps = true;
    this.peak = { cells: 1, generation: 0 };
    /** Whether the reader has used the player since the page opened. */
    this.isTouched = false;
    /** Until the reader picks a speed, the first generations go slowly. */
    this.easesIn = true;
    /** @type {LateChange[]} */
    this.changes = [];
    /**
     * The one that the reader has gone to, whether the player is there yet, and the speed before.
     * @type {{change: LateChange, isReached: boolean, speed: string} | null}
     */
    this.visit = null;
    /** @type {(change: LateChange, generation: number) => void} */
    this.onArrival = () => {};
    this.onVisitEnd = () => {};
    this.scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    this.camera = new Camera(/** @type {HTMLCanvasElement} */ (byId("stage")), () => this.refresh());
    this.scrubber.addEventListener("input", () => {
      this.endVisit();
      this.seek(this.scrubber.valueAsNumber);
    });
    this.speed.addEventListener("change", () => (this.easesIn = false));
    for (const kind of ["pointerdown", "wheel", "input", "keydown"]) byId("winner").addEventListener(kind, () => (this.isTouched = true), { passive: true });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.refresh());
    this.bindControls();
  }

  bindControls() {
    const pauseAt = (/** @type {() => number} */ generation) => () => {
      this.isPlaying = false;
      this.seek(generation());
    };
    const jumpTo = (/** @type {() => number} */ generation) => () => {
      this.endVisit();
      pauseAt(generation)();
    };
    const step = (/** @type {number} */ by) => pauseAt(() => Math.floor(this.position) + by);
    const shiftSpeed = (/** @type {number} */ by) => () => {
      this.easesIn = false;
      this.speed.selectedIndex = Math.min(this.speed.length - 1, Math.max(0, this.speed.selectedIndex + by));
    };
    /** Each action with its button and its keys. @type {[string, string[], () => void][]} */
    const actions = [
      ["play", [" ", "k"], () => this.toggle()],
      ["restart", ["Home"], jumpTo(() => 0)],
      ["peak", ["p"], jumpTo(() => this.peak.generation)],
      ["end", ["End"], jumpTo(() => Infinity)],
      ["end-visit", ["Escape"], () => this.endVisit()],
      ["back", [","], step(-1)],
      ["forward", ["."], step(1)],
      ["", ["["], shiftSpeed(-1)],
      ["", ["]"], shiftSpeed(1)],
      ["zoom-in", ["+", "="], () => this.camera.zoom(1.4)],
      ["zoom-out", ["-"], () => this.camera.zoom(1 / 1.4)],
      ["fit", ["f"], () => this.fit()],
      ["", ["ArrowLeft"], () => this.camera.pan(-60, 0)],
      ["", ["ArrowRight"], () => this.camera.pan(60, 0)],
      ["", ["ArrowUp"], () => this.camera.pan(0, -60)],
      ["", ["ArrowDown"], () => this.camera.pan(0, 60)],
    ];
    for (const [id, , act] of actions) if (id) byId(id).addEventListener("click", act);
    document.addEventListener("keydown", (event) => {
      const action = actions.find(([, keys]) => keys.includes(event.key.length === 1 ? event.key.toLowerCase() : event.key));
      if (!action || event.ctrlKey || event.metaKey || event.altKey || !this.mayTake(event)) return;
      event.preventDefault();
      this.isTouched = true;
      action[2]();
    });
    // After a click, Space would press that button again, where the reader expects it to play.
    byId("winner").addEventListener("click", ({ detail, target }) => {
      if (detail > 0 && target instanceof HTMLButtonElement) byId("stage").focus({ preventScroll: true });
    });
  }

  /** A focused control keeps the keys that it has a use for, and so does the page when the player is out of sight. @param {KeyboardEvent} event */
  mayTake({ key, target }) {
    const { top, bottom } = byId("winner").getBoundingClientRect();
    if (bottom <= 0 || top > innerHeight || target === this.speed) return false;
    if (key.startsWith("Arrow")) return target === byId("stage");
    return key !== " " || !(target instanceof HTMLButtonElement);
  }

  /** @param {Figures} figures @param {LateChange[]} changes @param {Replay | null} replay */
  load(figures, changes, replay) {
    this.endVisit();
    this.timeline?.close();
    this.timeline = new Timeline(figures, replay, () => this.refresh());
    this.peak = { cells: figures.peak_cells ?? 1, generation: figures.peak_generation ?? 0 };
    [this.changes, this.easesIn] = [changes, true];
    this.scrubber.max = String(this.timeline.length);
    // The slowest speed at which the whole life takes under a minute.
    const fast = [...this.speed.options].findIndex((option) => Number(option.value) >= Math.max(15, (this.timeline?.length ?? 0) / 60));
    this.speed.selectedIndex = fast < 0 ? this.speed.length - 1 : fast;
    this.isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.camera.follows = true;
    this.seek(0);
  }

  /** Goes, as soon as that is computed, to the moment when activity reaches a change. @param {LateChange} change */
  goTo(change) {
    if (!this.timeline) return;
    const { left, top, right, bottom } = this.timeline.extentsOf(change)[0];
    this.camera.follows = this.isPlaying = false;
    this.camera.approach({ left: left - 22, top: top - 18, right: right + 22, bottom: bottom + 18 }, 1);
    this.position = Math.min(change.untouchedUntil, this.timeline.length);
    this.refresh();
    [this.visit, this.isTouched] = [{ change, isReached: false, speed: this.visit?.speed ?? this.speed.value }, true];
  }

  /** Gives the view and the speed back to the whole life. */
  endVisit() {
    if (!this.visit) return;
    [this.speed.value, this.visit] = [this.visit.speed, null];
    this.fit();
    this.onVisitEnd();
  }

  /** Plays slowly, from just before the change that was gone to. */
  replayVisit() {
    if (!this.visit?.isReached) return;
    this.seek(this.visit.change.untouchedUntil - 20);
    [this.speed.value, this.isPlaying] = ["15", true];
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying && this.position === this.timeline?.length) this.seek(0);
    this.refresh();
  }

  fit() {
    this.camera.follows = this.jumps = true;
    this.refresh();
  }

  /** @param {number} generation */
  seek(generation) {
    this.position = Math.max(0, Math.min(generation, this.timeline?.length ?? 0));
    this.jumps = true;
    // The reader has moved on before the player got there.
    if (this.visit && !this.visit.isReached) this.endVisit();
    this.refresh();
  }

  refresh(since = performance.now()) {
    if (this.lastFrame !== null) return;
    this.lastFrame = since;
    requestAnimationFrame(() => this.frame());
  }

  frame() {
    const [now, { timeline, camera }] = [performance.now(), this];
    const seconds = Math.min(0.1, (now - (this.lastFrame ?? now)) / 1000);
    this.lastFrame = null;
    if (!timeline) return;
    this.advance(timeline, seconds);
    const wanted = Math.min(Math.floor(this.position), timeline.ready);
    const life = timeline.at(wanted, now + (this.isPlaying ? FRAME_MS : JUMP_MS));
    const { generation } = life;
    const isMoving = camera.follows && camera.approach(timeline.action(this.isPlaying ? generation : wanted), this.jumps ? 1 : Math.min(0.9, seconds * 5));
    this.jumps = generation < wanted && !this.isPlaying;
    camera.draw(life);
    const waiting = this.changes.filter((change) => change.untouchedUntil >= generation);
    if (camera.view.scale > 2) camera.ring(waiting.flatMap((change) => timeline.extentsOf(change)), 1);
    if (this.visit && Math.abs(generation - this.visit.change.untouchedUntil) < 150) camera.ring(timeline.extentsOf(this.visit.change), 3);
    this.drawCurve(timeline, generation);
    this.scrubber.value = String(Math.floor(this.position));
    byId("generation").textContent = formatted(generation);
    byId("population").textContent = formatted(life.population);
    byId("computing").textContent = timeline.ready < timeline.length ? `computing ${Math.floor((100 * timeline.ready) / timeline.length)}%` : "";
    setText("play", this.isPlaying ? "Pause" : "Play");
    byId("fit").setAttribute("aria-pressed", String(camera.follows));
    if (this.isPlaying || isMoving || generation < wanted) this.refresh(now);
  }

  /** @param {Timeline} timeline @param {number} seconds */
  advance(timeline, seconds) {
    const arrival = this.visit && !this.visit.isReached ? timeline.arrival(this.visit.change) : null;
    if (this.visit && arrival !== null) {
      [this.position, this.visit.isReached] = [arrival, true];
      this.onArrival(this.visit.change, arrival);
    }
    if (this.isPlaying && this.position < timeline.ready) {
      const speed = Math.min(Number(this.speed.value), this.easesIn ? 6 + this.position * 0.7 : Infinity);
      this.position = Math.min(timeline.ready, this.position + speed * seconds);
    }
    this.isPlaying &&= this.position < timeline.length;
  }

  /** @param {Timeline} timeline @param {number} generation */
  drawCurve({ curve, interval, length }, generation) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId("curve"));
    const context = fittedContext(canvas);
    const { width, height } = canvas;
    const [past, future] = [themeColour("--series-0"), themeColour("--curve")];
    context.clearRect(0, 0, width, height);
    for (let x = 0; x < width; x++) {
      const at = Math.round((x / (width - 1)) * length);
      const population = curve[Math.floor(at / interval)];
      if (population === undefined) break;
      this.peak.cells = Math.max(this.peak.cells, population);
      const bar = (population / this.peak.cells) * (height - 4);
      context.fillStyle = at <= generation ? past : future;
      context.fillRect(x, height - bar, 1, bar);
    }
  }
}
