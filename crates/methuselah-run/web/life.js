// The player's own Life engine: 32×32 tiles, a 32-bit number to a row, one generation at a time.

export const TILE = 32;

/**
 * @typedef {object} Laws
 * @property {number} birth Bit n is set if n neighbours give a birth.
 * @property {number} survival
 * @property {{width: number, height: number, wraps: boolean} | null} grid
 *
 * @typedef {object} Tile
 * @property {number} column
 * @property {number} row
 * @property {number} width
 * @property {number} height
 * @property {Int32Array[]} cells For even and odd generations. A tile of period 1 or 2 needs no work.
 * @property {number[]} population
 * @property {(Tile | undefined)[]} links The 3×3 block around it, in reading order.
 * @property {number} due The last generation that it was listed to compute.
 *
 * @typedef {{generation: number, data: Int32Array}} Snapshot For each tile with cells: column, row and 32 rows.
 */

/** @param {string} rule @param {string} universe @returns {Laws} */
export function parseLaws(rule, universe) {
  const [birth, survival] = rule.split("/").map((half) => [...half.slice(1)].reduce((set, n) => set | (1 << Number(n)), 0));
  const [kind, width, height] = universe.split(/[:x]/);
  const grid = kind === "plane" ? null : { width: Number(width), height: Number(height), wraps: kind === "torus" };
  return { birth, survival, grid };
}

/** @param {string} rle @returns {[number, number][]} */
export function parseRle(rle) {
  /** @type {[number, number][]} */
  const cells = [];
  let [x, y] = [0, 0];
  for (const [, digits, tag] of rle.matchAll(/(\d*)([bo$])/g)) {
    const count = Number(digits || 1);
    for (let i = 0; tag === "o" && i < count; i++) cells.push([x + i, y]);
    [x, y] = tag === "$" ? [0, y + count] : [x + count, y];
  }
  return cells;
}

/** @param {{rle: string, x: number, y: number}} pattern @returns {[number, number][]} */
export function placedCells({ rle, x: left, y: top }) {
  return parseRle(rle).map(([x, y]) => [left + x, top + y]);
}

