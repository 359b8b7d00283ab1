// How soon a report starts to play, and how smoothly it scrubs. Give it a run folder.
/* global player */
import { resolve } from "node:path";
import { clearDesk, report, visit } from "./desk.mjs";

const url = report(resolve(process.argv[2]));
await visit(url, async (page) => {
  // The first visit only warms the browser up. In the second, the page itself notes when it first plays.
  await page.goto("about:blank");
  await page.addInitScript(() => {
    const look = () => (typeof player === "object" && player.position >= 1 ? (globalThis.playedAt = performance.now()) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
  await page.goto(url);
  const when = async (condition) => Math.round(await (await page.waitForFunction(condition, null, { timeout: 600_000 })).jsonValue());
  console.log(`plays after ${await when(() => globalThis.playedAt)} ms`);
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
