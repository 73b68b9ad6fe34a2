import type { Command } from 'commander';
import type { ArchiveFlags } from '../commands/archive.js';
import { type CleanFlags } from '../commands/clean.js';
import type { TemplateFlags } from '../commands/template.js';
import { addNotifyFlags, addWorkspaceFlags } from '../flags/define.js';
import { parseSize, parseTags } from '../flags/parse.js';
import { type Definitions, FORCE_FLAG, JSON_FLAG } from './definitions.js';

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
      .action(async (name: string, flags: CleanFlags) =>
        (await import('../commands/clean.js')).clean(name, flags),
      ),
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
    .action(async (workspace: string, name: string | undefined, flags: TemplateFlags) =>
      (await load()).save(workspace, name, flags),
    );
  addNotifyFlags(
    addWorkspaceFlags(
      subcommand(group, 'use <name> <workspace>', 'create a workspace from a template'),
    ),
  )
    .option(...globalFlag)
    .action(async (name: string, workspace: string, flags: TemplateFlags) =>
      (await load()).use(name, workspace, flags),
    );
  subcommand(group, 'list', 'list the templates').action(async (flags: TemplateFlags) =>
    (await load()).list(flags),
  );
  subcommand(group, 'show <name>', "show a template's settings and instructions")
    .option(...globalFlag)
    .action(async (name: string, flags: TemplateFlags) => (await load()).show(name, flags));
  subcommand(group, 'delete <name>', 'delete a template')
    .option(...globalFlag)
    .option(...FORCE_FLAG)
    .action(async (name: string, flags: TemplateFlags) => (await load()).remove(name, flags));
}

function defineArchive(group: Command): void {
  const load = (): Promise<typeof import('../commands/archive.js')> =>
    import('../commands/archive.js');
  group.description('pack workspaces away, and bring them back');

  subcommand(group, 'save <workspace>', 'archive a workspace, and keep it too').action(
    async (name: string, flags: ArchiveFlags) => (await load()).save(name, flags),
  );
  subcommand(group, 'list', 'list the archives').action(async (flags: ArchiveFlags) =>
    (await load()).list(flags),
  );
  subcommand(group, 'show <archive>', 'show what an archive holds').action(
    async (archive: string, flags: ArchiveFlags) => (await load()).show(archive, flags),
  );
  subcommand(
    group,
    'restore <archive> [name]',
    'restore an archive as a workspace, under its old name or a new one',
  )
    .option('--allow-links', 'restore it although a file that runs write is a link to elsewhere')
    .option('--max-size <size>', 'refuse one that unpacks to more (default: 4G)', parseSize)
    .action(async (archive: string, name: string | undefined, flags: ArchiveFlags) =>
      (await load()).restore(archive, name, flags),
    );
  subcommand(group, 'delete <archive>', 'delete an archive')
    .option(...FORCE_FLAG)
    .action(async (archive: string, flags: ArchiveFlags) => (await load()).remove(archive, flags));
}

function subcommand(group: Command, usage: string, description: string): Command {
  return group
    .command(usage)
    .description(description)
    .option(...JSON_FLAG);
}
