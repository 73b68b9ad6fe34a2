import type { Redact } from '@ci/files';
import type { Committed } from '@ci/plan-runner/internal';
import { formatUsd, IterateError } from '@ci/schema';
import type { Connection } from '../connect/connect.js';
import type { PullRequest } from '../forge.js';
import { progressOf } from '../issues/progress-comment.js';
import { accountSchema, listMarkers, type Marker } from '../text/markers.js';
import { type CommentPlace, OwnComment } from '../text/own-comment.js';

import { accountIn } from './description.js';

type Entries = NonNullable<Marker['account']>;

/** The issue or pull request that an account is for, and the clone that writes to it. */
interface Holder {
  issue?: number;
  pullRequest?: Pick<PullRequest, 'number' | 'body'>;
  /** The reply of the round that is under way. */
  reply?: CommentPlace;
  /** This clone's name in the account, and what its own journal counts. */
  clone: string;
  ownUsd: number;
  maxCostUsd?: number;
  redact: Redact;
}

/** Amounts that differ by less than this are the same. */
const ROUNDING_USD = 1e-4;

/**
 * What an issue and its pull request have cost, in all clones. It is kept in the issue's progress comment, or else in
 * the pull request's first reply, and until there is one, in its description. Each clone writes only its own entry, so
 * the charge of one that was killed stands.
 */
export class Account {
  readonly elsewhereUsd: number;
  readonly #comment: OwnComment | undefined;
  readonly #holder: Holder;
  readonly #opening: Entries;

  private constructor(comment: OwnComment | undefined, holder: Holder, opening: Entries) {
    this.elsewhereUsd = sumOfOthers(opening, holder.clone);
    this.#comment = comment;
    this.#holder = holder;
    this.#opening = opening;
  }

  /** @throws IterateError if other clones have spent the whole cap. */
  static async open(connection: Connection, holder: Holder): Promise<Account> {
    const { issue, reply, ownUsd, maxCostUsd, redact } = holder;
    const { number: pullRequest, body = '' } = holder.pullRequest ?? {};
    const read = async (number?: number): Promise<Marker[]> =>
      number ? listMarkers(await connection.forge.listComments(number), connection) : [];
    const markers = await read(issue ?? pullRequest);
    const known = markers.find(({ account }) => account)?.account;
    const place: CommentPlace | undefined = issue
      ? progressOf(issue)
      : known && pullRequest
        ? { number: pullRequest, kind: 'round', isIt: ({ account }) => account !== undefined }
        : reply;

    // Comments from before there were accounts have only a total, which includes what this clone has spent.
    const older = known ? [] : [...markers, ...(issue ? await read(pullRequest) : [])];
    const usd = Math.max(0, ...older.map(({ spentUsd = 0 }) => spentUsd - ownUsd));
    const account = new Account(
      place && new OwnComment(connection, place, redact),
      holder,
      known ?? parseEntries(accountIn(body)) ?? (usd > 0 ? { earlier: { usd } } : {}),
    );
    if (maxCostUsd && account.elsewhereUsd > maxCostUsd - ROUNDING_USD)
      throw capReached(maxCostUsd, account.elsewhereUsd);
    return account;
  }

  /** Whether other clones have used up some of the cost cap. */
  get isShortened(): boolean {
    return this.#holder.maxCostUsd !== undefined && this.elsewhereUsd > 0;
  }

  /** The account as JSON, unless a comment holds it. */
  forDescription(spending: Committed): string | undefined {
    return this.#comment ? undefined : JSON.stringify(this.#enter({}, spending).account);
  }

  /** @throws IterateError if the charge has not been written, or the account cannot bear it. */
  async charge(spending: Committed): Promise<void> {
    const { clone, maxCostUsd = Number.POSITIVE_INFINITY } = this.#holder;
    await this.#comment?.put((marker) => {
      const othersUsd = sumOfOthers(marker.account ?? this.#opening, clone);
      // Another runner is at work on the same issue.
      const hasGrown = othersUsd > this.elsewhereUsd + ROUNDING_USD;
      if (hasGrown && othersUsd + spending.usd + spending.heldUsd > maxCostUsd)
        throw capReached(maxCostUsd, othersUsd);
      return this.#enter(marker, spending);
    });
  }

  async settle(spending: Committed): Promise<void> {
    await this.#comment?.update((marker) => this.#enter(marker, spending));
  }

  #enter(
    marker: Pick<Marker, 'account'>,
    { usd, heldUsd }: Committed,
  ): Pick<Marker, 'account' | 'spentUsd'> {
    const entry = { usd: round(usd), heldUsd: round(heldUsd) || undefined };
    const all = Object.entries({
      ...(marker.account ?? this.#opening),
      [this.#holder.clone]: entry,
    });
    const spentUsd = round(all.reduce((sum, [, it]) => sum + it.usd, 0));
    return { account: Object.fromEntries(all.filter(([, it]) => it.usd || it.heldUsd)), spentUsd };
  }
}

function parseEntries(json = ''): Entries | undefined {
  try {
    return accountSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

function sumOfOthers(entries: Entries, clone: string): number {
  return round(
    Object.entries(entries).reduce(
      (sum, [name, it]) => sum + (name === clone ? 0 : it.usd + (it.heldUsd ?? 0)),
      0,
    ),
  );
}

function round(usd: number): number {
  return Number(usd.toFixed(6));
}

function capReached(maxCostUsd: number, elsewhereUsd: number): IterateError {
  return new IterateError(
    'COST_CAP',
    `Reached the cost cap of ${formatUsd(maxCostUsd)}, with ${formatUsd(elsewhereUsd)} spent or set aside in other clones`,
    { hint: 'Raise the cap to carry on.' },
  );
}
