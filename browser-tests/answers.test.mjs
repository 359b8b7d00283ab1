// The saved report's first screen, and its data.
/* global charts, run */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { PHONE, binary, clearDesk, desk, isOnScreen, report, search, shown, visit } from "./desk.mjs";

after(clearDesk);
const first = search("evolved", "--objective lifespan --box 32 --evaluations 3000");
const { best, seconds, last_gain_seconds } = JSON.parse(execFileSync(binary, "resume evolved --evaluations 30000 --json --quiet".split(" "), { cwd: desk }));
search("classic", "--strategy classic --universe walls:80x60 --box 7 --population 30 --generations 5");

test("the first screen says what was sought, how good the winner is and how it compares, on a phone too", async () => {
  for (const [settings, more] of [[PHONE, []], [{ viewport: { width: 1280, height: 800 } }, ["#play", "#fit"]]]) {
    await visit(report("evolved"), async (page) => {
      for (const part of ["#opening", "#score", "#comparison", "#record-source", "#last-gain", ...more]) assert.ok(await isOnScreen(page, part), part);
      assert.equal(await shown(page, "#score"), best.lifespan);
      assert.ok((await page.textContent("#comparison")).includes(`${best.best_known.lifespan.toLocaleString("en")}, by ${best.best_known.name}`));
      assert.equal(await page.textContent("#record-source"), `A lower bound, from ${best.best_known.source}.`);
    }, settings);
  }
});

test("the report says whether the winner is new, and names a relative as text", async () => {
  await visit(report("evolved"), async (page) => {
    assert.match(await page.textContent("#novelty"), /ends unlike/);
    assert.ok((await page.textContent("#figures")).includes(best.fingerprint));
  });
  writeFileSync(join(desk, "mine.rle"), `#N <b>Mine</b>\n${best.rle}`);
  search("again", "--from evolved/best.rle --known mine.rle --evaluations 1");
  await visit(report("again"), async (page) => assert.equal(await page.textContent("#novelty"), "Not new: it ends as <b>Mine</b> (mine.rle) does."));
});

test("the report gives the rate and the last gain, and charts the best against the logarithm of time across a resume", async () => {
  await visit(report("evolved"), async (page) => {
    assert.match(await page.textContent("#summary"), /^30,000 candidates tried in [\d.]+ s: [\d,]+ a second/);
    assert.match(await page.textContent("#last-gain"), /^The best last rose after [\d.]+ s, and not in the [\d.]+ s since/);
    const [[times, scores], scale] = await page.evaluate(() => [charts.get("chart-time").plot.data, charts.get("chart-time").plot.scales.x.distr]);
    assert.deepEqual([scale, times.at(-2), scores.at(-1)], [3, last_gain_seconds, best.lifespan]);
    assert.ok(times[0] <= first.seconds && last_gain_seconds > first.seconds && Math.abs(times.at(-1) - seconds) < 0.002);
  });
});

test("a run on a grid is told in plain words, and set beside no record", async () => {
  await visit(report("classic"), async (page) => {
    assert.match(await page.textContent("#opening"), /on a grid of 80×60 with walls/);
    assert.match(await page.textContent("#comparison"), /^No published record applies/);
    assert.equal(await page.textContent("#score-unit"), "live cells, summed over its life");
  });
});

test("the data of real reports has the types that the page declares, and no other field", async () => {
  const lines = [`import type { Run } from ${JSON.stringify(resolve("crates/methuselah-run/web/data.js"))};`];
  for (const name of ["evolved", "classic"]) {
    await visit(report(name), async (page) => lines.push(`export const ${name}: Run = ${await page.evaluate(() => JSON.stringify(run))};`));
  }
  writeFileSync(join(desk, "reports.ts"), lines.join("\n"));
  const { status, stdout } = spawnSync(resolve("node_modules/.bin/tsc"), "--strict --noEmit --module preserve reports.ts".split(" "), { cwd: desk, encoding: "utf8" });
  assert.equal(status, 0, stdout.slice(0, 2000));
});
