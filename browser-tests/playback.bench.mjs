// How soon a report opens, and shows its end and any other generation. Give it a run folder.
// It prints the times in milliseconds, as JSON, for python/benches/commands.py.
/* global player */
import { resolve } from "node:path";
import { clearDesk, report, visit } from "./desk.mjs";

/** After the end, the player jumps to so many other generations. */
const JUMPS = 40;

/** Runs in the page. Returns the milliseconds until it was open, and those that each jump took. */
async function timeJumps(jumps) {
  const openAfter = performance.now();
  const { length } = player.timeline;
  const readout = document.getElementById("generation");
  const times = [];
  // The end comes first. Steps of the golden ratio then spread evenly over the life.
  for (let jump = 0; jump <= jumps; jump++) {
    const generation = Math.round(length * (1 - ((jump * 0.618) % 1)));
    const start = performance.now();
    player.seek(generation);
    while (readout.textContent !== generation.toLocaleString("en")) await new Promise(requestAnimationFrame);
    times.push(Math.round(performance.now() - start));
  }
  return { openAfter, length, times };
}

const folder = resolve(process.argv[2]);
await visit(report(folder), async (page) => {
  const { openAfter, length, times } = await page.evaluate(timeJumps, JUMPS);
  const [toEnd, ...toOthers] = times;
  toOthers.sort((one, other) => one - other);
  const figures = {
    generations: length,
    toOpen: Math.round(openAfter),
    toEnd,
    usualJump: toOthers[JUMPS / 2],
    slowestJump: toOthers.at(-1),
  };
  console.log(JSON.stringify(figures));
});
await clearDesk();
