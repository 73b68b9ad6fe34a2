import { decodeText, oneLine, readText, refuseIfTooLong } from '@ci/files';
import { formatTime, IterateError } from '@ci/schema';
import { createWorkspace, type WorkspaceOptions } from '@ci/workspace';
import { readSnapshot } from '@ci/workspace/internal';
import { currentProjectForOwnText } from '../current-project.js';
import { workspaceJson } from '../output/describe-workspace.js';
import { printDone, printJson } from '../output/print.js';

interface InitFlags extends WorkspaceOptions {
  instructions?: string;
  json?: boolean;
}

export async function init(name: string, flags: InitFlags): Promise<void> {
  const project = currentProjectForOwnText();
  const instructions =
    flags.instructions === undefined ? undefined : await readInstructions(flags.instructions);
  const workspace = await createWorkspace(project, name, { ...flags, instructions });
  const snapshot = readSnapshot(workspace);
  if (flags.json) return printJson(workspaceJson(snapshot));

  const { mode, maxIterations, delay, created } = snapshot.metadata;
  const steps = [
    ...(instructions ? [] : [`Set up instructions: claude-iterate setup ${name}`]),
    `Run the task: claude-iterate run ${name}`,
  ];
  printDone(project, `Workspace created: ${name}`, [
    '',
    `  📁 Path: ${oneLine(workspace.path)}`,
    `  🔧 Mode: ${mode}`,
    `  📊 Max iterations: ${maxIterations}`,
    `  ⏱️  Delay: ${delay}s`,
    `  🕐 Created: ${formatTime(created)}`,
    '',
    'Next steps:',
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
  ]);
}

async function readInstructions(file: string): Promise<string> {
  const text = file === '-' ? await readStandardInput() : readText(file);
  if (text?.trim()) return text;
  const source = file === '-' ? 'Standard input' : `'${file}'`;
  throw new IterateError(
    'NO_INSTRUCTIONS',
    `${source} ${text === undefined ? 'does not exist' : 'is empty'}`,
    {
      hint: 'Give --instructions a text file that says what is to be done.',
    },
  );
}

async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    refuseIfTooLong(size, 'Standard input');
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), 'Standard input');
}
