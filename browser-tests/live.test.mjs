// The live page in Chromium.
/* global player, charts, run, chosen */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { binary, clearDesk, desk, dragAcross, open, reaches, shown, visit } from "./desk.mjs";

after(clearDesk);
const SEARCH = "search --objective lifespan --box 64 --seed 1 --time 1h";

async function start(t, words) {
  const running = spawn(binary, `${words} --watch --quiet --threads 1`.split(" "), { cwd: desk, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => running.kill("SIGKILL"));
  const [url, port] = String(await once(running.stderr, "data")).match(/http:\/\/127\.0\.0\.1:(\d+)\//);
  return { running, url, port, exit: once(running, "exit") };
}

/** Returns the colour that it has. */
async function hasStatus(page, status) {
  await page.waitForSelector(`#status:text-matches('^${status}')`);
  assert.ok((await page.title()).startsWith(`[${status}]`), await page.title());
  return page.locator("#status").evaluate((badge) => getComputedStyle(badge).backgroundColor);
}

async function newBest(page) {
  const score = await page.evaluate(() => run.top[0].score);
  await page.waitForFunction((before) => run.top[0].score > before, score, { timeout: 120_000 });
}

test("an update disturbs nothing that the reader is doing", async (t) => {
  const { url } = await start(t, `${SEARCH} --out busy`);
  await visit(url, async (page) => {
    await page.click("#top li:nth-child(2) .pick");
    const watched = await page.evaluate(() => chosen.id);
    await dragAcross(page, "#scrubber", 20, 60);
    const position = await page.evaluate(() => player.position);
    await newBest(page);
    assert.deepEqual(await page.evaluate(() => [chosen.id, player.position]), [watched, position]);
    await page.mouse.up();
    await page.click("#restart");
    await reaches(page, 0);
    assert.deepEqual([await page.evaluate(() => chosen.id), await page.isVisible("#new-best")], [watched, true]);

    await dragAcross(page, "#chart-score .u-over", 100, 400);
    await page.mouse.up();
    const held = () => page.evaluate(() => [charts.get("chart-score").plot.scales.x.max, document.activeElement.dataset.id]);
    await page.focus("#top li:last-child .pick");
    const before = await held();
    await newBest(page);
    assert.deepEqual(await held(), before);

    await page.click("#new-best");
    assert.ok(await page.evaluate((id) => chosen.id > id, watched));
  });
});

test("the page follows a stop, a resume, a kill, and a very short run on its port, each with a status of its own", async (t) => {
  const first = await start(t, `${SEARCH} --out first`);
  await visit(first.url, async (page) => {
    await page.waitForFunction(() => run.top.length > 0);
    first.running.kill("SIGINT");
    const colours = [await hasStatus(page, "stopped")];
    assert.deepEqual(await first.exit, [0, null]);
    const evaluations = await page.evaluate(() => run.evaluations);

    const resumed = await start(t, `resume first --port ${first.port}`);
    colours.push(await hasStatus(page, "live"));
    await page.waitForFunction((before) => run.evaluations > before, evaluations);
    resumed.running.kill("SIGKILL");
    colours.push(await hasStatus(page, "disconnected"));

    const other = await start(t, `search --strategy classic --universe torus:20x20 --box 5 --generations 2 --out other --port ${first.port}`);
    colours.push(await hasStatus(page, "finished"));
    assert.equal(new Set(colours).size, 4);
    await other.exit;
    assert.deepEqual(await page.evaluate(() => [run.title, chosen.figures.universe]), ["other", "torus:20x20"]);
    const cards = await page.locator("#top .pick").evaluateAll((buttons) => buttons.map((button) => Number(button.dataset.id)));
    assert.deepEqual(cards, await page.evaluate(() => run.top.map((find) => find.id)));
    assert.equal(await page.isVisible("#making"), false);
  });
});

test("left alone, the page shows the best, how it compares, whether it is new and when it last rose", async (t) => {
  const { url } = await start(t, `${SEARCH} --out alone`);
  await visit(url, async (page) => {
    await page.waitForFunction(() => run.top.length > 0);
    await newBest(page);
    const [score, playing, text] = await page.evaluate(() => [run.top[0].score, chosen.score, document.querySelector("header").innerText]);
    assert.ok(playing === score && text.includes(`${score.toLocaleString("en")} generations of life`), text);
    assert.match(text, /ends unlike.*best published.*lower bound.*last rose after.*a second/s);
    assert.ok(await page.isVisible("#chart-time canvas"));
  }, { reducedMotion: "no-preference" });
});

test("finds that the run no longer has are dropped", async (t) => {
  const words = "search --strategy random --objective lifespan --box 8 --seed 1 --out again";
  const first = await start(t, `${words} --time 1h`);
  await visit(first.url, async (page) => {
    await page.waitForFunction(() => run.top[1]?.score > 3000);
    await page.click("#top li:first-child .pick");
    first.running.kill("SIGKILL");
    await hasStatus(page, "disconnected");
    rmSync(join(desk, "again"), { recursive: true });
    await start(t, `${words} --evaluations 3 --port ${first.port}`);
    await hasStatus(page, "finished");
    assert.deepEqual([await page.textContent("#chosen-title"), await page.isVisible("#new-best")], ["The winner", false]);
    assert.equal(await page.evaluate(() => chosen.score), await shown(page, "#score"));
  });
});

test("a seventh tab loads and follows, and a search that is suspended is not called live", async (t) => {
  const { url, running } = await start(t, "search --strategy random --box 3 --population 100 --time 1h --out tabs");
  await visit(url, async (page) => {
    const tabs = [];
    for (let count = 0; count < 6; count++) {
      tabs.push(await page.context().newPage());
      await open(tabs[count], url);
    }
    await page.close();
    const last = tabs.at(-1);
    await last.waitForFunction((before) => run.evaluations > before, await last.evaluate(() => run.evaluations));
    running.kill("SIGSTOP");
    // The page's clock runs fast, so that the test need not wait.
    await last.evaluate(() => (Date.now = () => 20 * performance.now() + 2 * performance.timeOrigin));
    await hasStatus(last, "no news");
    running.kill("SIGCONT");
    await hasStatus(last, "live");
  });
});

test("a failed save is shown with its error", async (t) => {
  const { url } = await start(t, "search --strategy random --box 8 --population 100 --time 1h --out doomed");
  await visit(url, async (page) => {
    await hasStatus(page, "live");
    execFileSync("python3", ["-c", "import sqlite3; sqlite3.connect('doomed/run.db', 60).execute('DROP TABLE history')"], { cwd: desk });
    await hasStatus(page, "failed");
    assert.match(await page.textContent("#error"), /cannot save to .* damaged/);
  });
});

test("the server is read-only and local, and sends changes to the page and whole views to programs", async (t) => {
  const { url } = await start(t, `${SEARCH} --out served`);
  const status = async (options) => (await once(request(url, { ...options, agent: false }).end(), "response"))[0].resume().statusCode;
  assert.deepEqual([await status({ method: "POST" }), await status({ headers: { host: "elsewhere.invalid" } })], [405, 403]);
  const secondMessage = async (route) => {
    let text = "";
    for await (const chunk of (await once(request(url + route, { agent: false }).end(), "response"))[0].setEncoding("utf8")) {
      text += chunk;
      if (text.split("\n\n").length > 2) return JSON.parse(text.split("\n\n")[1].split("data: ")[1]);
    }
  };
  const [whole, changes] = await Promise.all(["events", "changes"].map(secondMessage));
  assert.ok(whole.title === "served" && whole.live && whole.top[0].figures.rle);
  assert.ok(changes.evaluations > 0 && changes.title === undefined);
});
