// Runs the program and Chromium in a folder of their own. METHUSELAH names the binary, and CHROMIUM the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const binary = resolve(process.env.METHUSELAH ?? "target/debug/methuselah");
const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
export const desk = mkdtempSync(join(tmpdir(), "methuselah-"));
export const env = { ...process.env, XDG_CACHE_HOME: desk };
export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

export async function clearDesk() {
  await browser.close();
  rmSync(desk, { recursive: true });
}

export function search(folder, options, ...more) {
  const words = ["search", "--json", "--quiet", "--seed", "1", "--out", folder, ...options.split(" "), ...more];
  return JSON.parse(execFileSync(binary, words, { cwd: desk, encoding: "utf8", stdio: "pipe", env }));
}

/** Opens a page, and makes what its modules export into globals for the tests. */
export async function open(page, url) {
  await page.goto(url);
  await page.evaluate(async () => {
    for (const module of await Promise.all(["page", "charts", "timeline"].map((name) => import(`web/${name}.js`)))) {
      for (const name of Object.keys(module)) Object.defineProperty(globalThis, name, { get: () => module[name] });
    }
  });
}

/** Runs `use` on a page, and fails on any console error or any request that leaves it. Nothing plays by itself, unless `settings` say so. */
export async function visit(url, use, settings = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"], ...settings });
  const [page, faults] = [await context.newPage(), []];
  // A live page keeps asking for a server that has gone.
  page.on("console", (message) => message.type() === "error" && !message.location().url.endsWith("/changes") && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (asked) => [url, "data:"].some((start) => asked.url().startsWith(start)) || faults.push(asked.url()));
  try {
    await open(page, url);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

export const report = (folder) => pathToFileURL(resolve(desk, folder, "report.html")).href;
export const shown = async (page, id) => Number((await page.textContent(id)).replace(/\D/g, ""));
export const reaches = (page, generation) => page.waitForFunction((text) => document.getElementById("generation").textContent.replace(/\D/g, "") === text, String(generation));

export async function dragAcross(page, selector, from, to) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const { x, y, height } = await page.locator(selector).boundingBox();
  await page.mouse.move(x + from, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + to, y + height / 2, { steps: 4 });
}

/** Drags a finger from the middle of an element. */
export async function swipe(page, selector, right, down) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const [{ x, y, width, height }, touch] = [await page.locator(selector).boundingBox(), await page.context().newCDPSession(page)];
  for (let step = 0; step <= 8; step++) {
    const touchPoints = [{ x: x + width / 2 + (right * step) / 8, y: y + height / 2 + (down * step) / 8 }];
    await touch.send("Input.dispatchTouchEvent", { type: step === 0 ? "touchStart" : "touchMove", touchPoints });
  }
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** Whether an element is whole on the screen as it stands. */
export const isOnScreen = (page, selector) => page.locator(selector).evaluate((element) => {
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && top >= 0 && bottom <= innerHeight;
});
