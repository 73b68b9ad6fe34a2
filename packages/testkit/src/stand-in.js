// Stands in for the Claude Code CLI: `node stand-in.js FOLDER ARGS…` plays FOLDER/script.json.
import { execSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';

/** @import { Call, Script } from './script.js' */

const [folder = '', ...args] = process.argv.slice(2);
if (args.includes('--version')) {
  process.stdout.write('0.0.0 (stand-in)\n');
  process.exit(0);
}

const role = args.includes('--json-schema') ? 'review' : 'work';
const log = join(folder, 'calls.jsonl');
const step = process.env.CLAUDE_ITERATE_STEP ?? '';
const earlierCalls = readFileSync(log, 'utf8');
/** @type {Call} */
const call = {
  role,
  step,
  args,
  prompt: await text(process.stdin),
  env: process.env,
  cwd: process.cwd(),
  pid: process.pid,
};
appendFileSync(log, `${JSON.stringify(call)}\n`);

const script = /** @type {unknown} */ (
  JSON.parse(readFileSync(join(folder, 'script.json'), 'utf8'))
);
const { phases, [role]: ofRole = [] } = /** @type {Script} */ (script);
const ofPhase = role === 'work' ? phases?.[step] : undefined;
const turns = ofPhase ?? ofRole;
const earlier =
  earlierCalls.split(`{"role":"${role}"${ofPhase ? `,"step":"${step}"` : ''}`).length - 1;
const turn = turns[earlier] ?? turns.at(-1) ?? (role === 'review' ? { verdict: 'pass' } : {});

emit({ type: 'system', subtype: 'init', apiKeySource: 'none' });
for (const [path, content] of Object.entries(turn.write ?? {})) {
  emit({
    type: 'assistant',
    message: { content: [{ type: 'tool_use', name: 'Write', input: { file_path: path } }] },
  });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
if (turn.sh) execSync(turn.sh, { stdio: ['ignore', 'inherit', 'inherit'] });
if (turn.claim !== undefined) {
  const content = typeof turn.claim === 'string' ? turn.claim : JSON.stringify(turn.claim);
  writeFileSync(process.env.CLAUDE_ITERATE_STATUS_FILE ?? '', content);
}
if (turn.say) emit({ type: 'assistant', message: { content: [{ type: 'text', text: turn.say }] } });
for (const event of turn.events ?? []) emit(event);
if (turn.result !== null) {
  emit({
    type: 'result',
    subtype: 'success',
    is_error: false,
    api_error_status: null,
    result: turn.say ?? '',
    total_cost_usd: 0.25,
    structured_output: turn.verdict && {
      verdict: turn.verdict,
      summary: `It is a ${turn.verdict}.`,
      issues: turn.issues ?? [],
    },
    ...turn.result,
  });
}
if (turn.hang) setInterval(() => undefined, 1000);
process.exitCode = turn.exit ?? 0;

/**
 * @param {object} event
 * @returns {void}
 */
function emit(event) {
  process.stdout.write(`${JSON.stringify(event)}\n`);
}
