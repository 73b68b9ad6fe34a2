import { useEffect, useState } from 'preact/hooks';
import type { Entry, Problem, Update } from '../src/model.js';
import type { Loaders } from './loaders.js';

/**
 * The workspace or supervisor that the page shows. It is empty on the home page, which lists them
 * all.
 */
export type Target = { workspace?: string; supervisor?: string };

export type Connection = 'connecting' | 'live' | 'lost' | 'refused';

const RETRY_MS = 2000;

function address(path: string, parameters: Record<string, string> = {}): string {
  const token = new URLSearchParams(location.search).get('token') ?? '';
  return `${path}?${new URLSearchParams({ ...parameters, token }).toString()}`;
}

/**
 * Follows the server's updates for a target. The last update stays while the connection is lost.
 */
export function useUpdates(target: Target): {
  update?: Update;
  entries: Entry[];
  connection: Connection;
} {
  const [shown, setShown] = useState<{ update?: Update; entries: Entry[] }>({ entries: [] });
  const [connection, setConnection] = useState<Connection>('connecting');
  const url = address('/events', target);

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
        // The browser reconnects by itself, unless the server's response was not an event stream.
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

/** Sends an action to the server. Returns the problem, if there was one. */
export async function steer(
  target: Target,
  request: { action: string; text?: string; now?: boolean },
): Promise<Problem | undefined> {
  try {
    const response = await fetch(address('/steer'), {
      method: 'POST',
      body: JSON.stringify({ ...target, ...request }),
    });
    return response.ok ? undefined : ((await response.json()) as Problem);
  } catch {
    return {
      message: 'The dashboard does not answer',
      hint: 'Start it again: claude-iterate dashboard',
    };
  }
}
