import type { Connection } from '../connect/connect.js';
import { digestOf, type IssueState } from './issue-run.js';

/** When a person with write access ordered the work, or why nobody has. */
export type Authority = { labelledAt: string } | { problem: string };

/** A label is an order. For a stranger's issue, it covers only the text that was there when it was given. */
export async function findAuthority(
  { forge, isTrusted }: Connection,
  { issue, progress }: IssueState,
  label: string,
): Promise<Authority> {
  const [isOwn, labelling] = [
    await isTrusted(issue.author),
    await forge.findLabelling(issue, label),
  ];
  if (!labelling)
    return isOwn ? { labelledAt: '' } : { problem: 'it is not known who labelled it' };
  const { by, at: labelledAt } = labelling;
  if (!(await isTrusted(by))) return { problem: `${by} labelled it, and has no write access` };
  const isEdited =
    progress?.labelledAt === labelledAt
      ? progress.digest !== digestOf(issue)
      : labelling.isEditedSince;
  if (isOwn || !isEdited) return { labelledAt };
  return {
    problem:
      'its author has no write access, and it may have been edited since it was labelled. Read it, and label it again',
  };
}
