// The live page, and the server behind it.
/* global player, charts, run, chosen */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { clearDesk, desk, dragAcross, open, reaches, says, serve, shown, visit, written } from "./desk.mjs";

after(clearDesk);
const SEARCH = "search --objective lifespan --box 64 --seed 1 --time 1h";

/** Waits for a status, and returns the colour of its badge. */
async function hasStatus(page, status) {
  await says(page, "#status", new RegExp(`^${status}`));
  assert.ok((await page.title()).startsWith(`[${status}]`), await page.title());
  return page.locator("#status").evaluate((badge) => getComputedStyle(badge).backgroundColor);
}

function hasWinner(page) {
  return page.waitForFunction(() => run.top.length > 0);
}

async function newBest(page) {
  const score = await page.evaluate(() => run.top[0].score);
  await page.waitForFunction((before) => run.top[0].score > before, score);
}

async function nextUpdate(page) {
  const evaluations = await page.evaluate(() => run.evaluations);
  await page.waitForFunction((before) => run.evaluations > before, evaluations);
}

/** The server's answer to a request. */
async function ask(url, options = {}) {
  const [response] = await once(request(url, { ...options, agent: false }).end(), "response");
  return response;
}

/** The data of the second event of a stream. */
async function secondEvent(url) {
  let text = "";
  for await (const chunk of (await ask(url)).setEncoding("utf8")) {
    text += chunk;
    const events = text.split("\n\n");
    if (events.length > 2) return JSON.parse(events[1].slice(events[1].indexOf("{")));
  }
  assert.fail("the stream ended early");
}

test("an update disturbs nothing that the reader is doing", async (t) => {
  const { url } = await serve(t, `${SEARCH} --out busy`);
  await visit(url, async (page) => {
    await page.click("#top li:nth-child(2) .pick");
    const watched = await page.evaluate(() => chosen.id);
    await dragAcross(page, "#scrubber", 20, 60);
    const position = await page.evaluate(() => player.position);
    await newBest(page);
    assert.equal(await page.evaluate(() => chosen.id), watched);
    assert.equal(await page.evaluate(() => player.position), position);
    await page.mouse.up();
    await page.click("#restart");
    await reaches(page, 0);
    assert.equal(await page.evaluate(() => chosen.id), watched);
    assert.ok(await page.isVisible("#new-best"));

    await dragAcross(page, "#chart-score .u-over", 100, 400);
    await page.mouse.up();
    await page.focus("#top li:last-child .pick");
    const zoomAndFocus = () => ({
      zoomedTo: charts.get("chart-score").plot.scales.x.max,
      focusedFind: document.activeElement.dataset.id,
    });
    const before = await page.evaluate(zoomAndFocus);
    await newBest(page);
    assert.deepEqual(await page.evaluate(zoomAndFocus), before);

    await page.click("#new-best");
    assert.ok((await page.evaluate(() => chosen.id)) > watched);
  });
});

test("a paused find that has left the lists stays, when another tab goes and when the page reconnects", async (t) => {
  const first = await serve(t, `${SEARCH} --out paused`);
  await visit(first.url, async (listeningTab) => {
    await nextUpdate(listeningTab);
    const page = await listeningTab.context().newPage();
    await open(page, first.url);
    // A find may stay the best of its cell count for ever, so others are picked until one leaves.
    const isUnlisted = (id) => [...run.top, ...run.byCells, ...run.ancestry].every((find) => find.id !== id);
    let watched;
    do {
      await page.click("#top li:last-child .pick");
      watched = await page.evaluate(() => chosen.id);
      await newBest(page);
    } while (!(await page.evaluate(isUnlisted, watched)));

    await listeningTab.close();
    await nextUpdate(page);
    await nextUpdate(page);
    assert.equal(await page.evaluate(() => chosen.id), watched);

    first.program.kill("SIGINT");
    await first.exit;
    await hasStatus(page, "stopped");
    await serve(t, `resume paused --port ${first.port}`);
    await hasStatus(page, "live");
    assert.equal(await page.evaluate(() => chosen.id), watched);
  });
});

