import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

export const WIDTHS = { laptop: { width: 1366, height: 768 }, phone: { width: 375, height: 667 } };

/** Gives a function that opens a page, and fails its test on any error in it or any request that leaves it. */
export function useBrowser() {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    const executablePath =
      process.env.CHROMIUM ??
      execSync('command -v chromium || command -v chromium-browser || command -v google-chrome', {
        encoding: 'utf8',
      }).trim();
    browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
  });
  afterAll(() => browser?.close());

  return async (url, viewport = WIDTHS.laptop) => {
    const context = await browser.newContext({ viewport });
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`));
    context.on('request', (request) => {
      const own = request.url().startsWith(new URL('..', url).href) && request.method() === 'GET';
      if (!own && !/^(data|blob):/.test(request.url())) faults.push(`request: ${request.url()}`);
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export async function expectNoSidewaysScroll(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

/** Set SCREENSHOTS to a folder to get pictures of what the tests see. */
export async function screenshot(page, name, fullPage = false) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage });
}

export async function tabTo(page, selector) {
  for (let presses = 0; presses < 200; presses++) {
    await page.keyboard.press('Tab');
    if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
  }
  throw new Error(`The keyboard does not reach ${selector}.`);
}
