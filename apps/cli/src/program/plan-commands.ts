import { addOutputFlags } from '../flags/define.js';
import { agentsFor, parseEach, textFor } from '../flags/parse.js';
import { addRunFlags } from '../flags/run-flags.js';
import { type Definitions, JSON_FLAG, lazy, RUN_NOTES } from './definitions.js';

const RUN_HELP = `
The file may be a Markdown plan in any language, a checklist, or the tasks of spec-kit, Kiro, OpenSpec, BMAD,
GSD, Task Master, Ralph or Beads. A phase with no dependency line depends on the one before it.

  ## Phase 2: Add the API
  **Depends on:** Phase 1
  **Check:** \`npm test\`

${RUN_NOTES}`;

export const planCommands: Definitions = {
  plan(plan) {
    plan.description('run a plan or a backlog with a fresh agent a phase, or have one drafted');

    const run = plan
      .command('run')
      .argument('[file]', 'the plan or backlog (default: PLAN.md)')
      .option('--each <glob>', 'instead of a plan: one phase for each file', parseEach)
      .option('--prompt <text>', 'with --each: what to do; {{file}} is filled in, in checks too')
      .option('--name <name>', 'the workspace (default: named after the file)', textFor('--name'));
    addOutputFlags(addRunFlags(run, 'plan'))
      .description("work through a plan's phases until each is proven done")
      .addHelpText('after', RUN_HELP)
      .action(lazy(async () => (await import('../commands/run.js')).planRun));

    plan
      .command('draft')
      .argument('[goal]')
      .description('have a read-only agent study the project and propose a plan')
      .option(
        '--from <file>',
        'make the plan of this document, and keep its text',
        textFor('--from'),
      )
      .option('-o, --out <file>', 'where to write it (default: PLAN.md)', textFor('--out'))
      .option('-f, --force', 'replace that file if it exists')
      .option('--auto', 'plan for a run with --auto, whose agents have what detect finds')
      .option('--agent <names>', 'who drafts, in order of preference', agentsFor('--agent'))
      .option('--model <model>', 'the model that drafts', textFor('--model'))
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/plan-draft.js')).planDraft));
  },
};
