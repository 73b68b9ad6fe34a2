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
