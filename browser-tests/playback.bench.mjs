// How soon a report shows its end and any other generation, and how large it is. Give it a run folder.
/* global player */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { clearDesk, report, visit } from "./desk.mjs";

const JUMPS = 40;
const folder = resolve(process.argv[2]);
await visit(report(folder), async (page) => {
  const { opened, length, times } = await page.evaluate(async (jumps) => {
    const [opened, { length }, times] = [performance.now(), player.timeline, []];
    // The end comes first. Steps of the golden ratio then spread evenly over the life.
    for (let jump = 0; jump <= jumps; jump++) {
      const [start, generation] = [performance.now(), Math.round(length * (1 - ((jump * 0.618) % 1)))];
      player.seek(generation);
      while (document.getElementById("generation").textContent.replace(/\D/g, "") !== String(generation)) await new Promise(requestAnimationFrame);
      times.push(Math.round(performance.now() - start));
    }
    return { opened, length, times };
  }, JUMPS);
  const [end, ...others] = times;
  others.sort((a, b) => a - b);
  console.log(`${(statSync(resolve(folder, "report.html")).size / 1e6).toFixed(2)} MB, open after ${Math.round(opened)} ms`);
  console.log(`of ${length} generations, the last shows in ${end} ms, and others in ${others[JUMPS / 2]} ms (median) and at most ${others.at(-1)} ms`);
});
await clearDesk();
