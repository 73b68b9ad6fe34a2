import { oneLine } from '@ci/files';
import type { Detection } from '@ci/plan-runner';
import { clip } from '@ci/schema';
import { labelledLines, type Row } from './lists.js';
import type { Colors } from './print.js';

const MAX_LEFT_OUT = 20;

/** What was found in the project, with the file that each part came from. */
export function detectionLines(found: Detection, colors: Colors): string[] {
  const { checks, setup, tests, mutants, allow, sandbox, allowHosts, maxRepeats, sources } = found;
  const withSource = (text: string, file = ''): string =>
    `${oneLine(text)}  ${colors.dim(`(${file})`)}`;
  const each = (values: string[]): string[] => values.map((it) => withSource(it, sources[it]));
  const byFile = (values: string[]): string[] =>
    [...new Set(values.map((it) => sources[it]))].map((file) =>
      withSource(values.filter((it) => sources[it] === file).join(', '), file),
    );
  const rows: Row[] = [
    ['Checks', checks.length > 0 ? each(checks) : ['none found']],
    ['Setup', each(setup ? [setup] : [])],
    [
      'Left out',
      [
        ...found.leftOut
          .slice(0, MAX_LEFT_OUT)
          .map(({ command, source, reason }) =>
            withSource(`${clip(oneLine(command), 70)}: it ${reason}`, source),
          ),
        ...(found.leftOut.length > MAX_LEFT_OUT
          ? [`and ${found.leftOut.length - MAX_LEFT_OUT} more, which --json lists`]
          : []),
      ],
    ],
    ['Tests', byFile(tests)],
    [
      'Mutants',
      mutants > 0 ? [`up to ${mutants} a step, to see whether the tests notice a fault`] : [],
    ],
    ['Sandbox', [sandbox ? 'on: any command, writing only to the project' : 'off']],
    ['Hosts', sandbox ? byFile(allowHosts) : []],
    ['Allow', byFile(allow)],
    ['Repeats', [`stop after ${maxRepeats} claims that fail in the same way`]],
  ];
  return labelledLines(rows, 9, colors);
}

export function describeSaved(keys: string[], file: string): string {
  return keys.length > 0
    ? `Saved ${keys.join(', ')} in ${oneLine(file)}`
    : 'Nothing was saved, since the config sets all of that already';
}
