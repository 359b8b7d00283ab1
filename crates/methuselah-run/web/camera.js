// The view onto the cells: following the action, panning, zooming and drawing.

import { fittedContext } from "./dom.js";
import { TILE } from "./life.js";
/** @import { Life } from "./life.js" */
/** @import { Extent } from "./timeline.js" */

export const CELL_COLOURS = { background: "#0d131c", outside: "#232f40", resting: "#68a2d6", fresh: "#ffd166", edge: "#5a6879", change: "#ff7b54" };
/** In pixels. */
const LEAST_SWIPE = 8;

export class Camera {
  /** @param {HTMLCanvasElement} canvas @param {() => void} onMove */
  constructor(canvas, onMove) {
    this.canvas = canvas;
    this.onMove = onMove;
    /** The cell in the middle, and CSS pixels to a cell. */
    this.view = { x: 0, y: 0, scale: 8 };
    this.follows = true;
    /** @type {Map<number, PointerEvent>} */
    this.pointers = new Map();
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
    });
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("wheel", (event) => {
      if (Math.abs(event.deltaY) <= Math.abs(event.deltaX)) return;
      event.preventDefault();
      // A wheel may count in lines, and a pinch on a trackpad comes as a slow wheel with Ctrl.
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 33) * (event.ctrlKey ? 5 : 1);
      this.zoom(Math.exp(-0.002 * Math.max(-200, Math.min(200, pixels))), event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
    }, { passive: false });
    new ResizeObserver(onMove).observe(canvas);
  }

  /** One finger pans, and two also pinch. @param {PointerEvent} event */
  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    // One finger that goes up or down scrolls the page, so the view keeps still until it has gone sideways.
    const mayScroll = event.pointerType === "touch" && this.pointers.size === 1 && before.type === "pointerdown";
    if (mayScroll && Math.abs(event.clientX - before.clientX) < Math.max(LEAST_SWIPE, Math.abs(event.clientY - before.clientY))) return;
    this.pointers.set(event.pointerId, event);
    this.pan((before.clientX - event.clientX) / this.pointers.size, (before.clientY - event.clientY) / this.pointers.size);
    const other = [...this.pointers.values()].find((pointer) => pointer !== event);
    if (!other) return;
    const gap = (/** @type {PointerEvent} */ one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    this.zoom(gap(event) / gap(before));
  }

  /** @param {number} right In pixels. @param {number} down */
  pan(right, down) {
    this.view.x += right / this.view.scale;
    this.view.y += down / this.view.scale;
    this.follows = false;
    this.onMove();
  }

  /** Keeps still the point so many pixels from the middle. @param {number} factor */
  zoom(factor, right = 0, down = 0) {
    const scale = Math.min(64, Math.max(0.01, this.view.scale * factor));
    const kept = scale / this.view.scale - 1;
    this.view.scale = scale;
    this.pan(right * kept, down * kept);
  }

  /**
   * Moves part of the way to a view of `extent`, and says whether it has further to go.
   * @param {Extent} extent @param {number} part
   */
  approach({ left, top, right, bottom }, part) {
    const fit = Math.min(this.canvas.clientWidth / (right - left + 8), this.canvas.clientHeight / (bottom - top + 8));
    const scale = Math.min(20, Math.max(0.01, fit * 0.94));
    const [dx, dy, zoom] = [(left + right) / 2 - this.view.x, (top + bottom) / 2 - this.view.y, scale / this.view.scale];
    this.view = { x: this.view.x + dx * part, y: this.view.y + dy * part, scale: this.view.scale * zoom ** part };
    return part < 1 && (Math.hypot(dx, dy) * scale > 1 || Math.abs(zoom - 1) > 0.004);
  }

  /** A ring round each of `extents`. @param {Extent[]} extents @param {number} lineWidth */
  ring(extents, lineWidth) {
    const context = fittedContext(this.canvas);
    const scale = this.view.scale * devicePixelRatio;
    context.strokeStyle = CELL_COLOURS.change;
    context.lineWidth = lineWidth * devicePixelRatio;
    for (const { left, top, right, bottom } of extents) {
      context.beginPath();
      const [x, y] = [((left + right) / 2 - this.view.x) * scale, ((top + bottom) / 2 - this.view.y) * scale];
      context.arc(this.canvas.width / 2 + x, this.canvas.height / 2 + y, (Math.hypot(right - left, bottom - top) / 2 + 0.3) * scale, 0, 2 * Math.PI);
      context.stroke();
    }
  }

  /** Beyond walls it is lighter. The edge of a torus is dashed. @param {Life} life */
  draw(life) {
    const context = fittedContext(this.canvas);
    const { width, height } = this.canvas;
    const scale = this.view.scale * devicePixelRatio;
    const [left, top] = [width / 2 - this.view.x * scale, height / 2 - this.view.y * scale];
    const { grid } = life.laws;
    context.fillStyle = grid && !grid.wraps ? CELL_COLOURS.outside : CELL_COLOURS.background;
    context.fillRect(0, 0, width, height);
    context.fillStyle = CELL_COLOURS.background;
    if (grid) context.fillRect(left, top, grid.width * scale, grid.height * scale);
    if (grid?.wraps) {
      [context.strokeStyle, context.lineWidth] = [CELL_COLOURS.edge, devicePixelRatio];
      context.setLineDash([6 * devicePixelRatio, 5 * devicePixelRatio]);
      context.strokeRect(left, top, grid.width * scale, grid.height * scale);
      context.setLineDash([]);
    }
    const [phase, side] = [life.generation & 1, Math.max(1, Math.round(scale) - (scale >= 5 ? 1 : 0))];
    const visible = [...life.tiles.values()].filter(({ column, row, population }) => {
      const [x, y] = [left + column * TILE * scale, top + row * TILE * scale];
      return population[phase] > 0 && x < width && y < height && x + TILE * scale > 0 && y + TILE * scale > 0;
    });
    for (const isFresh of [false, true]) {
      context.fillStyle = isFresh ? CELL_COLOURS.fresh : CELL_COLOURS.resting;
      for (const { column, row, cells } of visible) {
        for (let y = 0; y < TILE; y++) {
          const before = cells[1 - phase][y];
          for (let bits = cells[phase][y] & (isFresh ? ~before : before); bits !== 0; bits &= bits - 1) {
            const x = 31 - Math.clz32(bits & -bits);
            context.fillRect(Math.round(left + (column * TILE + x) * scale), Math.round(top + (row * TILE + y) * scale), side, side);
          }
        }
      }
    }
  }
}
