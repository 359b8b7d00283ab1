// The report and the live page in Chromium. METHUSELAH names the binary, and CHROMIUM the browser.
/* global player */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const binary = resolve(process.env.METHUSELAH ?? "target/debug/methuselah");
const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const desk = mkdtempSync(join(tmpdir(), "methuselah-"));
after(async () => {
  await browser.close();
  rmSync(desk, { recursive: true });
});

function search(folder, options, ...more) {
  const words = ["search", "--json", "--seed", "1", "--out", folder, ...options.split(" "), ...more];
  return JSON.parse(execFileSync(binary, words, { cwd: desk, encoding: "utf8" })).best;
}

/** Runs `use` on a page, and fails on any console error or any request that leaves it. */
async function visit(url, use, viewport = { width: 1280, height: 900 }) {
  const context = await browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  const [page, faults] = [await context.newPage(), []];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (asked) => asked.url().startsWith(url) || faults.push(asked.url()));
  await page.goto(url);
  await use(page);
  await context.close();
  assert.deepEqual(faults, []);
}

const report = (folder) => pathToFileURL(join(desk, folder, "report.html")).href;
const shown = async (page, id) => Number((await page.textContent(id)).replace(/\D/g, ""));
const reaches = (page, generation) => page.waitForFunction((text) => document.getElementById("generation").textContent.replace(/\D/g, "") === text, String(generation));

async function playScrubAndPick(page) {
  await page.click("#top li:nth-child(2) .pick");
  assert.equal(await page.textContent("#chosen-title"), "The chosen find");
  await page.click("#play");
  await page.waitForFunction(() => player.position > 5);
  await page.click("#play");
  await page.fill("#scrubber", "100");
  await reaches(page, 100);
  await page.click("#forward");
  await reaches(page, 101);
  await page.keyboard.press(",");
  await reaches(page, 100);
}

test("the report plays, scrubs, picks and copies", async () => {
  const best = search("plain", "--evaluations 1500");
  await visit(report("plain"), async (page) => {
    await reaches(page, 0);
    await page.keyboard.press("End");
    await reaches(page, best.lifespan);
    assert.equal(await shown(page, "#population"), best.final_cells);
    await playScrubAndPick(page);
    await page.click("#top li:nth-child(2) .copy");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), readFileSync(join(desk, "plain/top/02.rle"), "utf8"));
    assert.equal(await page.locator(".charts canvas").count(), 3);

    await page.click("#zoom-in");
    await page.waitForSelector("#fit[aria-pressed=false]");
    await page.click("#fit");
    await page.waitForSelector("#fit[aria-pressed=true]");

    const [, , ...again] = (await page.textContent("#command")).split(" ");
    assert.deepEqual(JSON.parse(execFileSync(binary, ["search", "--json", ...again], { cwd: desk })).best, best);
  });
});

for (const [place, laws] of ["--universe plane", "--universe walls:81x60", "--universe torus:64x33", "--rule B36/S125 --universe torus:20x17", "--rule B36/S23"].entries()) {
  test(`populations equal the engine's with ${laws}`, async () => {
    const best = search(`laws-${place}`, `--evaluations 800 ${laws}`);
    await visit(report(`laws-${place}`), async (page) => {
      await page.waitForFunction(() => player.timeline.ready === player.timeline.length);
      const populations = await page.evaluate(() => player.timeline.populations);
      assert.equal(populations.reduce((sum, cells) => sum + cells), best.total_cells);
      await page.fill("#scrubber", String(best.peak_generation));
      await reaches(page, best.peak_generation);
      assert.equal(await shown(page, "#population"), best.peak_cells);
    });
  });
}

test("markup in names stays text, and a phone needs no sideways scrolling", async () => {
  const markup = "<img src=x onerror=console.error(1)><!--<script>*DATA*";
  writeFileSync(join(desk, "named.rle"), `#N </script>${markup}\nx = 3, y = 3\nb2o$2o$bo!`);
  search(markup, "--evaluations 20 --from named.rle");
  await visit(report(markup), async (page) => {
    assert.equal(await page.textContent("#title"), markup);
    assert.equal(await page.locator("img").count(), 0);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }, { width: 375, height: 700 });
});

test("a run with no winner says so", async () => {
  search("barren", "--objective diehard --strategy random --density 1 --box 2 --evaluations 5");
  await visit(report("barren"), async (page) => assert.ok(await page.isVisible("#empty")));
});

test("the live page follows the search, and is read-only", async (t) => {
  const running = spawn(binary, "search --watch --time 1h --threads 1 --seed 1 --out live".split(" "), { cwd: desk });
  t.after(() => running.kill("SIGKILL"));
  const [url] = String(await once(running.stderr, "data")).match(/http:\S+/);
  assert.ok(url.startsWith("http://127.0.0.1:"));
  const status = async (options) => (await once(request(url, { ...options, agent: false }).end(), "response"))[0].resume().statusCode;
  assert.deepEqual([await status({ method: "POST" }), await status({ headers: { host: "elsewhere.invalid" } })], [405, 403]);
  await visit(url, async (page) => {
    const before = await page.textContent("#summary");
    await page.waitForFunction((text) => document.getElementById("summary").textContent !== text, before);
    await playScrubAndPick(page);
    const exit = once(running, "exit");
    running.kill("SIGINT");
    await page.waitForSelector("#status:text('finished')");
    assert.deepEqual(await exit, [0, null]);
  });
});
