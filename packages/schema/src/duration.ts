import { IterateError } from './error.js';

/** Seconds, or a number with a unit: `90s`, `10m`, `2h`, `7d`. */
export type Duration = number | string;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3 };

export const DURATION_HELP = 'Write it as 90, 90s, 10m, 2h or 7d.';

/** The duration in milliseconds, or undefined if it cannot be read. */
export function parseDuration(duration: Duration): number | undefined {
  const [, amount, unit = 's'] = /^(\d*\.?\d+) ?(ms|[smhd])?$/.exec(String(duration).trim()) ?? [];
  const scale = UNIT_MS[unit];
  return amount && scale ? Math.round(Number(amount) * scale) : undefined;
}

/** The duration in milliseconds. */
export function toMs(duration: Duration): number {
  const ms = parseDuration(duration);
  if (ms !== undefined) return ms;
  throw new IterateError('INVALID_DURATION', `Invalid duration: '${duration}'`, {
    hint: DURATION_HELP,
  });
}

/** Writes milliseconds for people: `0.4s`, `12s`, `3m 5s`, `2h 10m`. */
export function formatDuration(ms: number): string {
  if (ms < 9950) return `${Number((Math.max(ms, 0) / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  const parts: [number, string][] = [
    [Math.floor(seconds / 86_400), 'd'],
    [Math.floor(seconds / 3600) % 24, 'h'],
    [Math.floor(seconds / 60) % 60, 'm'],
    [seconds % 60, 's'],
  ];
  const first = parts.findIndex(([amount]) => amount > 0);
  return parts
    .slice(first, first + 2)
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => `${amount}${unit}`)
    .join(' ');
}
