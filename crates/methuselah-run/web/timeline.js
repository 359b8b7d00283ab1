// A pattern's whole life, computed in the background, so that any generation can be shown at once.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Extent */

/** Generations between looks at where the action is. */
const LOOK = 32;
const KEYFRAMES = 600;
/** Activity reaches a late change within this many generations of the last at which it is sure to be untouched. */
const ARRIVAL = 40;
const SLICE_MS = 8;
/** No small ship has this many cells, so a tile with more holds action. */
const CROWD = 24;

class Timeline {
  /**
   * @param {Figures} figures
   * @param {() => void} onProgress
   */
  constructor(figures, onProgress) {
    this.laws = parseLaws(figures.rule, figures.universe);
    const { grid } = this.laws;
    const [left, top] = grid ? [figures.x + (grid.width >> 1), figures.y + (grid.height >> 1)] : [0, 0];
    /** Added to a find's coordinates, this gives the engine's. */
    this.offset = { x: left - figures.x, y: top - figures.y };
    const start = Life.start(parseRle(figures.rle).map(([x, y]) => [left + x, top + y]));
    /** The last generation of the scrubber. */
    this.length = figures.lifespan === null ? 1000 : figures.lifespan || Math.min(Math.max(figures.period ?? 1, 16), 1000);
    this.spacing = LOOK * Math.ceil(this.length / KEYFRAMES / LOOK);
    this.keyframes = [start];
    this.scout = new Life(this.laws, start);
    this.shown = new Life(this.laws, start);
    /** Of every generation computed so far. */
    this.populations = [this.scout.population];
    /** For every `LOOK` generations, all the action until then. @type {Extent[]} */
    this.extents = [{ left, top, right: left + figures.width, bottom: top + figures.height }];
    /** The tiles at the last two looks. @type {Map<number, Int32Array>[]} */
    this.earlier = [new Map(), new Map()];
    // Unlike a timer, a message is not delayed, yet it lets the page draw in between.
    this.channel = new MessageChannel();
    this.channel.port1.onmessage = () => {
      this.compute();
      onProgress();
    };
    this.compute();
  }

  get ready() {
    return this.populations.length - 1;
  }

  close() {
    this.channel.port1.close();
  }

  compute() {
    const deadline = performance.now() + SLICE_MS;
    while (this.ready < this.length && performance.now() < deadline) {
      this.scout.step();
      this.populations.push(this.scout.population);
      if (this.ready % LOOK !== 0) continue;
      const keyframe = this.scout.keyframe();
      this.look(keyframe);
      if (this.ready % this.spacing === 0) this.keyframes.push(keyframe);
      // Starting afresh drops the empty tiles that ships leave behind.
      if (this.ready % (16 * LOOK) === 0) this.scout = new Life(this.laws, keyframe);
    }
    if (this.ready < this.length) this.channel.port2.postMessage(null);
  }

  /** Action is a crowd, or a cell that was alive at the last two looks too. At one, it may have been in another ship. @param {Snapshot} keyframe */
  look({ generation, data }) {
    const extent = { ...this.extents[this.extents.length - 1] };
    const tiles = new Map();
    for (let at = 0; at < data.length; at += TILE + 2) {
      const [x, y, rows] = [data[at] * TILE, data[at + 1] * TILE, data.subarray(at + 2, at + 2 + TILE)];
      const [last, lastButOne] = this.earlier.map((earlier) => earlier.get(tileKey(x, y)));
      tiles.set(tileKey(x, y), rows);
      if (x >= extent.left && y >= extent.top && x + TILE <= extent.right && y + TILE <= extent.bottom) continue;
      let population = 0;
      for (let row = 0; row < TILE; row++) population += countBits(rows[row]);
      for (let row = 0; row < TILE; row++) {
        const resting = rows[row] & (last?.[row] ?? 0) & (lastButOne?.[row] ?? 0);
        const bits = generation <= 2 * LOOK || (population > CROWD && generation < 2000) ? rows[row] : resting;
        if (bits === 0) continue;
        extent.left = Math.min(extent.left, x + 31 - Math.clz32(bits & -bits));
        extent.right = Math.max(extent.right, x + 32 - Math.clz32(bits));
        extent.top = Math.min(extent.top, y + row);
        extent.bottom = Math.max(extent.bottom, y + row + 1);
      }
    }
    this.earlier = [tiles, this.earlier[0]];
    this.extents.push(extent);
  }

  /** Where to look, a little ahead of need. @param {number} generation @returns {Extent} */
  action(generation) {
    const { grid } = this.laws;
    if (grid && Math.max(grid.width, grid.height) <= 320) return { left: 0, top: 0, right: grid.width, bottom: grid.height };
    return this.extents[Math.min(Math.ceil((generation * 1.1) / LOOK), this.extents.length - 1)];
  }

  /** @param {LateChange} change @returns {Extent} */
  extentOf({ cells }) {
    const [across, down] = [cells.map(([x]) => x + this.offset.x), cells.map(([, y]) => y + this.offset.y)];
    return { left: Math.min(...across), top: Math.min(...down), right: Math.max(...across) + 1, bottom: Math.max(...down) + 1 };
  }

  /** The first generation in which a cell at or next to the added ones is disturbed; null until that is ready. @param {LateChange} change */
  arrival({ cells, untouchedUntil }) {
    const last = Math.min(untouchedUntil + ARRIVAL, this.length);
    if (this.ready < last) return null;
    const near = cells.flatMap(([x, y]) => [0, 1, 2, 3, 4, 5, 6, 7, 8].map((side) => [x + (side % 3) - 1, y + Math.floor(side / 3) - 1]));
    /** @type {string[]} */
    const seen = [];
    for (let generation = Math.max(0, untouchedUntil - 1); generation < last; generation++) {
      const life = this.at(generation);
      seen.push(near.map(([x, y]) => life.isAlive(x + this.offset.x, y + this.offset.y)).join());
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
    const keyframe = this.keyframes[Math.floor(Math.max(0, generation - 2) / this.spacing)];
    if (generation < this.shown.generation || keyframe.generation > Math.min(this.shown.generation, this.shown.settlingUntil + 16 * LOOK)) {
      this.shown = new Life(this.laws, keyframe);
    }
    while (this.shown.generation < generation && (this.shown.generation < this.shown.settlingUntil || performance.now() < deadline)) this.shown.step();
    return this.shown;
  }
}
