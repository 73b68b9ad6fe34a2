import { type Conditions, type Detection, hasAny, strongest } from './conditions.js';
import type { Screen } from './emulator.js';
import { isAtEdge, isEcho, type Layout } from './layout.js';
import type { PatternName, Shows } from './patterns.js';
import type { Signals } from './signals.js';
import { readTurnEnding } from './turn-ending.js';

/** All that is known of the client at one moment. Times are milliseconds until now. */
export interface Evidence {
  screen: Screen;
  layout: Layout;
  signals: Signals;
  /** How its process ended. */
  exit?: string;
  /** Since a person's last key, unless that was Enter, which hands control back. */
  sinceKeyMs?: number;
  /** Since the conversation, or the count of tokens, last changed. */
  sinceContentMs: number;
  /** Since the client last worked, or a person was at it. */
  sinceActiveMs: number;
}

export interface Rules {
  shows: Shows;
  idleMs: number;
  hangMs: number;
}

const DIALOG_LINES = 3;

/** The client's state. Pure. */
export function detect(evidence: Evidence, rules: Rules): Detection {
  const { layout, signals, exit, sinceKeyMs = Number.POSITIVE_INFINITY } = evidence;
  const keyboard = readKeyboard(layout, evidence, rules.shows);
  const work =
    layout.prompt || hasAny(keyboard, 'starting') ? readWork(layout, evidence, rules) : {};
  const isInTurn = hasAny(work, 'turn');
  const conditions: Conditions = {
    exit,
    keys: sinceKeyMs < rules.idleMs ? '' : undefined,
    ...keyboard,
    ...work,
    ...(isInTurn ? {} : readTurnEnding(layout, signals, rules.shows)),
    ...(hasAny(work, 'compacting') ? {} : readNotices(layout, rules.shows)),
  };
  if (isLimitMenu(layout, conditions, rules.shows))
    Object.assign(conditions, { 'limit-menu': conditions.limit, dialog: undefined });
  if (
    !hasAny(conditions, 'turn', 'background', 'starting') &&
    evidence.sinceActiveMs >= rules.idleMs
  )
    conditions.idle = '';

  // Typing ahead does not stop a turn, nor does a key lift a limit. Both still pause recovery.
  const passedOver = isInTurn
    ? { keys: undefined, draft: undefined }
    : hasAny(conditions, 'limit') && { keys: undefined };
  return {
    ...strongest({ ...conditions, ...passedOver }),
    safeToType: exit === undefined && !isInTurn && Object.keys(keyboard).length === 0,
    conditions,
  };
}

/** What has the keyboard, if an empty prompt does not. */
function readKeyboard(
  layout: Layout,
  { screen, signals, sinceKeyMs }: Evidence,
  shows: Shows,
): Conditions {
  const { prompt, below } = layout;
  const { report } = signals;
  const isBelow = (name: PatternName): boolean => below.some((line) => shows(name, line));
  const isBlocked = report?.state === 'blocked' && report.kind !== 'auth';
  if (!prompt) {
    if (screen.hasLetGo && isBelow('suspended')) return { suspended: '' };
    if (isBelow('noConversation')) return { 'no-conversation': '' };
    if (isBelow('farewell') || (screen.hasLetGo && sinceKeyMs === undefined)) return { gone: '' };
    if (isBelow('overlay')) return { overlay: '' };
    const words = below.filter((line) => /[\p{L}\d]/u.test(line)).map((line) => line.trim());
    const gist = words.slice(0, DIALOG_LINES).join(' · ');
    if (isBlocked || isBelow('dialog')) return { dialog: gist };
    return screen.lines.some(Boolean) ? { 'unknown-screen': gist } : { starting: '' };
  }

  if (screen.hasLetGo) return sinceKeyMs === undefined ? { gone: '' } : { overlay: '' };
  if (isBlocked) return { dialog: report.message };
  const isPlaceholder =
    prompt.isDim || shows('placeholder', prompt.text) || shows('retryPlaceholder', prompt.text);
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

function readWork(layout: Layout, evidence: Evidence, { shows, hangMs }: Rules): Conditions {
  const { conversation, below, prompt } = layout;
  const { screen, signals, sinceContentMs } = evidence;
  const hung = sinceContentMs >= hangMs ? { hung: '' } : {};
  if (!prompt) return hung;

  const status = conversation.findLast((line) => isAtEdge(line) && !isEcho(line));
  const isLatest = status === conversation.findLast(isAtEdge);
  const isBackground =
    signals.hasBackgroundWork ||
    [isLatest ? status : undefined, ...below].some((line) => shows('background', line));
  const background = isBackground ? { background: '' } : {};
  if (shows('retrying', status)) return { turn: '', retrying: status?.slice(2) };

  // The client signals work for as long as anything runs in the background.
  const isSignalled = signals.report?.state === 'working' || shows('busyTitle', screen.title);
  const isSpinning =
    shows('spinner', status) && !shows('turnDone', status) && !shows('background', status);
  const isInTurn =
    isSpinning ||
    below.some((line) => shows('interruptHint', line)) ||
    (isSignalled && !isBackground);
  if (!isInTurn) return background;

  const isToolRunning =
    Object.values(signals.tools ?? {}).includes(true) ||
    layout.entries
      .slice(-3)
      .some(({ marker, text }) => marker === '⎿' && shows('toolRunning', text));
  return {
    turn: '',
    compacting: shows('compacting', status) ? '' : undefined,
    ...(isToolRunning ? {} : hung),
  };
}

function readNotices({ notices }: Layout, shows: Shows): Conditions {
  return {
    'context-low': notices.find((it) => shows('contextLow', it)),
    'auto-compact-next': notices.find((it) => shows('autoCompactNext', it)),
  };
}

/** A menu that comes straight after a limit is the client's own question about it. */
function isLimitMenu(layout: Layout, conditions: Conditions, shows: Shows): boolean {
  return (
    hasAny(conditions, 'dialog') &&
    hasAny(conditions, 'limit') &&
    shows('usageLimit', layout.entries.at(-1)?.text)
  );
}
