// Lists of finds, as cards that can be picked.

import { CELL_COLOURS } from "./camera.js";
import { byId, element, keepOneTabStop, navigateByArrows } from "./dom.js";
import { parseRle } from "./life.js";
import { formatted } from "./numbers.js";
/** @import { Figures, Find } from "./data.js" */

const THUMBNAIL = 192;

/** Drawn when it is about to be seen, since hundreds of them would delay the player. @param {Figures} figures */
function thumbnail(figures) {
  const canvas = element("canvas", "");
  canvas.width = canvas.height = THUMBNAIL;
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    drawThumbnail(canvas, figures);
  }, { rootMargin: "400px" });
  observer.observe(canvas);
  return canvas;
}

/** @param {HTMLCanvasElement} canvas @param {Figures} figures */
function drawThumbnail(canvas, { rle, width, height }) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const fit = THUMBNAIL / (Math.max(width, height, 8) + 2);
  // Cells under a pixel blend into shades, so that a large soup is not one solid square.
  const scale = fit >= 2 ? Math.floor(fit) : fit;
  const [left, top] = [width, height].map((side) => Math.round((THUMBNAIL - side * scale) / 2));
  const side = scale - (scale >= 8 ? 1 : 0);
  context.fillStyle = CELL_COLOURS.fresh;
  for (const [x, y] of parseRle(rle)) context.fillRect(left + x * scale, top + y * scale, side, side);
}

/** An update keeps the cards that stay, and waits for a click to end, so that no click or focus is lost. */
export class Cards {
  /** @param {string} id @param {(find: Find, place: number) => string} caption @param {(find: Find) => void} onPick */
  constructor(id, caption, onPick) {
    this.list = byId(id);
    this.caption = caption;
    this.onPick = onPick;
    /** By what they show. @type {Map<string, HTMLElement>} */
    this.cards = new Map();
    /** @type {Find[]} */
    this.finds = [];
    this.isPressed = false;
    navigateByArrows(this.list);
    this.list.addEventListener("pointerdown", () => (this.isPressed = true));
    const release = () => setTimeout(() => {
      this.isPressed = false;
      this.show(this.finds);
    });
    for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, release);
    this.list.addEventListener("focusout", () => this.isPressed || release());
  }

  /** @param {Find} find */
  makeCard(find) {
    const pick = element("button", "pick", thumbnail(find.figures), element("strong", "", formatted(find.score)), element("span", ""));
    pick.dataset.id = String(find.id);
    pick.addEventListener("click", () => this.onPick(find));
    return element("li", "", pick);
  }

  /** @param {Find[]} finds */
  show(finds) {
    this.finds = finds;
    if (this.isPressed) return;
    const keys = finds.map((find) => `${find.id} ${find.figures.rle}`);
    const wanted = new Set(keys);
    for (const [key, card] of this.cards) {
      if (wanted.has(key)) continue;
      if (card.contains(document.activeElement)) {
        /** @type {HTMLElement} */ (card.querySelector("span")).textContent = "overtaken";
      } else {
        card.remove();
        this.cards.delete(key);
      }
    }
    /** @type {HTMLElement | null} */
    let next = null;
    for (let place = finds.length - 1; place >= 0; place--) {
      /** @type {HTMLElement} */
      const card = this.cards.get(keys[place]) ?? this.list.insertBefore(this.makeCard(finds[place]), next);
      /** @type {HTMLElement} */ (card.querySelector("span")).textContent = this.caption(finds[place], place);
      this.cards.set(keys[place], (next = card));
    }
    keepOneTabStop(this.list);
  }
}
