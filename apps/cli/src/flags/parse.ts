import { IterateError, type Metadata, type Mode, NOTIFY_EVENTS, parseDuration } from '@ci/schema';
import {
  agentListSchema,
  DEPTHS,
  DURATION_HELP,
  ISOLATIONS,
  isHttpUrl,
  MODES,
  OUTPUT_LEVELS,
  STATUSES,
} from '@ci/schema/internal';

type Parser<Value> = (text: string) => Value;

export function parseMaxIterations(text: string): number {
  const value = wholeNumber(text, 'Max iterations', '--max-iterations 50');
  if (value >= 1) return value;
  const rule = value < 0 ? 'must be positive' : 'must be at least 1';
  throw invalid(`Max iterations ${rule}`, text, '--max-iterations 50');
}

export const parseDelay = atLeast(0, 'Delay', '--delay 2');
export const parseStagnationThreshold = atLeast(
  0,
  'Stagnation threshold',
  '--stagnation-threshold 2',
);
export const parseJobs = atLeast(1, 'The number of issues at once', '--jobs 2');
export const parseSlots = atLeast(1, 'The number of slots', '--slots 2');
export const parseMaxRounds = atLeast(0, 'Max rounds', '--max-rounds 5');
export const parseIssueNumber: Parser<number> = (text) =>
  atLeast(1, "An issue's number", 'issue run 12')(text.replace(/^#/, ''));

export function countFor(flag: string, { orZero = false } = {}): Parser<number> {
  return atLeast(orZero ? 0 : 1, flag, `${flag} 3`);
}

/** A flag that is given again adds to the list. */
export function agentsFor(flag: string): (text: string, earlier?: string) => string {
  return (text, earlier) => {
    if (agentListSchema.safeParse(text).success) return earlier ? `${earlier},${text}` : text;
    throw invalid(
      `${flag} takes agents' names, each with an optional model`,
      text,
      `${flag} codex,claude:opus`,
    );
  };
}

export function parseMode(text: string): Mode {
  return oneOf(MODES, text, "Invalid mode. Use 'loop' or 'iterative'.", '--mode loop');
}

export function parseStatus(text: string): Metadata['status'] {
  const message = "Invalid status. Use 'in_progress', 'completed', or 'error'.";
  return oneOf(STATUSES, text, message, '--status completed');
}

export function parseOutputLevel(text: string): (typeof OUTPUT_LEVELS)[number] {
  const message = "Invalid output level. Use 'quiet', 'progress', or 'verbose'.";
  return oneOf(OUTPUT_LEVELS, text, message, '--output verbose');
}

export function parseNotifyEvents(text: string): Metadata['notifyEvents'] {
  const message = `Invalid notification event. Use ${NOTIFY_EVENTS.join(', ')}.`;
  return text
    .split(',')
    .map((event) => oneOf(NOTIFY_EVENTS, event, message, '--notify-events completion,error'));
}

export function parseNotifyUrl(text: string): string {
  if (isHttpUrl(text)) return text;
  throw invalid(
    'Invalid notification URL. Use http or https.',
    text,
    '--notify-url https://ntfy.sh/my-topic',
  );
}

export function parseDepth(text: string): (typeof DEPTHS)[number] {
  return oneOf(DEPTHS, text, "Invalid depth. Use 'quick', 'standard', or 'deep'.", '--depth deep');
}

export function parseIsolation(text: string): (typeof ISOLATIONS)[number] {
  const message = "Invalid isolation. Use 'auto', 'bubblewrap', or 'copy'.";
  return oneOf(ISOLATIONS, text, message, '--isolation bubblewrap');
}

export function parseTags(text: string): string[] {
  return text
    .split(',')
    .map((tag) => tag.trim())
    .filter(Boolean);
}

export function parseSize(text: string): number {
  const [, amount, unit = ''] = /^(\d*\.?\d+) ?([KMGT]?)(?:I?B)?$/.exec(text.toUpperCase()) ?? [];
  if (amount) return Number(amount) * 1024 ** ['', 'K', 'M', 'G', 'T'].indexOf(unit);
  throw invalid('Invalid size. Give bytes, or a number with K, M, G or T.', text, '--max-size 10G');
}

export function parseCost(text: string): number {
  const value = /^\$?\d*\.?\d+$/.test(text) ? Number(text.replace('$', '')) : 0;
  if (value > 0) return value;
  throw invalid('Invalid --max-cost. Give US dollars, above zero.', text, '--max-cost 2.50');
}

export function durationFor(flag: string, { orZero = false } = {}): Parser<string> {
  return (text) => {
    const ms = parseDuration(text);
    if (ms !== undefined && (ms > 0 || orZero)) return text;
    const rule = ms === 0 ? 'It must be above zero.' : DURATION_HELP;
    throw invalid(`Invalid duration for ${flag}. ${rule}`, text, `${flag} 10m`);
  };
}

export function between(
  least: number,
  most: number,
  flag: string,
  example: number,
): Parser<number> {
  return (text) => {
    const value = wholeNumber(text, flag, `${flag} ${example}`);
    if (value >= least && value <= most) return value;
    throw invalid(`${flag} must be from ${least} to ${most}`, text, `${flag} ${example}`);
  };
}

/** An empty value is refused: it is usually a variable that was not set. */
export function textFor(flag: string): Parser<string> {
  return (text) => {
    if (text.trim() !== '') return text;
    throw new IterateError('INVALID_OPTION', `${flag} is empty`, {
      hint: 'Give it a value, or leave it out.',
    });
  };
}

export function listFor(flag: string): (text: string, earlier?: string[] | false) => string[] {
  return (text, earlier) => [...(earlier || []), textFor(flag)(text)];
}

function atLeast(least: 0 | 1, what: string, example: string): Parser<number> {
  return (text) => {
    const value = wholeNumber(text, what, example);
    if (value >= least) return value;
    throw invalid(`${what} must be ${least === 0 ? 'non-negative' : 'at least 1'}`, text, example);
  };
}

function wholeNumber(text: string, what: string, example: string): number {
  if (/^-?\d{1,12}$/.test(text)) return Number(text);
  throw invalid(`${what} must be a whole number`, text, example);
}

function oneOf<Choice extends string>(
  choices: readonly Choice[],
  text: string,
  message: string,
  example: string,
): Choice {
  const choice = choices.find((it) => it === text.trim().toLowerCase());
  if (choice) return choice;
  throw invalid(message, text, example);
}

function invalid(message: string, given: string, example: string): IterateError {
  return new IterateError('INVALID_OPTION', message, {
    hint: `You gave '${given}'. For example: ${example}`,
  });
}

export function parseEach(value: string, earlier?: string): string {
  if (earlier === undefined) return textFor('--each')(value);
  throw new IterateError('USAGE', '--each is given twice', {
    hint: `Join the globs in one: --each '{${earlier},${value}}'`,
  });
}