/** @param {number} bits */
export function countBits(bits) {
  bits -= (bits >>> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** @param {number} column @param {number} row @param {number} width @param {number} height @returns {Tile} */
function makeTile(column, row, width, height) {
  return { column, row, width, height, cells: [new Int32Array(TILE), new Int32Array(TILE)], population: [0, 0], links: [], due: -1 };
}

/** @param {number} column @param {number} row */
export function tileKey(column, row) {
  return column * 1000003 + row;
}

const NO_TILE = makeTile(0, 0, TILE, TILE);
// For each row of the tile being stepped, and one more at each end: the sums of three cells across.
const ONES = new Int32Array(TILE + 2);
const TWOS = new Int32Array(TILE + 2);

/** On a bounded grid, (0, 0) is the top-left cell. */
export class Life {
  /** @param {Laws} laws @param {Snapshot} keyframe */
  constructor(laws, { generation, data }) {
    this.laws = laws;
    this.isLife = laws.birth === 0b1000 && laws.survival === 0b1100;
    this.generation = generation;
    /** @type {Map<number, Tile>} */
    this.tiles = new Map();
    /** @type {Tile[]} */
    this.awake = [];
    this.populations = [0, 0];
    // Until then there is no generation two back to compare with.
    this.settlingUntil = generation + 2;
    for (let at = 0; at < data.length; at += TILE + 2) {
      const tile = /** @type {Tile} */ (this.tileAt(data[at], data[at + 1]));
      const rows = data.subarray(at + 2, at + 2 + TILE);
      tile.cells[generation & 1].set(rows);
      tile.population[generation & 1] = rows.reduce((sum, bits) => sum + countBits(bits), 0);
      this.populations[generation & 1] += tile.population[generation & 1];
      this.wake(tile, -1, -1, -1);
    }
  }

  /** An earlier snapshot with some cells flipped. @param {number} generation @param {[number, number][]} cells @param {Snapshot} [earlier] @returns {Snapshot} */
  static flipped(generation, cells, earlier) {
    /** @type {Map<number, Int32Array>} */
    const tiles = new Map();
    for (let at = 0; earlier && at < earlier.data.length; at += TILE + 2) {
      tiles.set(tileKey(earlier.data[at], earlier.data[at + 1]), earlier.data.slice(at, at + TILE + 2));
    }
    for (const [x, y] of cells) {
      let tile = tiles.get(tileKey(x >> 5, y >> 5));
      if (!tile) {
        tile = new Int32Array(TILE + 2);
        tile.set([x >> 5, y >> 5]);
        tiles.set(tileKey(x >> 5, y >> 5), tile);
      }
      tile[2 + (y & 31)] ^= 1 << (x & 31);
    }
    const kept = [...tiles.values()].filter((tile) => tile.findLastIndex((bits) => bits !== 0) >= 2);
    const data = new Int32Array(kept.length * (TILE + 2));
    kept.forEach((tile, place) => data.set(tile, place * (TILE + 2)));
    return { generation, data };
  }

  get population() {
    return this.populations[this.generation & 1];
  }

  /** @param {number} x @param {number} y */
  isAlive(x, y) {
    return (((this.tiles.get(tileKey(x >> 5, y >> 5))?.cells[this.generation & 1][y & 31] ?? 0) >> (x & 31)) & 1) === 1;
  }

  /** @returns {Snapshot} */
  keyframe() {
    const phase = this.generation & 1;
    const tiles = [...this.tiles.values()].filter((tile) => tile.population[phase] > 0);
    const data = new Int32Array(tiles.length * (TILE + 2));
    tiles.forEach((tile, place) => {
      data.set([tile.column, tile.row], place * (TILE + 2));
      data.set(tile.cells[phase], place * (TILE + 2) + 2);
    });
    return { generation: this.generation, data };
  }

  /** The tile's place after wrapping, or null beyond a wall. @param {number} column @param {number} row */
  wrap(column, row) {
    const { grid } = this.laws;
    if (!grid) return [column, row];
    const [columns, rows] = [Math.ceil(grid.width / TILE), Math.ceil(grid.height / TILE)];
    if (grid.wraps) return [(column + columns) % columns, (row + rows) % rows];
    return column >= 0 && row >= 0 && column < columns && row < rows ? [column, row] : null;
  }

  /** @param {number} x @param {number} y @returns {Tile | undefined} */
  tileAt(x, y) {
    const place = this.wrap(x, y);
    if (!place) return undefined;
    const [column, row] = place;
    let tile = this.tiles.get(tileKey(column, row));
    if (tile) return tile;
    const { grid } = this.laws;
    tile = grid ? makeTile(column, row, Math.min(TILE, grid.width - column * TILE), Math.min(TILE, grid.height - row * TILE)) : makeTile(column, row, TILE, TILE);
    this.tiles.set(tileKey(column, row), tile);
    for (let side = 0; side < 9; side++) {
      const near = this.wrap(column + (side % 3) - 1, row + Math.floor(side / 3) - 1);
      const other = near ? this.tiles.get(tileKey(near[0], near[1])) : undefined;
      tile.links[side] = other;
      if (other) other.links[8 - side] = tile;
    }
    return tile;
  }

  /**
   * Lists a tile, and the neighbours that its change reaches, for the next generation.
   * @param {Tile} tile
   * @param {number} top The columns that changed in its first row.
   * @param {number} any In any row.
   * @param {number} bottom In its last row.
   */
  wake(tile, top, any, bottom) {
    for (let side = 0; side < 9; side++) {
      const changed = side < 3 ? top : side < 6 ? any : bottom;
      if ((changed & (side % 3 === 0 ? 1 : side % 3 === 1 ? -1 : 1 << (tile.width - 1))) === 0) continue;
      const near = tile.links[side] ?? this.tileAt(tile.column + (side % 3) - 1, tile.row + Math.floor(side / 3) - 1);
      if (near && near.due <= this.generation) {
        near.due = this.generation + 1;
        this.awake.push(near);
      }
    }
  }

  /** Fills `ONES` and `TWOS`. @param {Tile} tile @param {number} phase */
  static sumRows({ links, width, height }, phase) {
    for (let band = 0; band < 3; band++) {
      const westTile = links[band * 3] ?? NO_TILE;
      const west = westTile.cells[phase];
      const middle = (links[band * 3 + 1] ?? NO_TILE).cells[phase];
      const east = (links[band * 3 + 2] ?? NO_TILE).cells[phase];
      // Only the last row of tiles on a grid is short, so any tile of the band above gives its height.
      const first = band === 0 ? (links[0] ?? links[1] ?? links[2] ?? NO_TILE).height - 1 : 0;
      const count = band === 1 ? height : 1;
      const offset = band === 2 ? height + 1 : band;
      for (let i = 0; i < count; i++) {
        const cells = middle[first + i];
        const left = (cells << 1) | (west[first + i] >>> (westTile.width - 1));
        const right = (cells >>> 1) | ((east[first + i] & 1) << (width - 1));
        ONES[offset + i] = left ^ right ^ cells;
        TWOS[offset + i] = (left & right) | ((left ^ right) & cells);
      }
    }
  }

  /** The next generation of row `y`, whose sums are at `y + 1`. @param {number} y @param {number} cells */
  nextRow(y, cells) {
    const a = ONES[y], b = ONES[y + 1], c = ONES[y + 2], d = TWOS[y], e = TWOS[y + 1], f = TWOS[y + 2];
    if ((a | b | c | d | e | f) === 0) return 0;
    const ones = a ^ b ^ c, carry = (a & b) | ((a ^ b) & c);
    const partial = d ^ e ^ f, high = (d & e) | ((d ^ e) & f);
    const twos = partial ^ carry, fours = high ^ (partial & carry), eights = high & partial & carry;
    // The count is of the whole 3×3 block, so a live cell counts itself.
    if (this.isLife) return (ones & twos & ~fours) | (cells & fours & ~ones & ~twos);
    const births = this.laws.birth, survivals = this.laws.survival << 1;
    let next = 0;
    for (let counts = births | survivals; counts !== 0; counts &= counts - 1) {
      const count = 31 - Math.clz32(counts & -counts);
      const equal = (count & 1 ? ones : ~ones) & (count & 2 ? twos : ~twos) & (count & 4 ? fours : ~fours) & (count & 8 ? eights : ~eights);
      next |= equal & (((births >> count) & 1 ? ~cells : 0) | ((survivals >> count) & 1 ? cells : 0));
    }
    return next;
  }

  step() {
    const tiles = this.awake;
    const from = this.generation & 1;
    const to = 1 - from;
    this.awake = [];
    this.generation++;
    for (const tile of tiles) {
      Life.sumRows(tile, from);
      const before = tile.cells[from], after = tile.cells[to], mask = -1 >>> (TILE - tile.width);
      let population = 0, top = 0, any = 0, change = 0;
      for (let y = 0; y < tile.height; y++) {
        const next = this.nextRow(y, before[y]) & mask;
        change = this.generation < this.settlingUntil ? next | before[y] : next ^ after[y];
        after[y] = next;
        any |= change;
        if (y === 0) top = change;
        if (next !== 0) population += countBits(next);
      }
      this.populations[to] += population - tile.population[to];
      tile.population[to] = population;
      if (any !== 0) this.wake(tile, top, any, change);
    }
  }
}
