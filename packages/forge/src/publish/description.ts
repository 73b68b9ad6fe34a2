import { SIGNATURE } from '@ci/report/internal';
import { clip } from '@ci/schema';
import type { PullRequest } from '../forge.js';

/**
 * What we last decided about the pull request's draft state. `draft` means that we made it a draft,
 * and `overruled` that a person has since marked it ready.
 */
type Readiness = 'ready' | 'draft' | 'overruled';

const OWN_PART =
  /<!-- claude-iterate rewrites from here \((ready|draft|overruled)\) -->[^]*?<!-- claude-iterate rewrites to here -->/;
/** The report in a description from before there were marks. */
const UNMARKED_PART = new RegExp(`^## \\S+ \\S+: [^]*?${SIGNATURE}`, 'm');
const ACCOUNT =
  /<!-- claude-iterate account (\{.*\}) -->\n\n<!-- claude-iterate rewrites to here -->/;
const MAX_BODY_LENGTH = 65_536;

interface Wanted {
  report: string;
  isComplete: boolean;
  /** What comes before our part in a new description. */
  opening: string;
  /** Whether our last start left a draft. It counts where a description has no part of ours to say so. */
  wasLeftAsDraft: boolean;
  /** The account, as JSON, while no comment holds it. */
  account?: string;
}

/**
 * What a pull request should become. Only our own marked part of the description is rewritten, and only a draft of
 * our own making is marked ready. Pure.
 */
export function revise(
  current: Pick<PullRequest, 'body' | 'isDraft'> | undefined,
  { report, isComplete, opening, wasLeftAsDraft, account }: Wanted,
): Pick<PullRequest, 'body' | 'isDraft'> {
  const { body: given = opening + mark('', 'ready'), isDraft: wasDraft = false } = current ?? {};
  const body = OWN_PART.test(given)
    ? given
    : given.replace(UNMARKED_PART, mark('', wasDraft ? 'draft' : 'ready'));
  const [own, known = wasLeftAsDraft ? 'draft' : 'ready'] = OWN_PART.exec(body) ?? [];
  const isTheirDraft = wasDraft && known !== 'draft';
  const isTheirReady = !wasDraft && known !== 'ready';
  const readiness =
    isComplete || (isTheirDraft && known === 'ready')
      ? 'ready'
      : isTheirDraft || isTheirReady
        ? 'overruled'
        : 'draft';
  const isDraft = isTheirDraft || readiness === 'draft';
  if (!own) return { body, isDraft };
  const room = MAX_BODY_LENGTH - (body.length - own.length) - mark('', readiness, account).length;
  return {
    body: body.replace(OWN_PART, () =>
      mark(room > 0 ? clip(report, room) : '', readiness, account),
    ),
    isDraft,
  };
}

/** The account that a description holds, as JSON. */
export function accountIn(body: string): string | undefined {
  return ACCOUNT.exec(body)?.[1];
}

function mark(report: string, readiness: Readiness, account?: string): string {
  return [
    `<!-- claude-iterate rewrites from here (${readiness}) -->`,
    report
      .replace(SIGNATURE, '')
      .replaceAll('<!-- claude-iterate ', '<!-- claude-iterate-')
      .trimEnd(),
    ...(account ? [`<!-- claude-iterate account ${account} -->`] : []),
    '<!-- claude-iterate rewrites to here -->',
  ].join('\n\n');
}
