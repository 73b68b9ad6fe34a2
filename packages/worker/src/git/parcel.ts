import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { filesUnder, makeFolder } from '@ci/files';
import { kindOfSecretFile, MASK, replaceRanges, Secrets } from '@ci/files/internal';
import type { Git } from '@ci/git/internal';
import { IterateError } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import * as z from 'zod/mini';
import { parse, relativePath, text } from '../protocol/fields.js';

// A parcel is a commit that only carries things: some trees, and the files that a step keeps in the workspace.

/** A step's status file, TODO.md and working folder, in base64. Null means that the file is to be deleted. */
export type StepFiles = Record<string, string | null>;

const stepFilesSchema = z.record(relativePath, z.nullable(text));

const MAX_BYTES = 16 * 1024 * 1024;

/** A script that commits its stdin as step.json, with the trees in $2 and later. The commit's parent is $1. */
const PACK = `
  parent=$1; shift
  entries="100644 blob $(git hash-object -w --stdin)\tstep.json"
  for tree; do entries="$entries
040000 tree $tree\t$tree"; done
  git commit-tree --no-gpg-sign -m 'Files for a job' -p "$parent" "$(printf '%s\\n' "$entries" | git mktree)"
`;

export async function pack(
  git: Git,
  { parent, trees, files = {} }: { parent: string; trees: string[]; files?: StepFiles },
): Promise<string> {
  const input = Buffer.from(JSON.stringify(files));
  return (await git([parent, ...new Set(trees)], { script: PACK, input })).toString().trim();
}

export async function unpack(git: Git, commit: string): Promise<StepFiles> {
  const json = await git(['cat-file', 'blob', `${commit}:step.json`]);
  const files = parse(stepFilesSchema, json.toString());
  if (!(files instanceof Error)) return files;
  throw new IterateError('INVALID_JOB', `The parcel ${commit} is damaged: ${files.message}`, {
    hint: 'Check who can push to the remote.',
  });
}

/** Reads a step's files for a parcel, with their secrets masked. `tooLarge` names the files that do not fit. */
export function readStepFiles(
  step: Step,
  secrets: Secrets,
): { files: StepFiles; tooLarge: string[] } {
  const inWorking = filesUnder(step.workingDir)
    .map((path) => `working/${relative(step.workingDir, path)}`)
    // Copies of ignored files, and env and key files, may hold secrets that no rule would find.
    .filter(
      (name) =>
        !name.startsWith('working/ignored/') &&
        !kindOfSecretFile(name.replace(/\.(scratch|orig)$/, '')),
    )
    .filter((name) => secrets.findValues(name).length === 0);
  const files: StepFiles = {};
  const tooLarge: string[] = [];
  let bytes = 0;
  for (const name of ['status', 'todo', ...inWorking]) {
    const stats = lstatSync(pathOf(step, name), { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    if (bytes + stats.size > MAX_BYTES) tooLarge.push(name);
    else {
      bytes += stats.size;
      files[name] = mask(readFileSync(pathOf(step, name)), secrets).toString('base64');
    }
  }
  return { files, tooLarge };
}

export function writeStepFiles(step: Step, files: StepFiles): void {
  for (const [name, content] of Object.entries(files)) {
    const path = pathOf(step, name);
    rmSync(path, { force: true, recursive: true });
    if (content === null) continue;
    makeFolder(dirname(path));
    writeFileSync(path, content, 'base64');
  }
}

/** The changes that turn one set of files into another. */
export function changesBetween(from: StepFiles, to: StepFiles): StepFiles {
  const changed = Object.keys({ ...from, ...to }).filter((name) => from[name] !== to[name]);
  return Object.fromEntries(changed.map((name) => [name, to[name] ?? null]));
}

function pathOf({ statusFile, todoFile, workingDir }: Step, name: string): string {
  if (name === 'status') return statusFile;
  return name === 'todo' ? todoFile : join(workingDir, name.replace(/^working\//, ''));
}

function mask(content: Buffer, secrets: Secrets): Buffer {
  const encoding = isUtf8(content) ? 'utf8' : 'latin1';
  const text = content.toString(encoding);
  // A guess could break the JSON of a status file, or the code in a copy.
  const sure = secrets.find(text).filter(({ kind }) => kind === 'value' || kind === 'token');
  return Buffer.from(replaceRanges(text, sure, MASK), encoding);
}
