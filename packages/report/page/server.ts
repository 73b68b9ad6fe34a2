import { useEffect, useState } from 'preact/hooks';
import type { Entry, Overview, Problem, Update } from '../src/model.js';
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
    // The dashboard may be restarting, so the page asks again for as long as it shows this run.
    for (const { hash } = location; location.hash === hash; ) {
      try {
        const response = await fetch(address(path, { workspace, ...parameters }));
        return (response.ok && ((await response.json()) as Answer | null)) || undefined;
      } catch {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    return undefined;
  }
  return {
    diff: (entry) => get('/diff', { entry }),
    deliverables: (since = '') => get('/deliverables', { since }),
    largeFile: (request) => get('/file', request),
  };
}

/** What the server has said to an action. */
export interface Answer {
  text: string;
  isBad?: boolean;
}

/** Sends an action to the server. */
export async function steer(
  target: Target,
  request: { action: string; text?: string; now?: boolean; step?: string; isFeedback?: boolean },
): Promise<Answer> {
  try {
    const response = await fetch(address('/steer'), {
      method: 'POST',
      body: JSON.stringify({ ...target, ...request }),
    });
    const { message = '', hint } = (await response.json()) as Partial<Problem>;
    return response.ok ? { text: message } : { text: `${message}. ${hint}`, isBad: true };
  } catch {
    return {
      text: 'The dashboard does not answer. Start it again: claude-iterate dashboard',
      isBad: true,
    };
  }
}

/** Leaves a note and, unless the run is at work, resumes it. `onLeft` is called once the note is safe. */
export async function tellAndResume(
  { name: workspace, isLive, can }: Overview,
  note: { text: string; step?: string; isFeedback?: boolean },
  onLeft: () => void,
): Promise<Answer> {
  const told = await steer({ workspace }, { action: 'tell', ...note });
  if (told.isBad) return told;
  onLeft();
  if (isLive && !can.resume) return { text: `Sent. ${told.text}` };
  const resumed = await steer({ workspace }, { action: 'resume' });
  return resumed.isBad
    ? { ...resumed, text: `Sent, but not resumed. ${resumed.text}` }
    : { text: 'Sent, and resumed.' };
}
