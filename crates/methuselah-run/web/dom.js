// Small helpers. Everything reaches the page as text, never as markup.

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Text that is replaced by the same text would still lose the reader's selection. @param {string} id @param {string} text */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Calls `draw` only if `data` differs from what the element was last drawn from. @param {string} id @param {unknown} data @param {(holder: HTMLElement) => void} draw */
export function redrawIfChanged(id, data, draw) {
  const [holder, text] = [byId(id), JSON.stringify(data)];
  if (drawnFrom.get(holder) !== text) draw(holder);
  drawnFrom.set(holder, text);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {[number, number][]} cells @param {string} className */
export function cellSquares(cells, className) {
  return shape("path", { class: className, d: cells.map(([x, y]) => `M${x + 0.05} ${y + 0.05}h.9v.9h-.9z`).join("") });
}

/** Makes the buttons of a list one stop for Tab, with the arrow keys to move among them. @param {HTMLElement} list */
export function navigateByArrows(list, takesHomeAndEnd = true) {
  const buttons = () => [...list.querySelectorAll("button")];
  list.addEventListener("focusin", ({ target }) => buttons().forEach((button) => (button.tabIndex = button === target ? 0 : -1)));
  list.addEventListener("keydown", (event) => {
    const place = buttons().findIndex((button) => button === event.target);
    /** @type {Record<string, number>} */
    const places = { ArrowLeft: place - 1, ArrowUp: place - 1, ArrowRight: place + 1, ArrowDown: place + 1 };
    if (takesHomeAndEnd) Object.assign(places, { Home: 0, End: buttons().length - 1 });
    if (!(event.key in places)) return;
    event.preventDefault();
    event.stopPropagation();
    buttons()[places[event.key]]?.focus();
  });
}

/** @param {HTMLElement} list */
export function keepOneTabStop(list) {
  const buttons = [...list.querySelectorAll("button")];
  const stop = buttons.find((button) => button.getAttribute("tabindex") === "0") ?? buttons[0];
  buttons.forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
}

/** Shows the player, and gives it the keys. */
export function goToPlayer() {
  for (const id of ["player", "stage"]) byId(id).scrollIntoView({ block: "nearest" });
  byId("stage").focus({ preventScroll: true });
}

/** @param {string} name A custom property of the style sheet. */
export function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/** A context with one unit to each pixel of the screen. @param {HTMLCanvasElement} canvas */
export function fittedContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** Each entry is a term, its value, and perhaps its meaning. @param {HTMLElement} list @param {string[][]} entries */
export function fillDefinitions(list, entries) {
  const entry = (/** @type {string[]} */ [term, value, meaning]) =>
    element("div", "", element("dt", "", term), element("dd", "", value, ...(meaning ? [element("small", "", meaning)] : [])));
  list.replaceChildren(...entries.map(entry));
}

/** @param {HTMLElement} button @param {() => string} text */
export function copyOnClick(button, text) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1200);
    } catch {
      prompt("The browser would not copy this, so copy it from here:", text());
    }
  });
  return button;
}

/** @param {[string, number][]} parts Each with its class and its share of the whole width. */
export function bar(parts) {
  return element("span", "bar", ...parts.map(([className, share]) => {
    const part = element("span", className);
    part.style.width = `${100 * Math.max(0, share)}%`;
    return part;
  }));
}
