// The controls around the picture: play, step, speed, and the scrubber over the population curve.

class Player {
  constructor() {
    /** @type {Timeline | null} */
    this.timeline = null;
    /** Where the user has asked to be. It may be ahead of what is ready, and between generations. */
    this.position = 0;
    this.isPlaying = false;
    /** When the last frame was drawn, or null if none is on its way. @type {number | null} */
    this.lastFrame = null;
    this.jumps = true;
    this.peak = 1;
    this.scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    this.camera = new Camera(/** @type {HTMLCanvasElement} */ (byId("stage")), () => this.refresh());
    this.scrubber.addEventListener("input", () => this.seek(this.scrubber.valueAsNumber));
    this.bindControls();
  }

  bindControls() {
    const step = (/** @type {number} */ by) => () => {
      this.isPlaying = false;
      this.seek(Math.floor(this.position) + by);
    };
    const shiftSpeed = (/** @type {number} */ by) => () => {
      this.speed.selectedIndex = Math.min(this.speed.length - 1, Math.max(0, this.speed.selectedIndex + by));
    };
    /** Each action with its button and its keys. @type {[string, string[], () => void][]} */
    const actions = [
      ["play", [" ", "k"], () => this.toggle()],
      ["restart", ["Home"], () => this.seek(0)],
      ["", ["End"], () => this.seek(Infinity)],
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
    byId("player").addEventListener("keydown", (event) => {
      const action = actions.find(([, keys]) => keys.includes(event.key));
      // A focused control keeps the keys that it has a use for.
      const { target, key } = event;
      const isTaken = key === " " ? target instanceof HTMLButtonElement || target === this.speed : key.length > 1 && (target === this.scrubber || target === this.speed);
      if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action[2]();
    });
  }

  /** @param {Figures} figures */
  load(figures) {
    this.timeline?.close();
    this.timeline = new Timeline(figures, () => this.refresh());
    this.peak = figures.peak_cells ?? 1;
    this.scrubber.max = String(this.timeline.length);
    // The slowest speed at which the whole life takes under a minute.
    const fast = [...this.speed.options].findIndex((option) => Number(option.value) >= Math.max(15, (this.timeline?.length ?? 0) / 60));
    this.speed.selectedIndex = fast < 0 ? this.speed.length - 1 : fast;
    this.isPlaying = false;
    this.camera.follows = true;
    this.seek(0);
  }

  /** Whether the user has left it as it was loaded. */
  get isUntouched() {
    return this.position === 0 && !this.isPlaying && this.camera.follows;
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
    if (this.isPlaying && this.position < timeline.ready) {
      this.position = Math.min(timeline.ready, this.position + Number(this.speed.value) * seconds);
    }
    this.isPlaying &&= this.position < timeline.length;
    const generation = Math.min(Math.floor(this.position), timeline.ready);
    const life = timeline.at(generation);
    const isMoving = camera.follows && camera.approach(timeline.action(generation), this.jumps ? 1 : Math.min(0.9, seconds * 5));
    this.jumps = false;
    camera.draw(life);
    this.drawCurve(timeline, generation);
    this.scrubber.value = String(Math.floor(this.position));
    byId("generation").textContent = formatted(generation);
    byId("population").textContent = formatted(life.population);
    byId("computing").textContent = timeline.ready < timeline.length ? `computing ${Math.floor((100 * timeline.ready) / timeline.length)}%` : "";
    byId("play").textContent = this.isPlaying ? "Pause" : "Play";
    byId("fit").setAttribute("aria-pressed", String(camera.follows));
    if (this.isPlaying || isMoving) this.refresh(now);
  }

  /** @param {Timeline} timeline @param {number} generation */
  drawCurve({ populations, length }, generation) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId("curve"));
    const context = fittedContext(canvas);
    const { width, height } = canvas;
    const [past, future] = [themeColour("--series-0"), themeColour("--curve")];
    context.clearRect(0, 0, width, height);
    for (let x = 0; x < width; x++) {
      const at = Math.round((x / (width - 1)) * length);
      if (at >= populations.length) break;
      this.peak = Math.max(this.peak, populations[at]);
      const bar = (populations[at] / this.peak) * (height - 4);
      context.fillStyle = at <= generation ? past : future;
      context.fillRect(x, height - bar, 1, bar);
    }
  }
}
