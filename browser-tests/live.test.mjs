// The live page in Chromium.
/* global player, charts, run, chosen */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { after, test } from "node:test";
import { binary, clearDesk, desk, dragAcross, reaches, visit } from "./desk.mjs";

after(clearDesk);
const SEARCH = "search --objective lifespan --box 64 --seed 1 --time 1h";

async function start(t, words) {
  const running = spawn(binary, `${words} --watch --quiet --threads 1`.split(" "), { cwd: desk, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => running.kill("SIGKILL"));
  const [url, port] = String(await once(running.stderr, "data")).match(/http:\/\/127\.0\.0\.1:(\d+)\//);
  return { running, url, port, exit: once(running, "exit") };
}

const hasStatus = (page, status) => page.waitForSelector(`#status:text-is('${status}')`);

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

test("the page follows a stop, a resume, a kill, and a new run on its port", async (t) => {
  const first = await start(t, `${SEARCH} --out first`);
  await visit(first.url, async (page) => {
    await page.waitForFunction(() => run.top.length > 0);
    first.running.kill("SIGINT");
    await hasStatus(page, "stopped");
    assert.deepEqual(await first.exit, [0, null]);
    const evaluations = await page.evaluate(() => run.evaluations);

    const resumed = await start(t, `resume first --port ${first.port}`);
    await hasStatus(page, "live");
    await page.waitForFunction((before) => run.evaluations > before, evaluations);
    resumed.running.kill("SIGKILL");
    await hasStatus(page, "disconnected");

    const other = await start(t, `search --strategy classic --universe torus:20x20 --box 5 --time 4s --out other --port ${first.port}`);
    await hasStatus(page, "finished");
    await other.exit;
    assert.deepEqual(await page.evaluate(() => [run.title, chosen.figures.universe]), ["other", "torus:20x20"]);
    const cards = await page.locator("#top .pick").evaluateAll((buttons) => buttons.map((button) => Number(button.dataset.id)));
    assert.deepEqual(cards, await page.evaluate(() => run.top.map((find) => find.id)));
    assert.equal(await page.isVisible("#making"), false);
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
