import type { Redact } from '@ci/files';
import type { RunResult } from '@ci/plan-runner';
import { markdown } from '@ci/report/internal';
import { formatUsd, toIterateError } from '@ci/schema';
import type { Connection } from '../connect/connect.js';
import { type Marker, markerOf, withMarker } from '../text/markers.js';

interface Dependencies {
  connection: Connection;
  redact: Redact;
  onNotice?(this: void, message: string): void;
}

/** Our one comment on an issue. It is edited in place, and its marker records the state of the work. */
export class ProgressComment {
  readonly #issue: number;
  readonly #dependencies: Dependencies;
  #marker: Marker;
  #edits = Promise.resolve();

  constructor(issue: number, marker: Omit<Marker, 'kind'>, dependencies: Dependencies) {
    this.#issue = issue;
    this.#dependencies = dependencies;
    this.#marker = { ...marker, kind: 'progress' };
  }

  async put(text: string, changes: Partial<Marker>): Promise<void> {
    const { connection, redact } = this.#dependencies;
    this.#marker = { ...this.#marker, ...changes };
    const { spentUsd } = this.#marker;
    const body = `${redact(text)}${spentUsd ? `\n\nIt has cost ${formatUsd(spentUsd)} (estimate).` : ''}`;
    await connection.forge.putComment(
      this.#issue,
      withMarker(body, this.#marker),
      async (it) => (await markerOf(it, connection))?.kind === 'progress',
    );
  }

  /**
   * Like {@link put}, but queued after earlier edits. A failure is reported as a notice, and not
   * thrown.
   */
  update(text: string, changes: Partial<Marker>): Promise<void> {
    this.#edits = this.#edits
      .then(() => this.put(text, changes))
      .catch((error: unknown) =>
        this.#dependencies.onNotice?.(
          `The comment on #${this.#issue} is not up to date: ${toIterateError(error).message}`,
        ),
      );
    return this.#edits;
  }
}

export function describeEnd({ outcome, reason, pullRequest }: RunResult): string {
  const why = markdown.reason(reason);
  const reply = 'When someone with write access replies here, the work carries on.';
  switch (outcome) {
    case 'completed':
      return `✅ This is done${pullRequest ? `, in #${pullRequest.number}` : ''}. ${why}`;
    case 'blocked':
      return `❓ The work is blocked. ${why}\n\n${reply}`;
    case 'interrupted':
      return '⏸️ The work was stopped before it finished.';
    case 'error':
      return `⚠️ The run ended with an error. ${why}`;
    case 'limit':
      return `⚠️ The run has met a limit. ${why}\n\nRaise it first. ${reply}`;
    default:
      return `❌ The run has ${outcome}. ${why}\n\n${reply}`;
  }
}
