// Following a run that is going on, and whatever run takes its port next.

/** @import { Find, Run } from "./data.js" */

/** Seconds without news after which a search is no longer called live. A step of a long run takes several. */
const SILENCE = 15;
/** Between tries to reach a search that has gone. */
const RETRY_MS = 250;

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

/**
 * Tells each update, and whether it is the first from its server.
 * @param {Run} first @param {(run: Run, isFresh: boolean) => void} tell
 */
function listen(first, tell) {
  let newest = first;
  const connect = () => {
    const events = new EventSource("changes");
    events.addEventListener("message", (event) => tell((newest = JSON.parse(event.data)), true));
    events.addEventListener("changes", (event) => tell((newest = withChanges(newest, JSON.parse(event.data))), false));
    events.addEventListener("error", () => {
      if (newest.live) tell((newest = { ...newest, live: false, status: "disconnected" }), false);
      // Some browsers give up on a port that is closed, so this asks again itself.
      events.close();
      setTimeout(connect, RETRY_MS);
    });
  };
  connect();
}

/**
 * However many updates have come while the page was busy, only the newest is shown.
 * @param {Run} first @param {(run: Run, isFresh: boolean) => void} show @param {(run: Run) => void} showStatus
 */
export function follow(first, show, showStatus) {
  let [newest, isFresh, isDue, heardAt] = [first, false, false, Date.now()];
  const update = (/** @type {Run} */ run, /** @type {boolean} */ isFirst) => {
    [newest, isFresh, heardAt] = [run, isFresh || isFirst, Date.now()];
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      const wasFresh = isFresh;
      isDue = isFresh = false;
      show(newest, wasFresh);
    }, 50);
  };
  setInterval(() => {
    const silence = Math.floor((Date.now() - heardAt) / 1000);
    if (newest.live && silence >= SILENCE) showStatus({ ...newest, status: `no news for ${silence} s` });
  }, 1000);
  // A browser gives one server only six connections. So one tab listens, and tells the others, until it is closed.
  const tabs = new BroadcastChannel("run");
  tabs.addEventListener("message", ({ data }) => update(data.run, data.isFirst));
  navigator.locks.request("listener", () => new Promise(() => listen(newest, (run, isFirst) => {
    tabs.postMessage({ run, isFirst });
    update(run, isFirst);
  })));
}
