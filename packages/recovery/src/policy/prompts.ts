import { basename, dirname } from 'node:path';
import { oneLine } from '@ci/files';
import { clip } from '@ci/schema';
import type { Situation } from './situation.js';

/** The constants below hold everything that the supervisor ever says to the agent. */
const OPENINGS = {
  implementation: 'Continue implementation',
  analysis: 'Continue analysis from the last checkpoint',
  testing: 'Resume testing',
};
const WHY = {
  resume: 'The conversation was compacted, so check the files before you rely on it.',
  retry: 'The last request failed, through no fault of yours.',
  restart: 'Claude Code was restarted, and a command that was running may not have finished.',
  brief:
    'This is a fresh conversation, so first look at the files to see how far the work has got.',
  nudge: 'Tasks are still open.',
};
const NEXT = (file: string, task: string): string =>
  `The next open task in ${file} is: "${task}". Mark each task [x] there once it is done, and go on to the next. Mark one that needs a person [~].`;
const ASKED = (request: string): string => `The user had asked: "${request}"`;
const CHECK_FAILED = 'This check fails:';

/**
 * The prompt for a conversation that is resumed at startup, before there is a `Situation` to build
 * one from.
 */
export const AFTER_RESTART = `Continue where you left off. ${WHY.restart}`;

type Kind = keyof typeof OPENINGS;

/**
 * The words that indicate each kind of work. The earliest match in a text wins, and a tie goes to
 * the first kind listed.
 */
const KINDS: [Kind, RegExp][] = [
  [
    'testing',
    /\b((add|write|run|fix|create|update)\s+(\S+\s+){0,2})?(tests?|testing|pytest|e2e|coverage)\b/i,
  ],
  [
    'analysis',
    /\b(analy[sz]\w*|audit\w*|review\w*|investigat\w*|research\w*|survey|inspect|examine|explain|explore)\b/i,
  ],
  [
    'implementation',
    /\b(implement\w*|add|build|create|write|fix|refactor|update|migrate|generate)\b/i,
  ],
];

const MAX_REQUEST_LENGTH = 400;

/**
 * Builds the longest prompt that the terminal can take. Returns undefined if a brief would have
 * nothing to say.
 */
export function promptFor(purpose: keyof typeof WHY, situation: Situation): string | undefined {
  const { tasks, request, terminal } = situation;
  const { file = '', next } = tasks?.standing === 'open' ? tasks : {};
  const kind = kindOfWork(situation);
  const opening = OPENINGS[kind];
  const isBrief = purpose === 'brief';
  if (isBrief && next === undefined && !request) return undefined;

  const asked = isBrief && request ? ASKED(clip(request.text, MAX_REQUEST_LENGTH)) : undefined;
  const task = next === undefined ? undefined : NEXT(file, next);
  const full = (...more: (string | undefined)[]): string =>
    [`${opening}.`, WHY[purpose], ...more].filter(Boolean).join(' ');
  const candidates = [full(task, asked), full(task ?? asked)];
  const most = terminal.longestText;
  if (!isBrief) {
    const short = kind === 'analysis' ? 'Continue analysis' : opening;
    candidates.push(next === undefined ? opening : clip(`${short}: ${next}`, most));
  } else if (next !== undefined)
    candidates.push(
      ...[file, `${basename(dirname(file))}/${basename(file)}`].map(
        (it) => `Do the tasks in ${it}`,
      ),
    );
  else candidates.push(request?.text ?? '');
  return candidates.find((it) => it.length <= most);
}

export interface CheckFailure {
  command: string;
  ended: string;
  output: string;
  /** The file that holds the whole output. */
  file?: string;
}

/** Builds a one-line prompt about a failed check, with as much of the end of its output as fits. */
export function promptForFailure(
  { command, ended, output, file }: CheckFailure,
  most: number,
): string {
  const head = `${CHECK_FAILED} \`${clip(oneLine(command), 200)}\` (${ended}). Fix the cause, and never weaken the check.${file ? ` Its output is in ${file}.` : ''}`;
  const lead = `${head} It ends: `;
  const end = oneLine(output).slice(lead.length - most);
  return lead.length < most && end ? lead + end : clip(head, most);
}

/**
 * Whether a request on the screen is one of our own prompts, and so says nothing about what the
 * user wants.
 */
export function isOwnPrompt(text: string): boolean {
  return [
    ...Object.values(OPENINGS),
    'Continue analysis',
    'Do the tasks in',
    CHECK_FAILED,
    AFTER_RESTART,
  ].some((it) => text.startsWith(it));
}

function kindOfWork({ tasks, request, lastActivity }: Situation): Kind {
  const isOnTask = request?.isOvertaken || (tasks?.inProgress ?? 0) > 0;
  const texts = isOnTask ? [tasks?.next, request?.text] : [request?.text, tasks?.next];
  const found = [...texts, lastActivity].flatMap((text = '') =>
    KINDS.map(([kind, words]) => ({ kind, at: text.search(words) }))
      .filter(({ at }) => at >= 0)
      .sort((a, b) => a.at - b.at),
  );
  return found[0]?.kind ?? 'implementation';
}
