import { existsSync } from 'node:fs';
import { type Browser, chromium, firefox } from 'playwright-core';

const isFirefox = process.env.BROWSER_UNDER_TEST === 'firefox';
const names = isFirefox ? ['firefox-esr', 'firefox'] : ['chromium', 'chromium-browser'];
const executablePath = names.map((name) => `/usr/bin/${name}`).find(existsSync);

export const hasBrowser = executablePath !== undefined;

/** Debian's Chromium or Firefox, which can resolve no name and so reaches only loopback. */
export function launchBrowser(): Promise<Browser> {
  if (isFirefox)
    return firefox.launch({
      channel: 'moz-firefox',
      executablePath,
      firefoxUserPrefs: { 'network.dns.disabled': true },
    });
  return chromium.launch({
    executablePath,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
