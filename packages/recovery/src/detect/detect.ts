import { type Conditions, type Detection, hasAny, strongest } from './conditions.js';
import type { Screen } from './emulator.js';
import { isAtEdge, isEcho, type Layout } from './layout.js';
import type { PatternMatcher, PatternName } from './patterns.js';
import type { Signals } from './signals.js';
import { readTurnEnding } from './turn-ending.js';

/** All that is known about the client at one moment. */
export interface Evidence {
  screen: Screen;
  layout: Layout;
  signals: Signals;
  /** How the client's process ended, if it has. */
  exit?: string;
  /**
   * The time since a person's last key. It is absent if that key was Enter, which hands control
   * back.
   */
  sinceKeyMs?: number;
  /** The time since the conversation, or the token count, last changed. */
  sinceContentMs: number;
  /** The time since the client last worked, or a person last used it. */
  sinceActiveMs: number;
}

export interface Rules {
  matches: PatternMatcher;
  idleMs: number;
  hangMs: number;
}

const DIALOG_LINES = 3;

/** Works out the client's state from the evidence. Pure. */
export function detect(evidence: Evidence, rules: Rules): Detection {
  const { layout, signals, exit, sinceKeyMs = Number.POSITIVE_INFINITY } = evidence;
  const keyboard = readKeyboard(layout, evidence, rules.matches);
  const work =
    layout.prompt || hasAny(keyboard, 'starting') ? readWork(layout, evidence, rules) : {};
  const isInTurn = hasAny(work, 'turn');
  const conditions: Conditions = {
    exit,
    keys: sinceKeyMs < rules.idleMs ? '' : undefined,
    ...keyboard,
    ...work,
    ...(isInTurn ? {} : readTurnEnding(layout, signals, rules.matches)),
    ...(hasAny(work, 'compacting') ? {} : readNotices(layout, rules.matches)),
  };
  if (isLimitMenu(layout, conditions, rules.matches))
    Object.assign(conditions, { 'limit-menu': conditions.limit, dialog: undefined });
  if (
    !hasAny(conditions, 'turn', 'background', 'starting') &&
    evidence.sinceActiveMs >= rules.idleMs
  )
    conditions.idle = '';

  // Typing ahead does not stop a turn, and a key does not lift a limit, so neither sets the state.
  // Both stay among the conditions, and so still pause recovery.
  const passedOver = isInTurn
    ? { keys: undefined, draft: undefined }
    : hasAny(conditions, 'limit') && { keys: undefined };
  return {
    ...strongest({ ...conditions, ...passedOver }),
    safeToType: exit === undefined && !isInTurn && Object.keys(keyboard).length === 0,
    conditions,
  };
}

/** Finds what would receive typed keys instead of an empty prompt, such as a dialog or a draft. */
function readKeyboard(
  layout: Layout,
  { screen, signals, sinceKeyMs }: Evidence,
  matches: PatternMatcher,
): Conditions {
  const { prompt, below } = layout;
  const { report } = signals;
  const isBelow = (name: PatternName): boolean => below.some((line) => matches(name, line));
  const isBlocked = report?.state === 'blocked' && report.kind !== 'auth';
  if (!prompt) {
    if (screen.hasReleasedTerminal && isBelow('suspended')) return { suspended: '' };
    if (isBelow('noConversation')) return { 'no-conversation': '' };
    if (isBelow('farewell') || (screen.hasReleasedTerminal && sinceKeyMs === undefined))
      return { gone: '' };
    if (isBelow('overlay')) return { overlay: '' };
    const words = below.filter((line) => /[\p{L}\d]/u.test(line)).map((line) => line.trim());
    const gist = words.slice(0, DIALOG_LINES).join(' · ');
    if (isBlocked || isBelow('dialog')) return { dialog: gist };
    return screen.lines.some(Boolean) ? { 'unknown-screen': gist } : { starting: '' };
  }

  if (screen.hasReleasedTerminal) return sinceKeyMs === undefined ? { gone: '' } : { overlay: '' };
  if (isBlocked) return { dialog: report.message };
  const isPlaceholder =
    prompt.isDim || matches('placeholder', prompt.text) || matches('retryPlaceholder', prompt.text);
  if (!prompt.isCaretAtStart || (prompt.text !== '' && !isPlaceholder)) return { draft: '' };
  // Typing would cancel the client's own wait.
  if (isBelow('limitWait'))
    return {
      'limit-wait': below
        .slice(0, 2)
        .map((it) => it.trim())
        .join(' · '),
    };
  return isBelow('footerMenu') ? { overlay: '' } : {};
}

function readWork(layout: Layout, evidence: Evidence, { matches, hangMs }: Rules): Conditions {
  const { conversation, below, prompt } = layout;
  const { screen, signals, sinceContentMs } = evidence;
  const hung = sinceContentMs >= hangMs ? { hung: '' } : {};
  if (!prompt) return hung;

  const status = conversation.findLast((line) => isAtEdge(line) && !isEcho(line));
  const isLatest = status === conversation.findLast(isAtEdge);
  const isBackground =
    signals.hasBackgroundWork ||
    [isLatest ? status : undefined, ...below].some((line) => matches('background', line));
  const background = isBackground ? { background: '' } : {};
  if (matches('retrying', status)) return { turn: '', retrying: status?.slice(2) };

  // The client signals work for as long as anything runs in the background.
  const isSignalled = signals.report?.state === 'working' || matches('busyTitle', screen.title);
  const isSpinning =
    matches('spinner', status) && !matches('turnDone', status) && !matches('background', status);
  const isInTurn =
    isSpinning ||
    below.some((line) => matches('interruptHint', line)) ||
    (isSignalled && !isBackground);
  if (!isInTurn) return background;

  const isToolRunning =
    Object.values(signals.tools ?? {}).includes(true) ||
    layout.entries
      .slice(-3)
      .some(({ marker, text }) => marker === '⎿' && matches('toolRunning', text));
  return {
    turn: '',
    compacting: matches('compacting', status) ? '' : undefined,
    ...(isToolRunning ? {} : hung),
  };
}

function readNotices({ notices }: Layout, matches: PatternMatcher): Conditions {
  return {
    'context-low': notices.find((it) => matches('contextLow', it)),
    'auto-compact-next': notices.find((it) => matches('autoCompactNext', it)),
  };
}

/** A menu that comes straight after a limit is the client's own question about it. */
function isLimitMenu(layout: Layout, conditions: Conditions, matches: PatternMatcher): boolean {
  return (
    hasAny(conditions, 'dialog') &&
    hasAny(conditions, 'limit') &&
    matches('usageLimit', layout.entries.at(-1)?.text)
  );
}