test("the page follows a stop, a resume, a kill and a very short run on its port, each with its status", async (t) => {
  const first = await serve(t, `${SEARCH} --out first`);
  await visit(first.url, async (page) => {
    const colours = new Set();
    await hasWinner(page);
    first.program.kill("SIGINT");
    colours.add(await hasStatus(page, "stopped"));
    const [exitCode] = await first.exit;
    assert.equal(exitCode, 0);

    const resumed = await serve(t, `resume first --port ${first.port}`);
    colours.add(await hasStatus(page, "live"));
    await nextUpdate(page);
    resumed.program.kill("SIGKILL");
    colours.add(await hasStatus(page, "disconnected"));
    await resumed.exit;

    const short = "search --strategy classic --universe torus:20x20 --box 5 --generations 2 --out other";
    const other = await serve(t, `${short} --port ${first.port}`);
    colours.add(await hasStatus(page, "finished"));
    assert.equal(colours.size, 4);
    await other.exit;
    assert.equal(await page.textContent("#title"), "other");
    assert.equal(await page.evaluate(() => chosen.figures.universe), "torus:20x20");
    assert.match(await page.textContent("#ending code"), new RegExp(`--port ${first.port}`));
    const cards = await page.locator("#top .pick").evaluateAll((all) => all.map((card) => Number(card.dataset.id)));
    assert.deepEqual(cards, await page.evaluate(() => run.top.map((find) => find.id)));
    assert.equal(await page.isVisible("#making"), false);
  });
});

test("an ended page says why and how to go on, and follows a resume that names no port", async (t) => {
  const first = await serve(t, `${SEARCH} --out ended`);
  await visit(first.url, async (page) => {
    await hasWinner(page);
    first.program.kill("SIGINT");
    await says(page, "#ending", /^The search was stopped.* To continue, run methuselah resume ended --watch in the/);
    await first.exit;

    const spent = await serve(t, "resume ended --evaluations 1");
    assert.equal(spent.url, first.url);
    await says(page, "#ending", /because its budget of 1 candidate was spent/);
    await spent.exit;

    const command = await page.textContent("#ending code");
    assert.equal(command, "methuselah resume ended --watch --time 1m");
    await serve(t, command.replace("methuselah ", "").replace(" --watch", ""));
    await hasStatus(page, "live");
    assert.equal(await page.isVisible("#ending"), false);
  });
});

test("a run whose port is taken is served on another", async (t) => {
  const first = await serve(t, "search --strategy random --box 4 --evaluations 10 --out taken");
  await first.exit;
  const occupant = createServer().listen(Number(first.port), "127.0.0.1");
  t.after(() => occupant.close());
  await once(occupant, "listening");

  const resumed = await serve(t, "resume taken --time 1h");
  assert.notEqual(resumed.port, first.port);
  await visit(resumed.url, async (page) => {
    const command = await page.evaluate(() => run.resumeCommand);
    assert.equal(command, `methuselah resume taken --watch --port ${resumed.port}`);
  });
});

test("after a kill, the page says that its best may not have been saved", async (t) => {
  const { url, program } = await serve(t, `${SEARCH} --out killed`);
  await visit(url, async (page) => {
    await hasWinner(page);
    program.kill("SIGKILL");
    await hasStatus(page, "disconnected");
    assert.match(await page.textContent("#error"), /the best that is shown here, may not have been saved/);
    assert.equal(await page.textContent("#error code"), "methuselah resume killed --watch");
    assert.equal(await page.textContent("#chosen-title"), "The last best, which may not have been saved");
  });
});

test("an exhaustive search shows the time that it has left, until it is stopped", async (t) => {
  const { url, program } = await serve(t, "search --strategy exhaustive --objective lifespan --box 6 --out every");
  await visit(url, async (page) => {
    await says(page, "#outlook", /% covered, about .+ left/);
    program.kill("SIGINT");
    await hasStatus(page, "stopped");
    assert.equal(await page.isVisible("#outlook"), false);
  });
});

