import { FAILURES } from '@ci/agent/internal';
import { IterateError, listSome } from '@ci/schema';

/** All of the client's wording that detection relies on. Each is looked for only in its own place on the screen. */
const BUILT_IN = {
  // The last line of the conversation that begins at the left edge.
  spinner: [/^[·✢✳✶✻✽*] \S[^…]*…/],
  retrying: [/^[·✢✳✶✻✽*] .*(retrying in \d|attempt \d+\/\d+)/i],
  compacting: [/^\S Compacting conversation/i],
  turnDone: [/^[✻*] \S+ for \d+[hms]/],

  // That line, or the footer under the prompt.
  background: [
    /^[✻*] .*(\d+ \w+ still running|Waiting for \d+ background)/,
    /(^ +|· )\d+ (shells?|monitors?|background tasks?)( ·|$)/,
  ],

  // The footer.
  interruptHint: [/esc to interrupt/i],
  limitWait: [/Continuing (automatically|shortly|now)/i],
  footerMenu: [/\benter to \w+/i, /^ *❯ \S/],

  // The conversation's last entry, or a failure that the client has signalled.
  contextLimit: FAILURES['context-limit'].wording,
  compacted: [/^(Compacted|Conversation compacted)\b/],
  compactFailed: [/^(Error:? )?(Error during compaction|Compaction failed)/i],
  nothingToCompact: [/^(Error: )?Not enough messages/i],
  usageLimit: FAILURES.limit.wording,
  signIn: FAILURES['sign-in'].wording,
  billing: FAILURES.billing.wording,
  outage: FAILURES.outage.wording,
  apiError: [...FAILURES['api-error'].wording, ...FAILURES.model.wording],
  aside: [/^(Usage limit reached( again)? · set to continue|Automatic continue cancelled)/i],
  toolRunning: [/to run in background\)/, /^Running…/],

  // Notices at the right edge.
  contextLow: [/^Context low\b/i, /^\d+% context used/i],
  autoCompactNext: [/^auto-compact next/i, /until auto-compact/i],

  // The prompt's placeholder, which is not dim where colour is off.
  retryPlaceholder: [/^Send a message to try again$/],
  placeholder: [/^Once fixed, send a message$/, /^Try "[^"]+"$/],

  // Anywhere, once the prompt is gone.
  dialog: [/\b(enter to (confirm|select|continue)|esc to cancel)/i, /^ *❯ \d+\. /],
  overlay: [/^ *Showing detailed transcript/],
  suspended: [/^Claude Code (is|has been) suspended/],
  noConversation: [/^No conversation found/],
  farewell: [/^Resume this session with/],

  // The window's title.
  busyTitle: [/^[◐◑◒◓\u2800-\u28ff] /],
};

/** The name of something that wording on the screen can indicate. */
export type PatternName = keyof typeof BUILT_IN;

/**
 * Extra wording to detect, keyed by pattern name. A string is a regular expression that ignores
 * case.
 */
export type ExtraPatterns = Partial<Record<PatternName, (string | RegExp)[]>>;

/** Whether a text matches any pattern of that name. */
export type PatternMatcher = (name: PatternName, text: string | undefined) => boolean;

/** @throws IterateError if `extra` has an unknown name, or an invalid regular expression. */
export function compilePatterns(extra: ExtraPatterns = {}): PatternMatcher {
  const table: Record<string, RegExp[]> = { ...BUILT_IN };
  for (const [name, sources] of Object.entries(extra)) {
    if (!Object.hasOwn(BUILT_IN, name)) {
      throw new IterateError('INVALID_CONFIG', `patterns.${name} names nothing that is detected`, {
        hint: `Use one of: ${listSome(Object.keys(BUILT_IN), 50)}`,
      });
    }
    table[name] = [...(table[name] ?? []), ...sources.map((it) => toRegExp(it, name))];
  }
  return (name, text) =>
    text !== undefined && (table[name] ?? []).some((it) => text.search(it) >= 0);
}

function toRegExp(source: string | RegExp, name: string): RegExp {
  try {
    const pattern = typeof source === 'string' ? new RegExp(source, 'i') : source;
    if (''.search(pattern) < 0) return pattern;
    throw new Error(`${String(pattern)} matches empty text`);
  } catch (cause) {
    const why = cause instanceof Error ? cause.message : '';
    throw new IterateError('INVALID_CONFIG', `patterns.${name}: ${why}`, {
      hint: 'Write a JavaScript regular expression, without slashes.',
      cause,
    });
  }
}
