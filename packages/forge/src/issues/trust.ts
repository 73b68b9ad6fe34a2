import type { Connection } from '../connect/connect.js';
import { digestOf, type IssueState } from './issue-run.js';

/**
 * When a person with write access ordered the work by labelling the issue, or why that order is
 * missing.
 */
export type Authorization = { labelledAt: string; reopenedAt?: string } | { problem: string };

/**
 * Checks that a trusted user labelled the issue. If its author is not trusted, the label covers
 * only the text that the issue had at that time.
 */
export async function authorizeIssue(
  { forge, isTrusted }: Connection,
  { issue, progress }: IssueState,
  label: string,
): Promise<Authorization> {
  const [isAuthorTrusted, labelling] = [
    await isTrusted(issue.author),
    await forge.findLabelling(issue, label),
  ];
  if (!labelling)
    return isAuthorTrusted ? { labelledAt: '' } : { problem: 'it is not known who labelled it' };
  const { by, at: labelledAt } = labelling;
  if (!(await isTrusted(by))) return { problem: `${by} labelled it, and has no write access` };
  const isEdited =
    progress?.labelledAt === labelledAt
      ? progress.digest !== digestOf(issue)
      : labelling.isEditedSince;
  const { reopened } = labelling;
  const reopenedAt =
    reopened && (await isTrusted(reopened.by)) ? reopened.at : progress?.reopenedAt;
  if (isAuthorTrusted || !isEdited) return { labelledAt, reopenedAt };
  return {
    problem:
      'its author has no write access, and it may have been edited since it was labelled. Read it, and label it again',
  };
}
