import type { Redact } from '@ci/files';
import { formatUsd, toIterateError } from '@ci/schema';
import type { Connection } from '../connect/connect.js';
import { type Marker, markerOf, withMarker, withoutMarker } from './markers.js';

/** What to change in a comment. The rest of it stays as the forge has it. */
export type Edit = Partial<Marker> & { text?: string };

/** Which comment is meant. */
export interface CommentPlace {
  /** The issue or pull request. */
  number: number;
  kind: 'progress' | 'round' | 'cap';
  isIt(this: void, marker: Marker): boolean;
}

const COST_LINE = /\n\nIt has cost \$.*$/;

/** One of our comments. It is edited in place, and its marker records the state of the work. */
export class OwnComment {
  readonly #connection: Connection;
  readonly #place: CommentPlace;
  readonly #redact: Redact;

  constructor(connection: Connection, place: CommentPlace, redact: Redact) {
    this.#connection = connection;
    this.#place = place;
    this.#redact = redact;
  }

  /** Changes the comment, or adds it. A function is given the marker as it is on the forge right now. */
  put(edit: Edit | ((marker: Marker) => Edit)): Promise<void> {
    const connection = this.#connection;
    const { number, kind, isIt } = this.#place;
    return connection.inTurn(async () => {
      const isOurs = async (comment: Parameters<typeof markerOf>[0]): Promise<boolean> => {
        const marker = await markerOf(comment, connection);
        return marker !== undefined && isIt(marker);
      };
      let [known, knownText]: [Marker, string] = [
        { kind, handled: [] },
        '🔄 Work on this has begun.',
      ];
      for (const comment of await connection.forge.listComments(number)) {
        if (!(await isOurs(comment))) continue;
        known = (await markerOf(comment, connection)) ?? known;
        knownText = withoutMarker(comment.body).replace(COST_LINE, '');
        break;
      }
      const { text = knownText, ...changes } = typeof edit === 'function' ? edit(known) : edit;
      const marker = { ...known, ...changes };
      await connection.forge.putComment(
        number,
        withMarker(this.#redact(text) + describeCost(marker), marker),
        isOurs,
      );
    });
  }

  /** Like {@link put}, but a failure is reported as a notice, and not thrown. */
  update(edit: Parameters<OwnComment['put']>[0]): Promise<void> {
    return this.put(edit).catch((error: unknown) =>
      this.#connection.noticeOnce(
        `The comment on #${this.#place.number} is not up to date: ${toIterateError(error).message}`,
      ),
    );
  }
}

function describeCost({ spentUsd = 0, account = {} }: Marker): string {
  const heldUsd = Object.values(account).reduce((sum, it) => sum + (it.heldUsd ?? 0), 0);
  if (spentUsd + heldUsd === 0) return '';
  const held =
    heldUsd > 0
      ? ` Another ${formatUsd(heldUsd)} is set aside for a call whose cost is not known.`
      : '';
  return `\n\nIt has cost ${formatUsd(spentUsd)} (estimate).${held}`;
}
