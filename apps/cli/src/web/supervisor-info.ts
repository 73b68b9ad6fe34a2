import { open } from 'node:fs/promises';
import { control, type listSupervisors, type SupervisorEvent } from '@ci/recovery';
import type { SupervisorInfo } from '@ci/report/internal';

const TAIL_BYTES = 64 * 1024;
/** A supervisor that is suspended must not hold up the page. */
const STATUS_TIMEOUT_MS = 500;

/** Reads a supervisor's state from its control port and its log. */
export async function readSupervisorInfo({
  name,
  folder,
  log,
  isLive,
}: ReturnType<typeof listSupervisors>[number]): Promise<SupervisorInfo> {
  const [events, status] = await Promise.all([
    readTail(log).catch((): SupervisorEvent[] => []),
    isLive
      ? control(folder, { command: 'status' }, AbortSignal.timeout(STATUS_TIMEOUT_MS)).catch(
          () => undefined,
        )
      : undefined,
  ]);
  const last = events.at(-1);
  const seen = status ?? events.findLast((it) => it.type === 'state.changed');
  const ending =
    last?.type === 'run.finished'
      ? last
      : { outcome: 'crashed', reason: 'The same command resumes its conversation' };
  return {
    name,
    isLive,
    state: isLive ? (seen?.state ?? 'working') : ending.outcome,
    detail: isLive ? (seen?.detail ?? '') : ending.reason,
    safeToType: status?.safeToType ?? false,
    tasks: status?.tasks ?? events.findLast((it) => it.type === 'tasks.changed')?.tasks,
    screen: status?.screen ?? [],
    events: events.map(({ type, time, message }) => ({ type, time, message })),
  };
}

async function readTail(path: string): Promise<SupervisorEvent[]> {
  const file = await open(path);
  try {
    const position = Math.max((await file.stat()).size - TAIL_BYTES, 0);
    const { buffer, bytesRead } = await file.read({
      buffer: Buffer.allocUnsafe(TAIL_BYTES),
      position,
    });
    return buffer
      .toString('utf8', 0, bytesRead)
      .split('\n')
      .flatMap((line) => {
        try {
          return JSON.parse(line) as SupervisorEvent;
        } catch {
          // The first line of the tail may be cut off, and the last may be only partly written.
          return [];
        }
      });
  } finally {
    await file.close();
  }
}
