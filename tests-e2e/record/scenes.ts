import type { Move } from '../../packages/testkit/src/scripted-api.js';

/** Keys to press, text to wait for, or what the model does from now on. */
type Beat = { keys: string } | { until: RegExp } | { model: Move };

export interface Scene {
  beats: Beat[];
  env?: Record<string, string | undefined>;
  args?: string[];
  size?: { cols: number; rows: number };
  /** Whether the terminal takes up the client's offer of OSC 7501 reports. */
  hasReports?: boolean;
  isUntrusted?: boolean;
}

const READY = { until: /❯\s*\n─/ };
const DONE = /· done/;
const SUBSCRIBED = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'made-up' };

function ask(model: Move, until: RegExp, text = 'Do the work'): Beat[] {
  return [READY, { model }, { keys: text }, { keys: '\r' }, { until }];
}

function failure(status: number, type: string, message: string, headers = {}): Move {
  return { status, type, message, headers };
}

function limit(claim: string, seconds: number): Move {
  return failure(429, 'rate_limit_error', 'Limited', {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(Math.floor(Date.now() / 1000) + seconds),
    'anthropic-ratelimit-unified-representative-claim': claim,
  });
}

const serverError = failure(500, 'api_error', 'Internal server error');
const tooLong = failure(
  400,
  'invalid_request_error',
  'prompt is too long: 250000 tokens > 200000 maximum',
);
const chat = [
  ...ask({ say: 'One.' }, /One\.[^]*· done/),
  ...ask({ say: 'Two.' }, /Two\.[^]*· done/),
];
const bash = (command: string, more = {}): Move => ({ tool: 'Bash', input: { command, ...more } });
const fakeBox = `${'─'.repeat(60)}\n❯ \n${'─'.repeat(60)}`;

/** What each recording shows at its end is in the test that replays them. */
export const SCENES: Record<string, Scene> = {
  ready: { beats: ask({ say: 'Done.' }, DONE) },
  'ready-classic': { beats: ask({ say: 'Done.' }, DONE), env: { CLAUDE_CODE_NO_FLICKER: '0' } },
  'ready-renamed': { beats: ask({ say: 'Done.' }, /my work ─/, '/rename my work') },
  draft: { beats: [READY, { keys: 'half a thou' }, { until: /thou/ }] },
  'draft-of-spaces': { beats: [READY, { keys: '  ' }] },
  'shell-mode': { beats: [READY, { keys: '!' }, { until: /shell mode/ }] },
  transcript: {
    beats: [...ask({ say: 'Done.' }, DONE), { keys: '\x0f' }, { until: /detailed transcript/ }],
  },
  'model-menu': { beats: ask({ say: '' }, /Select model/i, '/model') },
  trust: { beats: [{ until: /trust this folder/i }], isUntrusted: true },
  permission: { beats: ask(bash('touch made'), /Do you want/) },
  'permission-quoting-a-prompt': {
    beats: ask(bash(`echo '\n${fakeBox}\n' > made`), /Do you want/),
    hasReports: true,
  },
  'plan-approval': {
    beats: ask({ tool: 'ExitPlanMode', input: {} }, /❯ 1\./),
    args: ['--permission-mode', 'plan'],
  },
  working: { beats: ask({ hang: true }, /esc to interrupt/) },
  'tool-running': { beats: ask(bash('sleep 20'), /run in background/) },
  background: {
    beats: ask(bash('sleep 20', { run_in_background: true }), /still running/),
    hasReports: true,
  },
  retrying: { beats: ask(serverError, /attempt [3-9]/), env: { CLAUDE_CODE_MAX_RETRIES: '10' } },
  outage: { beats: ask(serverError, /try again\s*\n─/) },
  'outage-narrow-plain': {
    beats: ask(serverError, /try again\s*\n─/),
    env: { NO_COLOR: '1' },
    size: { cols: 50, rows: 16 },
  },
  'bad-request': { beats: ask(failure(400, 'invalid_request_error', 'Odd'), /API Error/) },
  'sign-in': {
    beats: ask(failure(401, 'authentication_error', 'invalid x-api-key'), /Once fixed/),
    hasReports: true,
  },
  billing: {
    beats: ask(
      failure(400, 'invalid_request_error', 'Your credit balance is too low'),
      /Once fixed/,
    ),
  },
  'context-limit': { beats: [...chat, ...ask(tooLong, /Context limit/)] },
  'context-low': { beats: ask({ say: 'Done.', tokens: 170_000 }, /Context low/) },
  compacted: {
    beats: [
      ...chat,
      ...ask(tooLong, /Context limit/),
      ...ask({ say: 'Summary.' }, /Compacted/, '/compact').slice(1),
    ],
    hasReports: true,
  },
  'compact-failed': {
    beats: [...chat, ...ask(serverError, /Error during/, '/compact')],
    hasReports: true,
  },
  'limit-wait': {
    beats: ask(limit('five_hour', 3600), /Continuing automatically/),
    env: SUBSCRIBED,
  },
  'limit-menu': {
    beats: [...chat, ...ask(limit('seven_day', 300_000), /Upgrade your plan/)],
    env: SUBSCRIBED,
    hasReports: true,
  },
  'answer-like-an-error': { beats: ask({ say: 'API Error: 500 Internal server error' }, DONE) },
  'answer-like-a-stop': {
    beats: ask(
      { say: 'Context limit reached · /compact or /clear to continue\n\n✻ Thinking… (3s)' },
      DONE,
    ),
  },
  exited: {
    beats: ask({ say: 'Done.' }, DONE).concat(
      { keys: '/exit' },
      { keys: '\r' },
      { until: /Resume this/ },
    ),
  },
};
