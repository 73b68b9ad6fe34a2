// Supervises a Claude Code that some other program hosts: its output comes in on standard input,
// and each line on standard output is to be typed. It needs no node-pty.
//   npx tsx custom-supervisor.ts TASKS.md
import { decide, type Policy, supervise, type Terminal } from '@ci/recovery';

const terminal: Terminal = {
  size: { cols: 120, rows: 40 },
  open(listener) {
    process.stdin.on('data', (data) => void listener({ type: 'output', data }));
    process.stdin.on('end', () => void listener({ type: 'exit', code: 0 }));
  },
  submit: (text) => console.log(text),
  close: () => void process.stdin.destroy(),
};

/** The built-in policy, with a compaction of our own. */
const policy: Policy = (situation) => {
  const action = decide(situation);
  return action?.kind === 'type' && action.purpose === 'compact'
    ? { ...action, text: '/compact Keep the names of the failing tests' }
    : action;
};

const { outcome } = await supervise({
  terminal,
  policy,
  tasks: { root: process.cwd(), file: process.argv[2] },
  settings: { cooldown: 1 },
  onEvent: (event) => console.error(event.message),
});
process.exitCode = outcome === 'completed' ? 0 : 1;
