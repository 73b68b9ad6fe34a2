import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, makeFolder, PRIVATE, readText, refuseIfTooLong, writeAtomic } from '@ci/files';
import { IterateError } from '@ci/schema';
import { workspaceFile } from './layout.js';

// A run is steered through files that its runner watches. Unlike signals, files need no trusted
// pid, reach a runner that is part of a larger program, and wait for a runner that has not started
// yet.

type Request = 'pause' | 'stop';

interface Place {
  path: string;
}

/** How a note is to be delivered. */
export interface Delivery {
  /** The key of the one step that the note is for, or {@link FEEDBACK}. */
  addressee?: string;
  /** Whether the agents that are at work are restarted with it. */
  isUrgent?: boolean;
}

/** The addressee of a note that no phase is to get, so that it becomes a step of its own. No step has this key. */
export const FEEDBACK = '+feedback';

/** A new note's id. It holds the delivery too, so that the note's file is nothing but its text. */
export function newNoteId({ addressee, isUrgent }: Delivery = {}): string {
  const to = addressee === undefined ? '' : `@${encodeURIComponent(addressee)}`;
  return `${Date.now()}-${process.hrtime.bigint()}${isUrgent ? '!' : ''}${to}`;
}

export function deliveryOf(id: string): Delivery {
  const [stem = '', addressee] = id.split('@');
  return { addressee: addressee && decodeURIComponent(addressee), isUrgent: stem.endsWith('!') };
}

/** Leaves a note, which lasts until the workspace is reset. Ids sort by time, and a run records each id only once. */
export function leaveNote({ path }: Place, text: string, id = newNoteId()): void {
  refuseIfTooLong(Buffer.byteLength(text), 'The note');
  if (text.trim() === '') {
    throw new IterateError('INVALID_OPTION', 'The note is empty', {
      hint: 'Say what the agent should know.',
    });
  }
  makeFolder(workspaceFile(path, 'notes'));
  writeAtomic(notePath(path, id), text, PRIVATE);
}

/** The ids of a workspace's notes, oldest first. */
export function listNotes({ path }: Place): string[] {
  const folder = workspaceFile(path, 'notes');
  return existsSync(folder) ? listFolder(folder) : [];
}

export function readNote({ path }: Place, id: string): string | undefined {
  return readText(notePath(path, id));
}

export function removeNote({ path }: Place, id: string): void {
  rmSync(notePath(path, id), { force: true });
}

/** Sends a request to the workspace's live runner. The next start clears any request that is left. */
export function request({ path }: Place, kind: Request): void {
  makeFolder(workspaceFile(path, 'requests'));
  writeAtomic(requestPath(path, kind), '');
}

export function isRequested({ path }: Place, kind: Request): boolean {
  return existsSync(requestPath(path, kind));
}

/** Takes back one request, or all of them. */
export function withdraw({ path }: Place, kind?: Request): void {
  rmSync(kind ? requestPath(path, kind) : workspaceFile(path, 'requests'), {
    recursive: true,
    force: true,
  });
}

function notePath(path: string, id: string): string {
  return join(workspaceFile(path, 'notes'), id);
}

function requestPath(path: string, kind: Request): string {
  return join(workspaceFile(path, 'requests'), kind);
}
