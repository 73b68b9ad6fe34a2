import { expect, test } from 'vitest';
import { parseProcStat, parsePs, readProcessTable } from '../src/platform.js';

const mark = { variable: 'CLAUDE_ITERATE_MARK_ab12=', digits: '7' };

// In the format of macOS's `ps axeww`, which gives no environment for the system's own programs.
const TABLE = `    1     0     1 Ss   Mon Jan  4 08:01:12 2027     /sbin/launchd
  812     1   812 Ss   Mon Jan  4 09:15:40 2027     /bin/sh -c "$@"; exit CLAUDE_ITERATE_MARK_ab12=1f /bin/sh -c npm test
  813   812   812 S    Mon Jan  4 09:15:40 2027     /bin/sh -c npm test
99814   813   812 R+   Tue Jan 12 23:59:59 2027     node /Users/a b/x.js HOME=/Users/a CLAUDE_ITERATE_MARK_ab12=1f
  815   813   812 Z    Mon Jan  4 09:15:41 2027     <defunct>
  900     1   900 SNs  Mon Jan  4 09:16:00 2027     node CLAUDE_ITERATE_MARK_ab123=1f
`;

test("macOS's table gives each live process its parent, group and mark", () => {
  const rows = parsePs(TABLE, mark);
  expect(rows.map(({ pid, parent, session, marked }) => [pid, parent, session, marked])).toEqual([
    [1, 0, 1, false],
    [812, 1, 812, true],
    [813, 812, 812, false],
    [99814, 813, 812, true],
    [900, 1, 900, false],
  ]);
  expect(rows[3]?.birth).toBe('Tue Jan 12 23:59:59 2027');
});

test("Linux's record of a process is read whatever its name holds", () => {
  const stat = (state: string) =>
    `41 (a) b (c) ${state} 7 41 39 34816 41 4194304 98 0 0 0 0 0 0 0 20 0 1 0 523311 2994176 226\n`;
  expect(parseProcStat(stat('S'))).toEqual({
    parent: 7,
    session: 39,
    birth: '523311',
    isInForeground: true,
  });
  expect([parseProcStat(stat('Z')), parseProcStat('')]).toEqual([undefined, undefined]);
});

test('the table has this process and its parent', () => {
  const pids = readProcessTable(mark).map(({ pid }) => pid);
  expect(pids.filter((it) => it === process.pid || it === process.ppid)).toHaveLength(2);
});