test("left alone, the page shows the best, what is published, whether it is new and when it last rose", async (t) => {
  const { url } = await serve(t, `${SEARCH} --out alone`);
  const check = async (page) => {
    await hasWinner(page);
    await newBest(page);
    const { best, playing, header } = await page.evaluate(() => ({
      best: run.top[0].score,
      playing: chosen.score,
      header: document.querySelector("header").innerText,
    }));
    assert.equal(playing, best);
    assert.ok(header.includes(`${written(best)} generations of life`), header);
    assert.match(header, /does not end like.*published life .* within a box of 64×64.*last improved.*a second/s);
    assert.ok(await page.isVisible("#chart-time canvas"));
  };
  await visit(url, check, { reducedMotion: "no-preference" });
});

test("finds that the run no longer has are dropped", async (t) => {
  const command = "search --strategy random --objective lifespan --box 8 --seed 1 --out again";
  const first = await serve(t, `${command} --time 1h`);
  await visit(first.url, async (page) => {
    await page.waitForFunction(() => run.top[1]?.score > 3000);
    await page.click("#top li:first-child .pick");
    first.program.kill("SIGKILL");
    await first.exit;
    await hasStatus(page, "disconnected");

    rmSync(join(desk, "again"), { recursive: true });
    await serve(t, `${command} --evaluations 3 --port ${first.port}`);
    await hasStatus(page, "finished");
    assert.equal(await page.textContent("#chosen-title"), "The winner");
    assert.equal(await page.isVisible("#new-best"), false);
    assert.equal(await page.evaluate(() => chosen.score), await shown(page, "#score"));
  });
});

test("a seventh tab loads and follows, and a search that is suspended is not called live", async (t) => {
  const { url, program } = await serve(t, "search --strategy random --box 3 --population 100 --time 1h --out tabs");
  await visit(url, async (firstTab) => {
    let lastTab = firstTab;
    for (let count = 2; count <= 7; count++) {
      lastTab = await firstTab.context().newPage();
      await open(lastTab, url);
    }
    await firstTab.close();
    await nextUpdate(lastTab);

    program.kill("SIGSTOP");
    // The page's clock runs fast, so that the test need not wait.
    await lastTab.evaluate(() => (Date.now = () => 20 * performance.now() + 2 * performance.timeOrigin));
    await hasStatus(lastTab, "no news");
    await lastTab.evaluate(() => (Date.now = () => 0));
    program.kill("SIGCONT");
    await hasStatus(lastTab, "live");
  });
});

test("a failed save is shown with its error", async (t) => {
  const { url } = await serve(t, "search --strategy random --box 8 --population 100 --time 1h --out doomed");
  await visit(url, async (page) => {
    await hasStatus(page, "live");
    const damage = "import sqlite3; sqlite3.connect('doomed/run.db', 60).execute('DROP TABLE history')";
    execFileSync("python3", ["-c", damage], { cwd: desk });
    await hasStatus(page, "failed");
    assert.match(await page.textContent("#error"), /cannot save to .* damaged/);
    assert.doesNotMatch(await page.textContent("#error"), /`/);
  });
});

test("the server is read-only and local, and sends changes to the page and whole views to programs", async (t) => {
  const { url } = await serve(t, `${SEARCH} --out served`);
  const statusOf = async (options) => (await ask(url, options)).resume().statusCode;
  assert.equal(await statusOf({ method: "POST" }), 405);
  assert.equal(await statusOf({ headers: { host: "elsewhere.invalid" } }), 403);

  const whole = await secondEvent(`${url}events`);
  assert.equal(whole.title, "served");
  assert.ok(whole.live && whole.top[0].figures.rle);
  const fieldsOfRelease2 =
    "title identity live status error island repeatable objective purpose functions proof remedy bestKnown " +
    "yardsticks caveat options box command evaluations generations seconds gains history top byCells cellCounts " +
    "ancestry parents lateChanges selection census censusSkipped";
  for (const field of fieldsOfRelease2.split(" ")) assert.ok(field in whole, field);

  const changes = await secondEvent(`${url}changes`);
  assert.ok(changes.evaluations > 0);
  assert.equal(changes.title, undefined);
});
