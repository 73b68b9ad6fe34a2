import { useEffect, useState } from 'preact/hooks';
import type { Entry, Problem, Update } from '../src/model.js';
import type { Loaders } from './loaders.js';

/** Which of the project's things the page shows. Empty for all of them. */
export type Subject = { workspace?: string; supervisor?: string };

export type Connection = 'connecting' | 'live' | 'lost' | 'refused';

const RETRY_MS = 2000;

function address(path: string, parameters: Record<string, string> = {}): string {
  const token = new URLSearchParams(location.search).get('token') ?? '';
  return `${path}?${new URLSearchParams({ ...parameters, token }).toString()}`;
}

/** The subject as the server has it now. The last of it stays while the connection is lost. */
export function useUpdates(subject: Subject): {
  update?: Update;
  entries: Entry[];
  connection: Connection;
} {
  const [shown, setShown] = useState<{ update?: Update; entries: Entry[] }>({ entries: [] });
  const [connection, setConnection] = useState<Connection>('connecting');
  const url = address('/events', subject);

  useEffect(() => {
    let source: EventSource;
    let timer: number | undefined;
    function connect(): void {
      source = new EventSource(url);
      source.onmessage = ({ data }: MessageEvent<string>) => {
        const update = JSON.parse(data) as Update;
        setConnection('live');
        setShown(({ entries }) => ({ update, entries: withChanges(entries, update) }));
      };
      source.onerror = () => {
        // The browser tries again by itself, unless it was given an answer that is no stream.
        const isRefused = source.readyState === EventSource.CLOSED;
        setConnection(isRefused ? 'refused' : 'lost');
        if (isRefused) timer = window.setTimeout(connect, RETRY_MS);
      };
    }
    // A browser allows only six connections to one server, so a tab in the background gives up its own.
    function follow(): void {
      disconnect();
      if (!document.hidden) connect();
    }
    function disconnect(): void {
      clearTimeout(timer);
      source.close();
    }
    connect();
    document.addEventListener('visibilitychange', follow);
    return () => {
      document.removeEventListener('visibilitychange', follow);
      disconnect();
    };
  }, [url]);
  return { ...shown, connection };
}

function withChanges(entries: Entry[], update: Update): Entry[] {
  if (update.view !== 'workspace') return [];
  if (update.changed.length === 0 && update.length === entries.length) return entries;
  const changed = entries.slice(0, update.length);
  for (const [index, entry] of update.changed) changed[index] = entry;
  return changed;
}

export function loadersOf(workspace: string): Loaders {
  async function get<Answer>(path: string, parameters: object = {}): Promise<Answer | undefined> {
    const response = await fetch(address(path, { workspace, ...parameters })).catch(
      () => undefined,
    );
    return (response?.ok && ((await response.json()) as Answer | null)) || undefined;
  }
  return {
    diff: (entry) => get('/diff', { entry }),
    deliverables: () => get('/deliverables'),
    largeFile: (request) => get('/file', request),
  };
}

/** Gives what went wrong, if anything did. */
export async function steer(
  subject: Subject,
  request: { action: string; text?: string; now?: boolean },
): Promise<Problem | undefined> {
  try {
    const response = await fetch(address('/steer'), {
      method: 'POST',
      body: JSON.stringify({ ...subject, ...request }),
    });
    return response.ok ? undefined : ((await response.json()) as Problem);
  } catch {
    return {
      message: 'The dashboard does not answer',
      hint: 'Start it again: claude-iterate dashboard',
    };
  }
}
