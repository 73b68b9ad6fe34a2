import { formatUsd, labelOfAgent, listSome, plural, type Work } from '@ci/schema';
import type { AgentTotals } from './run-state.js';

/**
 * Describes one agent's totals: its name with its models, and a line such as `1 of 3 attempts
 * accepted, 2 reviews, $0.40`.
 */
export function describeTotals(totals: AgentTotals): { name: string; record: string } {
  const { agent, model, models, attempts, accepted, reviews, costUsd, unpricedCalls } = totals;
  const used = !model && models.length > 0 ? ` (${models.join(', ')})` : '';
  const record = [
    attempts > 0 && `${accepted} of ${plural(attempts, 'attempt')} accepted`,
    reviews > 0 && plural(reviews, 'review'),
    attempts + reviews === 0 && 'no finished call',
    (costUsd > 0 || unpricedCalls === 0) && formatUsd(costUsd),
    unpricedCalls > 0 && `${plural(unpricedCalls, 'call')} of unknown cost`,
  ];
  return {
    name: labelOfAgent({ name: agent, model }) + used,
    record: record.filter(Boolean).join(', '),
  };
}

/** Says which files an agent or a command has changed. */
export function describeChanged({ files, fileCount }: Pick<Work, 'files' | 'fileCount'>): string {
  return fileCount > 0 ? `changed ${listSome(files, 3, fileCount)}` : 'no file changed';
}
