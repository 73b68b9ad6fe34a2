import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Plan } from '@ci/backlog';
import { MAX_PHASES, Problems } from '@ci/backlog/internal';
import { digestText, oneLine, readJson, refuseIfTooLong, writeJson } from '@ci/files';
import { withoutIgnored } from '@ci/git/internal';
import { findProblems, IterateError, shellJoin } from '@ci/schema';
import type { RunState } from '@ci/status/internal';
import { type Project } from '@ci/workspace';
import { workspaceFile } from '@ci/workspace/internal';
import { escapePath, glob as findFiles } from 'tinyglobby';
import * as z from 'zod/mini';
import type { ProtectedSource } from '../../model/compiled.js';
import { invalidOption } from '../../model/invalid-option.js';
import { placeholderOf, withVariable } from '../placeholders.js';
import { differentFileError } from '../workspace-mismatch.js';

/** One task for each file that a glob matches. The glob is relative to the project. */
export interface Each {
  glob: string;
  /** The task, in which `{{file}}` stands for the file. */
  prompt: string;
}

const listSchema = z.lazy(() =>
  z.object({ glob: z.string(), prompt: z.string(), files: z.array(z.string()) }),
);

/** The list that the workspace stores, so that a later start has the same steps. */
export type FileList = z.infer<typeof listSchema>;

const FILE = placeholderOf('file');
const IN_INNER_SHELL = /(?:sh\s+-\w*c|\beval)\s+(?:'[^']*|"[^"]*)\{\{\s*file/;
const FILE_VARIABLE = 'CLAUDE_ITERATE_FILE';

export function eachNameOf({ glob, prompt }: Each): string {
  const words = glob.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return ['each', ...words.slice(-3), digestText(`${glob}\n${prompt}`).slice(0, 6)]
    .map((word) => word.slice(0, 20))
    .join('-');
}

export function readFileList(workspacePath: string): FileList | undefined {
  const path = workspaceFile(workspacePath, 'each');
  const list = readJson(path);
  if (list === undefined) return undefined;
  const [problem] = findProblems(listSchema, list);
  if (problem === undefined) return listSchema.parse(list);
  throw new IterateError('INVALID_PLAN', `${path} is damaged: ${problem}`, {
    hint: 'Reset the workspace, and start again with --each.',
  });
}

/**
 * The files for a start: those of the last start, and any others that match by now. Files that the
 * run's own agents have added or moved do not change the list, or the run would never end, or would
 * end too soon.
 */
export async function listFiles(
  each: Each,
  { project, name, env }: { project: Project; name: string; env?: NodeJS.ProcessEnv },
  { path, run }: { path: string; run?: RunState },
): Promise<FileList> {
  const { root, workspacesDir, archiveDir } = project;
  refuseIfTooLong(Buffer.byteLength(each.prompt), 'The prompt');
  if (each.prompt.trim() === '')
    throw new IterateError('NO_INSTRUCTIONS', 'The prompt is empty', {
      hint: 'Say what is to be done to each file, as in --prompt "Add types to {{file}}".',
    });
  const last = run?.begun ? readFileList(path) : undefined;
  if (last && (last.glob !== each.glob || last.prompt !== each.prompt))
    throw differentFileError(name, `Workspace '${name}' has begun with another glob or prompt`);

  const ours = [workspacesDir, archiveDir].map((it) => escapePath(relative(root, it)));
  const matched = await findFiles(each.glob, {
    cwd: root,
    ignore: ['**/node_modules', '**/.git', ...ours.filter((it) => !it.startsWith('..'))],
    expandDirectories: false,
    followSymbolicLinks: false,
  });
  const stray = matched.find((file) => file.startsWith('../'));
  if (stray)
    throw invalidOption(
      `--each matches ${stray}, which is outside the project`,
      'Narrow the glob.',
    );
  const found = (env ? await withoutIgnored(root, matched, env) : matched).sort();

  const steps = last ? (run?.steps ?? []) : [];
  const isKnown = steps.every(({ touched, stage }) => touched && stage !== 'agent');
  const touched = new Set(steps.flatMap((step) => step.touched ?? []));
  const isUsers = (file: string): boolean => isKnown && !touched.has(file);
  const kept = (last?.files ?? []).filter((file) => existsSync(join(root, file)) || !isUsers(file));
  const files = [...new Set([...kept, ...found.filter(isUsers)])];
  if (files.length === 0)
    throw invalidOption(
      `--each '${each.glob}' matches no file`,
      'Put the glob in quotes, and look for a typo. Files that git ignores are left out.',
    );
  new Problems(`--each '${each.glob}'`).refuseIfPast(
    MAX_PHASES,
    files.length,
    'files',
    'Narrow the glob.',
  );
  return { ...each, files };
}

/** One independent phase for each file, with the user's checks as its own. Pure. */
export function planOf({ prompt, files }: FileList, checks: string[]): Plan {
  const task = mentionsFile(prompt) ? prompt : `${prompt}\n\nThe file: {{file}}`;
  const phases = files.map((file, index) => ({
    id: String(index + 1),
    label: `File ${index + 1}`,
    title: oneLine(file),
    line: index + 1,
    text: task.replace(FILE, () => file),
    digest: digestText(file),
    dependsOn: [],
    hasStatedDependencies: true,
    checks: checks.map((check) => fillCheck(check, file)),
  }));
  return { format: 'files', phases, checks: [], context: '', openBoxes: [], warnings: [] };
}

export function mentionsFile(text: string): boolean {
  return text.search(FILE) >= 0;
}

/** Protects the list of files, so that an agent cannot skip a file by removing it from the list. */
export function protectedFileList(list: FileList, workspacePath: string): ProtectedSource {
  return {
    read: () => ({
      'the list of files for --each': digestText(JSON.stringify(readFileList(workspacePath) ?? '')),
    }),
    save: () => writeJson(workspaceFile(workspacePath, 'each'), list),
  };
}

/**
 * Fills a file's name into a check. A name that the shell might not read as one word is passed in a
 * variable.
 */
function fillCheck(check: string, file: string): string {
  if (!mentionsFile(check)) return check;
  const path = file.startsWith('-') ? `./${file}` : file;
  if (/^[\w@+,./-]+$/.test(path)) return check.replace(FILE, path);
  if (IN_INNER_SHELL.test(check))
    throw invalidOption(
      `A check puts {{file}} into the script of another shell, which would read the name ${shellJoin([file])} as code`,
      `Pass it as an argument, as in: sh -c 'test -f "$1"' sh {{file}}`,
    );
  return `${FILE_VARIABLE}=${shellJoin([path])}; ${withVariable(check, 'file', FILE_VARIABLE)}`;
}
