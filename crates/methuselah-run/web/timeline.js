// A pattern's whole life, so that any generation can be shown at once. The report brings keyframes for its winner, and
// the rest is computed in the background.

import { Life, TILE, countBits, parseLaws, parseRle, placedCells, tileKey } from "./life.js";
/** @import { Cell, Figures, LateChange, Replay } from "./data.js" */
/** @import { Snapshot } from "./life.js" */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Extent */

/** In the first generations the action spreads fast, so it is looked at every so many. */
const OPENING = 2048;
const LOOK = 32;
/** Ash is the same after this many generations, and after twice as many a small ship has left its cells. */
const GLANCE = 8;
const KEYFRAMES = 600;
/** `src/report/study.rs` has the same number. */
const CURVE_POINTS = 1000;
/** Activity reaches a late change within this many generations of the last at which it is sure to be untouched. */
const ARRIVAL = 40;
const SLICE_MS = 8;
/** No small ship has this many cells, so a tile with more holds action. */
const CROWD = 24;
/** Cells that are further apart belong to different objects, such as the images of a symmetry. */
const OBJECT_GAP = 3;

/** @param {Snapshot} snapshot */
function rowsByTile({ data }) {
  /** @type {Map<number, Int32Array>} */
  const tiles = new Map();
  for (let at = 0; at < data.length; at += TILE + 2) tiles.set(tileKey(data[at], data[at + 1]), data.subarray(at + 2, at + 2 + TILE));
  return tiles;
}

/**
 * `within`, widened to the action: a cell that is alive in the `others` too, and in the opening a crowd. A cell that is
 * alive in only one of them may be in another ship there.
 * @param {Extent} within @param {Snapshot} snapshot @param {Snapshot[]} others @returns {Extent}
 */
function withAction(within, { generation, data }, others) {
  const [extent, otherTiles] = [{ ...within }, others.map(rowsByTile)];
  for (let at = 0; at < data.length; at += TILE + 2) {
    const [x, y, rows] = [data[at] * TILE, data[at + 1] * TILE, data.subarray(at + 2, at + 2 + TILE)];
    if (x >= extent.left && y >= extent.top && x + TILE <= extent.right && y + TILE <= extent.bottom) continue;
    const sameTile = otherTiles.map((tiles) => tiles.get(tileKey(data[at], data[at + 1])));
    const isAllAction = generation <= 2 * LOOK || (generation < OPENING && rows.reduce((sum, bits) => sum + countBits(bits), 0) > CROWD);
    for (let row = 0; row < TILE; row++) {
      const bits = isAllAction ? rows[row] : sameTile.reduce((resting, other) => resting & (other?.[row] ?? 0), rows[row]);
      if (bits === 0) continue;
      extent.left = Math.min(extent.left, x + 31 - Math.clz32(bits & -bits));
      extent.right = Math.max(extent.right, x + 32 - Math.clz32(bits));
      extent.top = Math.min(extent.top, y + row);
      extent.bottom = Math.max(extent.bottom, y + row + 1);
    }
  }
  return extent;
}

/** The cells of each separate object. @param {Cell[]} cells */
export function objectsOf(cells) {
  /** @type {Cell[][]} */
  let objects = [];
  for (const cell of cells) {
    const isNear = (/** @type {Cell[]} */ object) => object.some(([x, y]) => Math.abs(x - cell[0]) <= OBJECT_GAP && Math.abs(y - cell[1]) <= OBJECT_GAP);
    objects = [...objects.filter((object) => !isNear(object)), [...objects.filter(isNear).flat(), cell]];
  }
  return objects;
}

/** @param {Cell[]} cells @returns {Extent} */
export function extentOf(cells) {
  const [across, down] = [cells.map(([x]) => x), cells.map(([, y]) => y)];
  return { left: Math.min(...across), top: Math.min(...down), right: Math.max(...across) + 1, bottom: Math.max(...down) + 1 };
}

export class Timeline {
  /** @param {Figures} figures @param {Replay | null} replay @param {() => void} onProgress */
  constructor(figures, replay, onProgress) {
    this.laws = parseLaws(figures.rule, figures.universe);
    const { grid } = this.laws;
    const [left, top] = grid ? [figures.x + (grid.width >> 1), figures.y + (grid.height >> 1)] : [0, 0];
    /** Added to a find's coordinates, this gives the engine's. */
    this.offset = { x: left - figures.x, y: top - figures.y };
    const start = Life.flipped(0, parseRle(figures.rle).map(([x, y]) => [left + x, top + y]));
    /** The last generation of the scrubber. */
    this.length = figures.lifespan === null ? 1000 : figures.lifespan || Math.min(Math.max(figures.period ?? 1, 16), 1000);
    this.spacing = LOOK * Math.ceil(this.length / KEYFRAMES / LOOK);
    /** In order. */
    this.keyframes = [start];
    this.hasReplay = false;
    /** The last generation that can be shown. */
    this.ready = 0;
    /** It runs ahead of what is shown, wherever there are no keyframes yet. */
    this.scout = new Life(this.laws, start);
    this.shown = new Life(this.laws, start);
    /** Populations, so many generations apart. */
    this.interval = Math.floor(this.length / CURVE_POINTS) + 1;
    this.curve = [this.scout.population];
    /** For every `LOOK` generations of the opening, all the action until then. @type {Extent[]} */
    this.opening = [{ left, top, right: left + figures.width, bottom: top + figures.height }];
    /** The last two of those looks. */
    this.looks = [start, start];
    /** The action at each later keyframe that has been asked about. @type {Map<Snapshot, Extent>} */
    this.laterAction = new Map();
    /** @type {Map<LateChange, Extent[]>} */
    this.objects = new Map();
    // Unlike a timer, a message is not delayed, yet it lets the page draw in between.
    this.channel = new MessageChannel();
    this.channel.port1.onmessage = () => {
      this.compute();
      onProgress();
    };
    this.take(replay);
    this.compute();
  }

