import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readEvents } from '@ci/status';
import type { Browser } from 'playwright-core';
import { launchBrowser } from '../launch-browser.js';
import { median, medians, type Row } from './measure.js';
import { addSources, bareEnv, CLI, cli, node, projectWithAgent } from './projects.js';

const ATTEMPTS = 1000;
const LIVE_ATTEMPTS = 30;
const RUN = ['run', 'task', '--check', 'seq 20', '--no-verify', '--no-delay', '-q', '-m', '2000'];

/** Rewrites 40 lines in each attempt, and says what time it is. */
const agent = (last: number, pause: string): string => `#!/bin/sh
n=$CLAUDE_ITERATE_ATTEMPT
${pause}
seq -f "export const value%g = $n;" 40 > "part-$((n % 20)).js"
[ $n -ge ${last} ] && complete=true || complete=false
echo "{\\"complete\\": $complete, \\"summary\\": \\"Did item $n\\"}" > "$CLAUDE_ITERATE_STATUS_FILE"
echo '{"type":"assistant","message":{"content":[{"type":"text","text":"Said at '$(date +%s%3N)'"}]}}'
${pause}
echo '{"type":"result","total_cost_usd":0.1}'
`;

const WIDE_FILES = 500;

/** Rewrites every source file, with 60 lines. */
const REWRITER = `#!/bin/sh
for file in src/*/*.js; do seq -f "export const value%g = { name: 'a value', file: '$file' };" 60 > "$file"; done
echo '{"complete": true}' > "\${CLAUDE_ITERATE_STATUS_FILE:-/dev/null}"
echo '{"type":"result","total_cost_usd":0.1}'
`;

/** Notes when each line of activity and each attempt is first painted. */
const WATCH = `window.seen = {};
new MutationObserver(() => {
  const shown = [...document.querySelectorAll('.feed span, .attempts > li:nth-child(-n+2) strong')].map((it) => it.textContent);
  requestAnimationFrame(() => setTimeout(() => shown.forEach((it) => (seen[it] ??= Date.now()))));
}).observe(document.body, { childList: true, subtree: true, characterData: true });`;

export async function measureWeb(base: string): Promise<Row[]> {
  const [long = '', short = ''] = [ATTEMPTS, 1].map((attempts) => {
    const root = projectWithAgent(join(base, `run-${attempts}`), agent(attempts, ''));
    cli(root, ...RUN, '--prompt', 'Go');
    return root;
  });
  const write = (root: string): void => cli(root, 'report', 'task', '--out', `${root}.html`);
  const written = await medians(7, {
    node: () => node(long, '-e', '0'),
    long: () => write(long),
    short: () => write(short),
  });

  const wide = addSources(projectWithAgent(join(base, 'wide'), REWRITER), WIDE_FILES);
  cli(wide, ...RUN, '--prompt', 'Go');
  write(wide);

  const browser = await launchBrowser();
  try {
    const opened = await medians(7, {
      long: () => open(browser, `${long}.html`),
      short: () => open(browser, `${short}.html`),
      wide: () => review(browser, `${wide}.html`),
    });
    const delays = await watchLive(browser, long);
    return [
      {
        name: 'Report of 1,000 attempts: written',
        measured: written.long,
        limit: 2000,
        unit: ' ms',
      },
      { name: '  against one of 1 attempt', measured: written.long / written.short, unit: '×' },
      { name: '  against node -e 0', measured: written.long / written.node, unit: '×' },
      { name: '  size', measured: statSync(`${long}.html`).size / 1e6, unit: ' MB' },
      { name: 'Opened, until it is painted', measured: opened.long, limit: 2000, unit: ' ms' },
      { name: '  against one of 1 attempt', measured: opened.long / opened.short, unit: '×' },
      {
        name: 'A net change of 500 files, opened to its last',
        measured: opened.wide,
        limit: 2000,
        unit: ' ms',
      },
      { name: '  against a report of 1 attempt', measured: opened.wide / opened.short, unit: '×' },
      ...Object.entries(delays).flatMap(([name, times]): Row[] => [
        { name: `${name} reaches the live page`, measured: median(times), limit: 250, unit: ' ms' },
        { name: `  the slowest of ${times.length}`, measured: Math.max(...times), unit: ' ms' },
      ]),
    ];
  } finally {
    await browser.close();
  }
}

async function open(browser: Browser, path: string): Promise<void> {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  await page.waitForSelector('.diff');
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
  await page.close();
}

async function review(browser: Browser, path: string): Promise<void> {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  await page.waitForSelector('#change .diff');
  await page.evaluate('document.querySelector(".file-list li:last-child button").click()');
  await page.waitForSelector('#change .file:last-child .diff');
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
  await page.close();
}

/** Carries the long run on, at an easier pace, with its page open. */
async function watchLive(browser: Browser, root: string): Promise<Record<string, number[]>> {
  const options = { cwd: root, env: bareEnv(root) };
  const dashboard = spawn(process.execPath, [CLI, 'dashboard', '--port', '0', '--json'], options);
  try {
    const [printed] = (await once(dashboard.stdout, 'data')) as [Buffer];
    const page = await browser.newPage();
    await page.goto(`${(JSON.parse(String(printed)) as { url: string }).url}#/workspace/task`);
    await page.waitForSelector('.diff');
    await page.evaluate(WATCH);

    const began = Date.now();
    const workspace = join(root, 'claude-iterate/workspaces/task');
    writeFileSync(join(root, 'agent.sh'), agent(ATTEMPTS + LIVE_ATTEMPTS, 'sleep 0.4'));
    writeFileSync(join(workspace, 'INSTRUCTIONS.md'), 'Go further');
    await once(spawn(process.execPath, [CLI, ...RUN], { ...options, stdio: 'ignore' }), 'exit');

    const seen = await page.evaluate<Record<string, number>>('seen');
    return {
      'An event': [...readEvents(join(workspace, 'events.jsonl'))].flatMap((it) =>
        it.type === 'attempt.started' && Date.parse(it.time) > began
          ? (seen[`Iteration ${it.attempt}`] ?? Infinity) - Date.parse(it.time)
          : [],
      ),
      "An agent's line": Object.entries(seen).flatMap(([text, time]) =>
        text.startsWith('Said at ') ? time - Number(text.slice('Said at '.length)) : [],
      ),
    };
  } finally {
    dashboard.kill();
  }
}
