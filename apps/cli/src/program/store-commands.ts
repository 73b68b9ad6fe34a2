import type { Command } from 'commander';
import { addNotifyFlags, addWorkspaceFlags } from '../flags/define.js';
import { parseSize, parseTags } from '../flags/parse.js';
import { type Definitions, FORCE_FLAG, JSON_FLAG, lazy } from './definitions.js';

export const storeCommands: Definitions = {
  template: defineTemplate,
  archive: defineArchive,
  clean: (command) =>
    command
      .argument('<name>')
      .description('archive a workspace, then delete it')
      .option(...FORCE_FLAG)
      .option('--no-archive', 'delete it without archiving')
      .option(...JSON_FLAG)
      .action(lazy(async () => (await import('../commands/clean.js')).clean)),
};

function defineTemplate(group: Command): void {
  const load = (): Promise<typeof import('../commands/template.js')> =>
    import('../commands/template.js');
  const globalFlag = ['-g, --global', "your own template, not the project's"] as const;
  group.description('save instructions and settings, and start workspaces from them');

  subcommand(
    group,
    'save <workspace> [name]',
    "save a workspace's instructions, settings and checks",
  )
    .option('-d, --description <text>', 'what it is for')
    .option('-t, --tags <tags>', 'comma-separated', parseTags)
    .option(...globalFlag)
    .option('-f, --force', 'replace a template of that name')
    .action(lazy(async () => (await load()).save));
  addNotifyFlags(
    addWorkspaceFlags(
      subcommand(group, 'use <name> <workspace>', 'create a workspace from a template'),
    ),
  )
    .option(...globalFlag)
    .action(lazy(async () => (await load()).use));
  subcommand(group, 'list', 'list the templates').action(lazy(async () => (await load()).list));
  subcommand(group, 'show <name>', "show a template's settings and instructions")
    .option(...globalFlag)
    .action(lazy(async () => (await load()).show));
  subcommand(group, 'delete <name>', 'delete a template')
    .option(...globalFlag)
    .option(...FORCE_FLAG)
    .action(lazy(async () => (await load()).remove));
}

function defineArchive(group: Command): void {
  const load = (): Promise<typeof import('../commands/archive.js')> =>
    import('../commands/archive.js');
  group.description('pack workspaces away, and bring them back');

  subcommand(group, 'save <workspace>', 'archive a workspace, and keep it too').action(
    lazy(async () => (await load()).save),
  );
  subcommand(group, 'list', 'list the archives').action(lazy(async () => (await load()).list));
  subcommand(group, 'show <archive>', 'show what an archive holds').action(
    lazy(async () => (await load()).show),
  );
  subcommand(
    group,
    'restore <archive> [name]',
    'restore an archive as a workspace, under its old name or a new one',
  )
    .option('--allow-links', 'restore it although a file that runs write is a link to elsewhere')
    .option('--max-size <size>', 'refuse one that unpacks to more (default: 4G)', parseSize)
    .action(lazy(async () => (await load()).restore));
  subcommand(group, 'delete <archive>', 'delete an archive')
    .option(...FORCE_FLAG)
    .action(lazy(async () => (await load()).remove));
}

function subcommand(group: Command, usage: string, description: string): Command {
  return group
    .command(usage)
    .description(description)
    .option(...JSON_FLAG);
}
