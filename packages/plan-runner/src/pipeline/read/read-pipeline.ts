import { resolve } from 'node:path';
import { readText, realPath } from '@ci/files';
import { IterateError } from '@ci/schema';
import { defineAgents } from '@ci/schema/internal';
import type { Project } from '@ci/workspace';
import type { Field } from './field.js';
import { Findings } from './findings.js';
import { readMinutes } from './paths.js';
import { personaReader } from './personas.js';
import type { Pipeline, Runtime } from './pipeline.js';
import { readSteps } from './steps.js';
import { readYaml } from './yaml-file.js';

const MANIFEST = 'muzzle.yaml';
const DESCRIPTIVE = ['apiVersion', 'metadata', 'name', 'description'];

/**
 * Reads a pipeline and the project's manifest. The pipeline may run only if the findings hold no
 * error.
 * @throws IterateError if either file is not YAML.
 */
export function readPipeline(project: Project, file: string): Pipeline & { findings: Findings } {
  const { root } = project;
  const findings = new Findings();
  const text = readText(resolve(root, file));
  if (text === undefined) {
    throw new IterateError('PIPELINE_NOT_FOUND', `There is no pipeline at ${resolve(root, file)}`, {
      hint: 'Name its YAML file. "claude-iterate pipeline run --help" shows a small one.',
    });
  }
  const top = readYaml(text, file, findings);
  const manifest = file === MANIFEST ? [] : readManifest(root, findings);
  const files = [top, ...manifest];

  top.get('kind').oneOf('MuzzlePipeline', 'WavePipeline');
  const input = top.get('input');
  input.get('source').oneOf('cli');
  input.finish({ harmless: ['description', 'example', 'examples'] });
  const hidden = [project.workspacesDir, project.archiveDir].map(realPath);
  const steps = readSteps(top.get('steps'), {
    root,
    hidden,
    readPersona: personaReader(files, root, [...defineAgents(project.config).keys()]),
  });
  const runtime = readRuntime(files);
  top.finish({ harmless: DESCRIPTIVE });
  for (const it of manifest) it.finish({ harmless: [...DESCRIPTIVE, 'kind'] });
  return { steps, runtime, findings };
}

/** Where the manifest says that step folders go. Errors in its other settings are ignored. */
export function readWorkspaceRoot({ root }: Project): string | undefined {
  return readRuntime(readManifest(root, new Findings())).workspaceRoot;
}

function readManifest(root: string, findings: Findings): Field[] {
  const text = readText(resolve(root, MANIFEST)) ?? '';
  return /^\s*[^\s#]/m.test(text) ? [readYaml(text, MANIFEST, findings)] : [];
}

function readRuntime(files: Field[]): Runtime {
  const runtime: Runtime = {};
  for (const field of files.map((file) => file.get('runtime')).reverse()) {
    runtime.workspaceRoot = field.get('workspace_root').text() ?? runtime.workspaceRoot;
    runtime.maxConcurrent =
      field.get('max_concurrent_workers').number({ least: 1, isWhole: true }) ??
      runtime.maxConcurrent;
    runtime.timeoutMs = readMinutes(field.get('default_timeout_minutes')) ?? runtime.timeoutMs;
    field.finish();
  }
  return runtime;
}
