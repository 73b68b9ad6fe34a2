import { type TempProject, until } from '@ci/testkit';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { type Started, start } from './cli.js';
import { launchBrowser } from './launch-browser.js';

let browser: Promise<Browser> | undefined;

/** Each file that opens pages calls this after all its tests. */
export async function closeBrowser(): Promise<void> {
  await (await browser)?.close();
  browser = undefined;
}

/** The test fails if the page throws, opens a dialog, or asks for anything from elsewhere. */
export async function openPage(url: string, options?: BrowserContextOptions): Promise<Page> {
  const page = await (await (browser ??= launchBrowser())).newPage(options);
  const faults: string[] = [];
  const home = url.startsWith('file:') ? url : new URL(url).origin;
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('request', (request) => request.url().startsWith(home) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export function expectText(page: Page, text: string | RegExp): Promise<void> {
  return expect.poll(() => page.innerText('body'), { timeout: 30_000 }).toMatch(text);
}

export async function startDashboard(
  project: TempProject,
  port = 0,
): Promise<Started & { url: string; port: number }> {
  const started = start(project, ['dashboard', '--port', String(port), '--json']);
  await until(() => started.stdout().endsWith('\n'));
  return { ...started, ...(JSON.parse(started.stdout()) as { url: string; port: number }) };
}
