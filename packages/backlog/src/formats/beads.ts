import * as z from 'zod/mini';
import { findBlockers, type LinkedIssue } from './beads-order.js';
import type { Format, Item, Mark } from './format.js';
import { describeFields, idSchema, JsonValue, markOfStatus, optionalText } from './json.js';

const linkSchema = z.object({ depends_on_id: idSchema, type: optionalText });

const issueSchema = z.object({
  id: idSchema,
  title: z.string(),
  description: optionalText,
  design: optionalText,
  acceptance_criteria: optionalText,
  notes: optionalText,
  status: optionalText,
  issue_type: optionalText,
  type: optionalText,
  dependencies: z.nullish(
    z.array(z.union([idSchema, linkSchema], 'expected an object with depends_on_id and type')),
  ),
});

type Fields = z.infer<typeof issueSchema>;
type Issue = Omit<Fields, 'id'> & LinkedIssue & { json: JsonValue; mark?: Mark };

/** The types of issue that are not work to do. An epic, for example, only groups other issues. */
const NOT_WORK = /^(?:epic|milestone|molecule|message|gate|agent|role|event|deleted)$/;
const STATUSES = {
  open: ['open', 'in_progress', 'blocked', 'hooked'],
  skipped: ['closed', 'done', 'deferred', 'pinned', 'tombstone'],
};

/** The `issues.jsonl` of Beads: one issue a line. */
export const beads: Format = {
  name: 'Beads',
  read(text, problems) {
    const lines = [...text.lines.keys()].filter((line) => text.lines[line]?.trim());
    const first = text.lines[lines[0] ?? 0] ?? '';
    const isIssue = /^\s*\{[^[]*"(?:id|title|_type)" *:.*\}\s*$/.test(first);
    if (!isIssue || /"(?:userStories|tasks)" *: *\[/.test(first)) return undefined;

    const issues = lines.flatMap((line): Issue[] => {
      const json = JsonValue.parse(text, problems, line);
      // An export may hold other records, such as memories.
      if ((json?.get('_type')?.as(z.string()) ?? 'issue') !== 'issue') return [];
      const issue = json?.as(issueSchema);
      return json && issue ? [toIssue(issue, json)] : [];
    });
    for (const epic of findEmptyEpics(issues).filter(({ mark }) => !mark))
      epic.json.warn(`The epic ${epic.id} holds no issue, so nothing is run for it`);
    const blockers = findBlockers(issues, problems);
    const work = issues.filter(({ isWork }) => isWork);
    return { items: work.map((issue) => toItem(issue, blockers.get(issue.id) ?? [])) };
  },
};

function toIssue(fields: Fields, json: JsonValue): Issue {
  const linksOf = (type: string): string[] =>
    (fields.dependencies ?? []).flatMap((it) => {
      const link = typeof it === 'object' ? it : { depends_on_id: it, type: 'blocks' };
      return (link.type ?? 'blocks') === type ? String(link.depends_on_id) : [];
    });
  const type = fields.status === 'tombstone' ? 'deleted' : (fields.issue_type ?? fields.type);
  return {
    ...fields,
    json,
    type,
    mark: markOfStatus(fields.status, STATUSES, json),
    id: String(fields.id),
    isWork: !NOT_WORK.test(type ?? ''),
    blockedBy: linksOf('blocks'),
    parents: linksOf('parent-child'),
  };
}

function findEmptyEpics(issues: Issue[]): Issue[] {
  const parents = new Set(issues.flatMap((it) => it.parents));
  return issues.filter(
    (it) => it.type === 'epic' && !parents.has(it.id) && it.blockedBy.length === 0,
  );
}

function toItem(issue: Issue, dependsOn: string[]): Item {
  const { id, title, json } = issue;
  const coreText = describeFields({
    Description: issue.description,
    Design: issue.design,
    'Acceptance criteria': issue.acceptance_criteria,
    Notes: issue.notes,
  });
  return {
    id,
    label: id,
    title,
    line: json.line,
    text: `## ${id}: ${title}\n\n${coreText}`,
    coreText,
    dependsOn,
    mark: issue.mark,
    tick: [json.set('status', 'closed')],
  };
}
