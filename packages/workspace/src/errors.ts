import { IterateError } from '@ci/schema';

/** There is no such workspace, or it has no metadata. */
export class WorkspaceNotFoundError extends IterateError {
  constructor(name: string) {
    super('WORKSPACE_NOT_FOUND', `Workspace not found: ${name}`, {
      hint: `See what there is with "claude-iterate list", or create it: claude-iterate init ${name}`,
    });
  }
}

/** Something is already at the place of a new workspace. */
export class WorkspaceExistsError extends IterateError {
  constructor(name: string) {
    super('WORKSPACE_EXISTS', `Workspace '${name}' already exists`, {
      hint: `Choose another name, or look at this one: claude-iterate show ${name}`,
    });
  }
}

/** A `.metadata.json`, or a change to one, is not valid. */
export class InvalidMetadataError extends IterateError {
  constructor(details: string, options: { hint: string; cause?: unknown }) {
    super('INVALID_METADATA', `Metadata validation failed: ${details}`, options);
  }
}

/** A live process is running this workspace, or working in the same project. */
export class WorkspaceBusyError extends IterateError {
  readonly pid: number;

  constructor(message: string, { pid, hint }: { pid: number; hint: string }) {
    super('WORKSPACE_BUSY', `${message} (pid ${pid})`, { hint });
    this.pid = pid;
  }
}
