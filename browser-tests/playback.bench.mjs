// How soon a report starts to play, and how smoothly it scrubs. Give it a run folder.
/* global player */
import { resolve } from "node:path";
import { clearDesk, report, visit } from "./desk.mjs";

await visit(report(resolve(process.argv[2])), async (page) => {
  const when = async (condition) => Math.round(await (await page.waitForFunction(condition, null, { timeout: 600_000 })).jsonValue());
  console.log(`plays after ${await when(() => player.position >= 1 && performance.now())} ms`);
  const loaded = await when(() => player.timeline.ready === player.timeline.length && performance.now());
  console.log(`${await page.evaluate(() => player.timeline.length)} generations loaded after ${loaded} ms`);
  const frames = await page.evaluate(async () => {
    const times = [];
    player.isPlaying = false;
    for (let step = 0, last = performance.now(); step < 400; step++) {
      player.seek(Math.round(player.timeline.length * Math.abs(1 - step / 200)));
      await new Promise(requestAnimationFrame);
      times.push(-last + (last = performance.now()));
    }
    return times.sort((a, b) => a - b);
  });
  console.log(`a frame of scrubbing takes ${frames[200].toFixed(1)} ms (median) and ${frames[380].toFixed(1)} ms (95th percentile)`);
}, { reducedMotion: "no-preference" });
await clearDesk();
