/** Formats a count with its noun: `1 file`, `2 files`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * Lists at most `most` items: `a, b, c and 4 more`. Pass `total` if the list was already cut short.
 */
export function listSome(items: string[], most: number, total = items.length): string {
  const shown = items.slice(0, most);
  const more = total - shown.length;
  return more > 0 ? `${shown.join(', ')} and ${more} more` : shown.join(', ');
}

/** Shortens text to `most` characters, with an ellipsis if anything was cut. */
export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** Formats dollars and cents, with more digits for an amount below one cent. */
export function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** Formats a measured number. An estimate is rounded to four digits, or to a whole number. */
export function formatNumber(value: number, isExact = false): string {
  if (isExact) return String(value);
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

/** What a call or a run has cost, as far as that is known. */
export function formatCost({
  costUsd,
  isLowerBound,
}: {
  costUsd: number | null;
  isLowerBound?: boolean;
}): string {
  if (costUsd === null) return 'cost unknown';
  return `${isLowerBound ? 'at least ' : ''}${formatUsd(costUsd)}`;
}

/** Local time as `2026-03-01 14:30:00`. */
export function formatTime(time: Date | string | number): string {
  const date = new Date(time);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}

/** Local time as `20260301-143000`, for file names. */
export function formatStamp(time: Date | string | number): string {
  return formatTime(time).replace(/[-:]/g, '').replace(' ', '-');
}

/** Joins words into a command that a shell splits back into the same words. */
export function shellJoin(words: string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** Formats a size: `512 B`, `1.5 KiB`, `4 GiB`. */
export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** The point in a run that `undo` names: `after iteration 3`, `after Phase 2` or `before the run`. */
export function formatPoint({ attempt, label }: { attempt: number; label?: string }): string {
  return attempt === 0 ? 'before the run' : `after ${label ?? `iteration ${attempt}`}`;
}
