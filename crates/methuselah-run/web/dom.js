// Small helpers. Everything reaches the page as text, never as markup.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {number | null} value */
function formatted(value) {
  return value === null ? "–" : value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 3 : value < 1000 ? 1 : 0 });
}

/** @param {string} name A custom property of the style sheet. */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/** A context with one unit to each pixel of the screen. @param {HTMLCanvasElement} canvas */
function fittedContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {HTMLElement} list @param {[string, string][]} entries */
function fillDefinitions(list, entries) {
  list.replaceChildren(...entries.map(([term, value]) => element("div", "", element("dt", "", term), element("dd", "", value))));
}

/** @param {HTMLElement} button @param {() => string} text */
function copyOnClick(button, text) {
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
