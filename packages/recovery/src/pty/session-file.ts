import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { endMarkedProcesses } from '@ci/agent/internal';
import { PRIVATE, readJson, writeAtomic } from '@ci/files';
import { FORMAT_VERSION, isRecord, refuseIfNewer } from '@ci/schema';
import { SPOOL_PREFIX } from './hook-spool.js';

/** What the next start needs in order to resume, if this start does not finish. */
export interface Session {
  /** The conversation's id. */
  id?: string;
  isInTurn: boolean;
  /** A digest of the prompt that the conversation began with. */
  promptDigest?: string;
  job?: string;
  /** The mark in the client's environment, which every process that the client starts inherits. */
  mark: string;
  spool?: string;
}

const pathIn = (folder: string): string => join(folder, 'session.json');

/** Ends the processes that an unfinished start left running, and returns its session. */
export async function recoverSession(folder: string): Promise<Session | undefined> {
  const stored = readJson(pathIn(folder));
  if (!isRecord(stored)) return undefined;
  refuseIfNewer(stored, pathIn(folder));
  const session = stored as unknown as Session;
  await endMarkedProcesses(session.mark);
  if (basename(session.spool ?? '').startsWith(SPOOL_PREFIX))
    rmSync(session.spool ?? '', { recursive: true, force: true });
  // The id goes on a command line, so it must not look like a flag.
  return /^\w[\w-]*$/.test(session.id ?? '') ? session : undefined;
}

export function saveSession(folder: string, session: Session): void {
  writeAtomic(pathIn(folder), JSON.stringify({ v: FORMAT_VERSION, ...session }), PRIVATE);
}

export function forgetSession(folder: string): void {
  rmSync(pathIn(folder), { force: true });
}

/** Returns the session updated from a hook's payload. */
export function afterHook(session: Session, payload: unknown): Session {
  if (!isRecord(payload) || typeof payload.session_id !== 'string' || payload.agent_id)
    return session;
  const { hook_event_name: name, session_id: id, source } = payload;
  if (name === 'UserPromptSubmit') return { ...session, id, isInTurn: true };
  if (name === 'Stop') return { ...session, id, isInTurn: false };
  // Other conversations that the client starts beside this one run the same hooks.
  return name === 'SessionStart' && (source === 'resume' || source === 'clear')
    ? { ...session, id }
    : session;
}
