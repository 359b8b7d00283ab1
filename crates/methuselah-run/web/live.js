// Following a run that is going on, and whatever run takes its port next.

/**
 * Applies what `report/changes.rs` sends.
 * @param {Run} run @param {Record<string, any>} changes @returns {Run}
 */
function withChanges(run, changes) {
  for (const list of /** @type {const} */ (["top", "byCells", "ancestry", "parents"])) {
    const known = new Map(run[list].map((find) => [find.id, find]));
    changes[list] = changes[list]?.map((/** @type {Find | number} */ find) => (typeof find === "number" ? known.get(find) : find)) ?? run[list];
  }
  changes.history = changes.history ? [...run.history.slice(0, changes.history.kept), ...changes.history.rows] : run.history;
  return { ...run, ...changes };
}

/** However many updates have come while the page was busy, only the newest is shown. @param {Run} first @param {(run: Run) => void} show */
function follow(first, show) {
  let [newest, isDue] = [first, false];
  const update = (/** @type {Run} */ run) => {
    newest = run;
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      show(newest);
    }, 50);
  };
  const connect = () => {
    const events = new EventSource("changes");
    events.addEventListener("message", (event) => update(JSON.parse(event.data)));
    events.addEventListener("changes", (event) => update(withChanges(newest, JSON.parse(event.data))));
    events.addEventListener("error", () => {
      if (newest.live) update({ ...newest, live: false, status: "disconnected" });
      // Some browsers give up on a port that is closed, so this asks again itself.
      events.close();
      setTimeout(connect, 1000);
    });
  };
  connect();
}
