import { IterateError, NOTIFY_EVENTS, parseDuration } from '@ci/schema';
import { agentListSchema, DURATION_HELP, isHttpUrl } from '@ci/schema/internal';

type Parser<Value> = (text: string) => Value;

export const parseIssueNumber: Parser<number> = (text) =>
  atLeast(1, "An issue's number", 'issue run 12')(text.replace(/^#/, ''));

export function countFor(flag: string, { orZero = false } = {}): Parser<number> {
  return atLeast(orZero ? 0 : 1, labelOf(flag), `${flag} 3`);
}

/** A flag's name as words: `--max-iterations` is `Max iterations`. */
export function labelOf(flag: string): string {
  return flag.replace(/^--(.)/, (_, first: string) => first.toUpperCase()).replaceAll('-', ' ');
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

/** `what` names the value in the message, if the flag's own name does not. */
export function choiceFor(
  flag: string,
  choices: readonly string[],
  what = labelOf(flag).toLowerCase(),
): Parser<string> {
  return (text) => {
    const choice = text.trim().toLowerCase();
    if (choices.includes(choice)) return choice;
    const list = new Intl.ListFormat('en', { type: 'disjunction' });
    const message = `Invalid ${what}. Use ${list.format(choices.map((it) => `'${it}'`))}.`;
    throw invalid(message, text, `${flag} ${choices[0]}`);
  };
}

export function parseNotifyEvents(text: string): string[] {
  return text.split(',').map(choiceFor('--notify-events', NOTIFY_EVENTS, 'notification event'));
}

export function parseNotifyUrl(text: string): string {
  if (isHttpUrl(text)) return text;
  throw invalid(
    'Invalid notification URL. Use http or https.',
    text,
    '--notify-url https://ntfy.sh/my-topic',
  );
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

export function numberFor(flag: string): Parser<number> {
  return (text) => {
    if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
    throw invalid(`${flag} must be a number, with no unit`, text, `${flag} 12.5`);
  };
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
    const rule = least === 0 ? 'non-negative' : value < 0 ? 'positive' : 'at least 1';
    throw invalid(`${what} must be ${rule}`, text, example);
  };
}

function wholeNumber(text: string, what: string, example: string): number {
  if (/^-?\d{1,12}$/.test(text)) return Number(text);
  throw invalid(`${what} must be a whole number`, text, example);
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