  /** A live page gets the replay a little after the find. @param {Replay | null} replay */
  take(replay) {
    const last = replay?.keyframes.at(-1)?.generation ?? 0;
    if (!replay || this.hasReplay || last <= this.ready) return;
    /** @type {Snapshot | undefined} */
    let snapshot;
    for (const keyframe of replay.keyframes) {
      snapshot = Life.flipped(keyframe.generation, this.inEngine(placedCells(keyframe)), snapshot);
      if (snapshot.generation > this.ready) this.keyframes.push(snapshot);
    }
    [this.hasReplay, this.curve] = [true, [...replay.curve]];
    this.ready = last + LOOK >= this.length ? this.length : last;
  }

  close() {
    this.channel.port1.close();
  }

  /** @param {Cell[]} cells A find's. @returns {Cell[]} */
  inEngine(cells) {
    return cells.map(([x, y]) => [x + this.offset.x, y + this.offset.y]);
  }

  get hasWork() {
    return this.ready < this.length || this.scout.generation < Math.min(OPENING, this.length);
  }

  compute() {
    const deadline = performance.now() + SLICE_MS;
    while (this.hasWork && performance.now() < deadline) {
      const last = this.keyframes[this.keyframes.length - 1];
      if (this.scout.generation >= OPENING && last.generation > this.scout.generation) this.scout = new Life(this.laws, last);
      this.scout.step();
      const { generation, population } = this.scout;
      if (generation % this.interval === 0) this.curve[generation / this.interval] = population;
      const isNew = generation > this.ready;
      if (isNew) this.ready = generation;
      if (generation % LOOK !== 0) continue;
      const snapshot = this.scout.keyframe();
      if (generation <= OPENING) {
        this.opening.push(withAction(this.opening[this.opening.length - 1], snapshot, this.looks));
        this.looks = [snapshot, this.looks[0]];
      }
      if (isNew && generation % this.spacing === 0) this.keyframes.push(snapshot);
      // Starting afresh drops the empty tiles that ships leave behind.
      if (generation % (16 * LOOK) === 0) this.scout = new Life(this.laws, snapshot);
    }
    if (this.hasWork) this.channel.port2.postMessage(null);
  }

  /** Where to look, a little ahead of need. @param {number} generation @returns {Extent} */
  action(generation) {
    const { grid } = this.laws;
    if (grid && Math.max(grid.width, grid.height) <= 320) return { left: 0, top: 0, right: grid.width, bottom: grid.height };
    const ahead = generation * 1.1;
    const opening = this.opening[Math.min(Math.ceil(ahead / LOOK), this.opening.length - 1)];
    if (ahead <= OPENING || this.length <= OPENING) return opening;
    const keyframe = this.keyframes.find((next) => next.generation >= ahead) ?? this.keyframes[this.keyframes.length - 1];
    let extent = this.laterAction.get(keyframe);
    if (!extent) {
      const life = new Life(this.laws, keyframe);
      const glance = () => {
        for (let step = 0; step < GLANCE; step++) life.step();
        return life.keyframe();
      };
      extent = withAction(opening, keyframe, [glance(), glance()]);
      this.laterAction.set(keyframe, extent);
    }
    return extent;
  }

  /** One for each of its images. @param {LateChange} change @returns {Extent[]} */
  extentsOf(change) {
    const extents = this.objects.get(change) ?? objectsOf(this.inEngine(change.cells)).map(extentOf);
    this.objects.set(change, extents);
    return extents;
  }

  /** The first generation in which a cell at or next to the added ones is disturbed; null until that is ready. @param {LateChange} change */
  arrival({ cells, untouchedUntil }) {
    const last = Math.min(untouchedUntil + ARRIVAL, this.length);
    if (this.ready < last) return null;
    const near = this.inEngine(cells).flatMap(([x, y]) => [0, 1, 2, 3, 4, 5, 6, 7, 8].map((side) => [x + (side % 3) - 1, y + Math.floor(side / 3) - 1]));
    /** @type {string[]} */
    const seen = [];
    for (let generation = Math.max(0, untouchedUntil - 1); generation < last; generation++) {
      const life = this.at(generation);
      seen.push(near.map(([x, y]) => life.isAlive(x, y)).join());
      if (seen.length > 2 && seen.at(-1) !== seen.at(-3)) return generation;
    }
    return last;
  }

  /**
   * The cells at a generation that is ready, or at the nearest to it that can be reached by the deadline.
   * @param {number} generation
   */
  at(generation, deadline = Infinity) {
    // From at least two generations back, so that the picture can tell new cells from old.
    const keyframe = this.keyframes.findLast((earlier) => earlier.generation <= generation - 2) ?? this.keyframes[0];
    if (generation < this.shown.generation || keyframe.generation > Math.min(this.shown.generation, this.shown.settlingUntil + 16 * LOOK)) {
      this.shown = new Life(this.laws, keyframe);
    }
    while (this.shown.generation < generation && (this.shown.generation < this.shown.settlingUntil || performance.now() < deadline)) this.shown.step();
    return this.shown;
  }
}
