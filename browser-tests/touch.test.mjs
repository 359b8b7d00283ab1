// The saved report on a phone, and in either theme.
/* global player */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, clearDesk, report, search, swipe, visit } from "./desk.mjs";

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
