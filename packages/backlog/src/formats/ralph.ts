import * as z from 'zod/mini';
import type { PlanText } from '../parse/plan-text.js';
import type { Problems } from '../parse/problems.js';
import type { Reading } from '../parse/sections.js';
import type { Backlog, Format, Item } from './format.js';
import { describeFields, idSchema, JsonValue, markOfStatus, optionalText } from './json.js';

const storySchema = z.looseObject({
  id: z.optional(idSchema),
  title: optionalText,
  description: optionalText,
  priority: z.nullish(z.union([z.number(), z.string()], 'expected a number')),
  passes: z.optional(z.boolean()),
  dependsOn: z.optional(z.array(idSchema)),
});

type Story = z.infer<typeof storySchema>;

/**
 * The names of the flag that says a story is done. Other loops have adopted Ralph's file, and some
 * rename it.
 */
const FLAGS = ['passes', 'completed', 'complete', 'done'];
const STATUSES = {
  open: ['open', 'todo', 'pending', 'ready', 'in-progress', 'in_progress', 'blocked'],
  skipped: ['done', 'complete', 'completed', 'passed', 'deferred', 'cancelled', 'skipped'],
};
const STORY_LIST_KEY = /^(?:(?:user[_-]?)?stories|features|tasks|items|backlog|tickets|issues)$/i;
const MAX_DEPTH = 3;

/** Ralph's `prd.json`: stories that are done by priority, until each `passes`. */
export const ralph: Format = {
  name: 'Ralph',
  read(text, problems) {
    if (!/"(?:userStories|passes|completed?|done)"\s*:/.test(text.source)) return undefined;
    const root = JsonValue.parse(text, problems);
    const key = root?.keys.find((it) => it === 'userStories' || holdsStories(root.get(it)));
    const list = key === undefined ? root : root?.get(key);
    if (!list || (key === undefined && !holdsStories(list))) return undefined;
    list.as(z.array(z.unknown()));
    return readStories(list.elements, root, key);
  },
};

/** Each list of stories or features in any other JSON, at its top or within epics. The longest comes first. */
export function storyReadings(text: PlanText, problems: Problems): Reading[] {
  const root = JsonValue.parse(text, problems);
  const readings = (root?.keys ?? []).map((key): Reading => {
    const stories = findStories(root?.get(key), key);
    const steps = stories.map((json, at) => {
      const name = (json.get('title') ?? json.get('name'))?.as(z.unknown());
      const title = typeof name === 'string' ? name : '';
      const lines = { line: json.line, endLine: json.line, subPhases: [] };
      return { keyword: key, id: String(at + 1), label: `"${key}"`, title, ...lines };
    });
    const read = (): Backlog => readStories(stories, root, key);
    return { format: 'JSON stories', kind: 'list', steps, read };
  });
  return readings.sort((a, b) => b.steps.length - a.steps.length);
}

/** The innermost lists of stories within a value. */
function findStories(value: JsonValue | undefined, key: string, depth = 0): JsonValue[] {
  if (!value || depth > MAX_DEPTH) return [];
  const objects = value.elements.filter(({ keys }) => keys.length > 0);
  const inner = [value, ...objects].flatMap((it) =>
    it.keys.flatMap((name) => findStories(it.get(name), name, depth + 1)),
  );
  if (inner.length > 0) return inner;
  const areTasks = objects.every(({ keys }) => keys.includes('title') && keys.includes('status'));
  return areTasks || STORY_LIST_KEY.test(key) ? objects : [];
}

/** `key` names the part of `root` that holds the stories. The rest of it goes to every agent. */
function readStories(
  list: JsonValue[],
  root: JsonValue | undefined,
  key: string | undefined,
): Backlog {
  const stories = list.flatMap((json, index) => {
    const story = json.as(storySchema);
    return story ? { rank: rankOf(story), item: toItem(story, json, index) } : [];
  });
  const { [key ?? '']: _stories, ...about } = (key && root?.as(z.looseObject({}))) || {};
  return {
    items: stories.sort((a, b) => a.rank - b.rank).map(({ item }) => item),
    context: describeFields(about),
  };
}

function holdsStories(list: JsonValue | undefined): boolean {
  return list?.elements.some(({ keys }) => FLAGS.some((flag) => keys.includes(flag))) ?? false;
}

/** A priority that is not a number, such as `high`, leaves the stories in file order. */
function rankOf({ priority }: Story): number {
  const rank = Number(/^P?(-?[\d.]+)$/i.exec(String(priority))?.[1]);
  return Number.isNaN(rank) ? Number.MAX_SAFE_INTEGER : rank;
}

function toItem(story: Story, json: JsonValue, index: number): Item {
  const { id: given, title, priority: _priority, dependsOn, ...fields } = story;
  const id = String(given ?? index + 1);
  const label = /^\d/.test(id) ? `Story ${id}` : id;
  const hasStatus = typeof fields.status === 'string';
  const flag = FLAGS.find((it) => it in story) ?? (hasStatus ? 'status' : 'passes');
  const { [flag]: value, ...rest } = fields;
  const mark = typeof value === 'string' ? markOfStatus(value, STATUSES, json) : undefined;
  const name = title ?? (typeof fields.name === 'string' ? fields.name : story.description) ?? '';
  const coreText = describeFields(rest);
  return {
    id,
    label,
    title: name,
    line: json.line,
    text: `## ${label}: ${name}\n\n${coreText}`,
    coreText,
    dependsOn: dependsOn?.map(String),
    mark: value === true ? { reason: `"${flag}" is true` } : mark,
    tick: [json.set(flag, flag === 'status' ? 'done' : true)],
  };
}
