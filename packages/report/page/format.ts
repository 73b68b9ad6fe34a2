const DATE = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});
const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});

const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

export function spansDays(from: number | string, to: number): boolean {
  return new Date(from).toDateString() !== new Date(to).toDateString();
}

export function formatDayAndClock(time: number | string): string {
  return `${DAY.format(new Date(time).getTime() || 0)}, ${formatClock(time)}`;
}

/** Formats a time, with its day unless that is today. */
export function formatRecent(time: number | string): string {
  return (spansDays(time, Date.now()) ? formatDayAndClock : formatClock)(time);
}

/**
 * The reason for a run's status. The end of a wait is added here, so that it is in the browser's
 * time zone like every other time.
 */
export function reasonOf({
  reason,
  waitingUntil,
}: {
  reason: string;
  waitingUntil?: number;
}): string {
  return waitingUntil ? `${reason} until ${formatRecent(waitingUntil)}` : reason;
}

export function formatDate(time: number): string {
  return DATE.format(time);
}

export function formatClock(time: number | string): string {
  return CLOCK.format(new Date(time).getTime() || 0);
}

export function sentence(text: string): string {
  // A file's name keeps its case.
  return /^\S*\.\w/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}
