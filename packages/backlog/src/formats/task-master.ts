import * as z from 'zod/mini';
import type { Format, Item } from './format.js';
import { describeFields, idSchema, JsonValue, markOfStatus, optionalText } from './json.js';

/** A text field. Models that write this file sometimes give a list of lines instead. */
const prose = z.nullish(z.union([z.string(), z.array(z.string())], 'expected text'));

const fields = {
  title: z.string(),
  description: prose,
  details: prose,
  status: optionalText,
};

const taskSchema = z.object({
  ...fields,
  id: idSchema,
  testStrategy: prose,
  dependencies: z.nullish(z.array(idSchema)),
  subtasks: z.nullish(z.array(z.union([z.string(), z.partial(z.object(fields))]))),
});

type Task = z.infer<typeof taskSchema>;

const DONE_STATUSES = ['done', 'completed'];
const SET_ASIDE_STATUSES = ['deferred', 'cancelled'];
const STATUSES = {
  open: ['pending', 'in-progress', 'review', 'blocked'],
  skipped: [...DONE_STATUSES, ...SET_ASIDE_STATUSES],
};

/** Task Master's `tasks.json`. Of several tags, `master` is read. */
export const taskMaster: Format = {
  name: 'Task Master',
  read(text, problems) {
    const root = JsonValue.parse(text, problems);
    const list = root && (root.get('tasks') ?? chooseTag(root));
    if (!list) return undefined;
    list.as(z.array(z.unknown()));
    const tasks = list.elements.flatMap((json) => {
      const task = json.as(taskSchema);
      return task ? { task, json } : [];
    });
    const ids = new Set(tasks.map(({ task }) => String(task.id)));
    return { items: tasks.map(({ task, json }) => toItem(task, json, ids)) };
  },
};

function chooseTag(root: JsonValue): JsonValue | undefined {
  const tags = root.keys.flatMap((name) => {
    const tasks = root.get(name)?.get('tasks');
    return tasks ? { name, tasks } : [];
  });
  const used = tags.filter(({ tasks }) => tasks.elements.length > 0);
  const chosen = used.find(({ name }) => name === 'master') ?? used[0] ?? tags[0];
  for (const { name, tasks } of used.filter((it) => it !== chosen))
    tasks.warn(`The tag "${name}" is not run. Only "${chosen?.name}" is`);
  return chosen?.tasks;
}

function toItem(task: Task, json: JsonValue, ids: Set<string>): Item {
  const id = String(task.id);
  const coreText = describeFields({
    Description: task.description,
    Details: task.details,
    'Test strategy': task.testStrategy,
    Subtasks: task.subtasks?.map(describeSubtask),
  });
  // A dependency on the subtask 3.2 is a dependency on the task 3.
  const dependsOn = (task.dependencies ?? [])
    .map(String)
    .flatMap((it) => (ids.has(it) ? it : [it.replace(/\.\d+$/, '')].filter((task) => task !== id)));
  return {
    id,
    label: `Task ${id}`,
    title: task.title,
    line: json.line,
    text: `## Task ${id}: ${task.title}\n\n${coreText}`,
    coreText,
    dependsOn,
    mark: markOfStatus(task.status, STATUSES, json),
    tick: [json.set('status', 'done')],
  };
}

function describeSubtask(subtask: NonNullable<Task['subtasks']>[number]): string {
  if (typeof subtask === 'string') return `[ ] ${subtask}`;
  const { title, description, details, status } = subtask;
  const box = DONE_STATUSES.includes(status ?? '') ? '[x]' : '[ ]';
  const remark = SET_ASIDE_STATUSES.includes(status ?? '') ? ` (${status}: leave it)` : '';
  const lines = [`${box} ${title ?? ''}${remark}`, description, details].flat().filter(Boolean);
  return lines.join('\n').replaceAll('\n', '\n  ');
}
