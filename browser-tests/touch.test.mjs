// How the saved report's charts and player look and behave: on a phone, in either theme, and as a file.
/* global player */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PHONE, clearDesk, desk, report, search, swipe, visit } from "./desk.mjs";

after(clearDesk);
search("classic", "--strategy classic --universe walls:80x60 --box 7 --population 30 --generations 30");

test("a swipe over the player scrolls the page, a drag across a chart zooms it, and the selection chart is legible", async () => {
  await visit(report("classic"), async (page) => {
    await page.locator("#stage").scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    await swipe(page, "#stage", 0, -120);
    await page.waitForFunction((before) => scrollY > before + 40, top);
    assert.equal(await page.evaluate(() => player.camera.follows), true);
  }, PHONE);
  await visit(report("classic"), async (page) => {
    await swipe(page, "#stage", 100, 0);
    await page.waitForFunction(() => !player.camera.follows);
    await swipe(page, "#chart-score .u-over", 100, 0);
    await page.waitForSelector("#chart-score .reset");
    assert.ok((await page.locator("#selection text").first().boundingBox()).height >= 13);
  }, PHONE);
});

test("a chart's legend follows a change of theme", async () => {
  await visit(report("classic"), async (page) => {
    const swatches = () => page.locator("#chart-score .u-marker").evaluateAll((all) => all.slice(1).map((swatch) => getComputedStyle(swatch).borderColor));
    const light = await swatches();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.ok(light.length === 4 && (await swatches()).every((colour, place) => colour !== light[place]));
  });
});

test("the chart in score.svg names the fitness, and its best so far hides nothing", async () => {
  await visit(report("classic"), async (reportPage) => {
    const page = await reportPage.context().newPage();
    await page.setContent(readFileSync(join(desk, "classic/score.svg"), "utf8"));
    const lines = await page.locator("polyline").evaluateAll((all) => all.filter((line) => line.points.length > 20).map((line) => getComputedStyle(line))
      .map((style) => ({ width: parseFloat(style.strokeWidth), opacity: Number(style.opacity) })));
    const [best, , , soFar] = lines;
    assert.ok(soFar.width > 2 * best.width && soFar.opacity < 0.5 && best.opacity === 1, JSON.stringify([best.width, soFar.width]));
    assert.match(await page.textContent("svg"), /Fitness \(total-cells\)/);
  });
});
