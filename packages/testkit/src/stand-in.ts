// The stand-in for the Claude Code CLI is a shell script that is compiled from a test's script. The
// tests call it thousands of times, and a shell starts ten times sooner than Node.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Call, Script, Turn } from './script.js';

/** Writes `claude` into the folder. */
export function installStandIn(folder: string): void {
  const program = `#!/bin/sh\n. ${quote(join(folder, 'script.sh'))}\n`;
  writeFileSync(join(folder, 'claude'), program, { mode: 0o755 });
}

/** Gives the stand-in in that folder a new script, and forgets its calls. */
export function writeScript(folder: string, script: Script): void {
  const calls = join(folder, 'calls');
  rmSync(calls, { recursive: true, force: true });
  mkdirSync(calls);
  writeFileSync(join(calls, 'log'), '');
  // A shell reads its script as it goes, so one that is running must keep the old file.
  const draft = join(folder, 'script.new');
  writeFileSync(draft, compile(script, calls));
  renameSync(draft, join(folder, 'script.sh'));
}

/** The calls of the stand-in in that folder, oldest first. */
export function readCalls(folder: string): Call[] {
  const read = (name: string): string => readFileSync(join(folder, 'calls', name), 'utf8');
  return read('log')
    .split('\n')
    .slice(0, -1)
    .map((name) => parseCall(read(name)));
}

/** A record is the call's fields, its arguments, its variables, an empty field and its prompt. */
function parseCall(record: string): Call {
  const [role, step = '', cwd = '', pid, count, ...rest] = record.split('\0');
  const args = rest.splice(0, Number(count));
  const variables = rest.splice(0, rest.indexOf('')).map((it) => it.split(/=(.*)/s, 2));
  return {
    role: role === 'review' ? role : 'work',
    step,
    args,
    prompt: rest.slice(1).join('\0'),
    env: Object.fromEntries(variables) as NodeJS.ProcessEnv,
    cwd,
    pid: Number(pid),
  };
}

function compile({ work = [], review = [], phases = {} }: Script, calls: string): string {
  const lists: [pattern: string, turns: Turn[]][] = [
    ...Object.entries(phases).map(([id, turns]): [string, Turn[]] => [quote(`work ${id}`), turns]),
    ['work*', work],
    ['review*', review.length > 0 ? review : [{ verdict: 'pass' }]],
  ];
  const branches = lists.map(([pattern, turns], list) => {
    const cases = (turns.length > 0 ? turns : [{}]).map(
      (turn, at) => `${at < turns.length - 1 ? at : '*'})\n${play(turn)};;`,
    );
    return `${pattern}) record ${list} "$@"; case $_turn in\n${cases.join('\n')}\nesac;;`;
  });
  return String.raw`_role=work _calls=${quote(calls)}
for _arg; do case $_arg in
  --version) echo '0.0.0 (stand-in)'; exit;;
  --json-schema) _role=review;;
esac; done
record() {
  _list=$1 _turn=0; shift
  # With noclobber, each of the calls that begin together takes a turn of its own.
  set -C
  until true 2>/dev/null >"$_calls/$_list.$_turn"; do
    [ -e "$_calls/$_list.$_turn" ] || exit 1
    _turn=$((_turn + 1))
  done
  set +C
  { printf '%s\000' $_role "$CLAUDE_ITERATE_STEP" "$PWD" $$ $# "$@"; env -0; printf '\000'; cat; } >"$_calls/$_list.$_turn"
  echo $_list.$_turn >>"$_calls/log"
}
case "$_role $CLAUDE_ITERATE_STEP" in
${branches.join('\n')}
esac
`;
}

function play(turn: Turn): string {
  const { write = {}, sh, claim, say, events = [], verdict, issues = [], result } = turn;
  const commands = [
    emit({ type: 'system', subtype: 'init', apiKeySource: 'none' }),
    ...Object.entries(write).flatMap(([path, content]) => [
      emitContent({ type: 'tool_use', name: 'Write', input: { file_path: path } }),
      `[ -d ${quote(dirname(path))} ] || mkdir -p -- ${quote(dirname(path))}`,
      `${print(content)} >${quote(path)} || exit 1`,
    ]),
    sh && `/bin/sh -c ${quote(sh)} </dev/null || exit 1`,
    claim !== undefined &&
      `${print(typeof claim === 'string' ? claim : JSON.stringify(claim))} >"$CLAUDE_ITERATE_STATUS_FILE" || exit 1`,
    say && emitContent({ type: 'text', text: say }),
    ...events.map(emit),
    result !== null &&
      emit({
        type: 'result',
        subtype: 'success',
        is_error: false,
        api_error_status: null,
        result: say ?? '',
        total_cost_usd: 0.25,
        structured_output: verdict && { verdict, summary: `It is a ${verdict}.`, issues },
        ...result,
      }),
    turn.hang ? 'exec sleep 86400' : `exit ${turn.exit ?? 0}`,
  ];
  return commands.filter(Boolean).join('\n');
}

function emitContent(content: object): string {
  return emit({ type: 'assistant', message: { content: [content] } });
}

function emit(event: object): string {
  return print(`${JSON.stringify(event)}\n`);
}

function print(text: string): string {
  return `printf %b ${quote(text.replaceAll('\\', '\\\\').replaceAll('\0', '\\0000'))}`;
}

function quote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
