const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/**
 * A limit can outlast its stated reset. For this long after 3pm, "3pm" still means today and not
 * tomorrow.
 */
const GRACE_MS = 1.5 * HOUR_MS;

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];

const RESET = new RegExp(
  [
    String.raw`(?:resets?|try again)(?: at| on)?\s+`,
    String.raw`(?:(?<weekday>${WEEKDAYS.join('|')})[a-z]*,?\s+)?`,
    String.raw`(?:(?<month>${MONTHS.join('|')})[a-z]*\.?\s+(?<day>\d{1,2})(?:st|nd|rd|th)?(?:,\s*\d{4})?,?\s+)?(?:at\s+)?`,
    String.raw`(?<hour>\d{1,2})(?=:\d\d|\s?[ap]m)(?::(?<minute>[0-5]\d))?\s?(?<half>[ap]m)?`,
    String.raw`(?:\s*\((?<zone>[^)]+)\))?`,
  ].join(''),
  'i',
);

/**
 * Finds the instant that a text such as "resets 3pm (Europe/Paris)" names, in epoch milliseconds.
 * `zone` applies if the text names no time zone. Pure.
 */
export function findResetTime(text: string, now: number, zone?: string): number | undefined {
  const fields = RESET.exec(text)?.groups;
  return fields && nearest(candidates({ ...fields, zone: fields.zone ?? zone }, now), now);
}

/** The instants around now at which a clock in that zone shows that time. */
function candidates(
  { weekday, month, day, hour, minute, half, zone }: Partial<Record<string, string>>,
  now: number,
): number[] {
  const offsetAt = offsetsIn(zone);
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hour);
  if (!offsetAt || hours > 23) return [];

  // Days and times of day are computed as if the zone were UTC.
  const today = Math.floor((now + offsetAt(now)) / DAY_MS) * DAY_MS;
  const year = new Date(today).getUTCFullYear();
  const days = month
    ? [-1, 0, 1].map((step) =>
        Date.UTC(year + step, MONTHS.indexOf(month.toLowerCase()), Number(day)),
      )
    : Array.from({ length: 9 }, (_, index) => today + (index - 1) * DAY_MS).filter(
        (it) => !weekday || WEEKDAYS[new Date(it).getUTCDay()] === weekday.toLowerCase(),
      );

  return days.flatMap((midnight) => {
    const wall = midnight + hours * HOUR_MS + Number(minute ?? 0) * 60_000;
    // Around a clock change, a time of day comes twice or never.
    const [before, after] = [wall - offsetAt(wall - DAY_MS), wall - offsetAt(wall + DAY_MS)];
    const real = [before, after].filter((instant) => instant + offsetAt(instant) === wall);
    return real.length > 0 ? real : [before];
  });
}

function nearest(instants: number[], now: number): number | undefined {
  const sorted = instants.toSorted((a, b) => a - b);
  const next = sorted.find((instant) => instant > now);
  const last = sorted.findLast((instant) => instant <= now);
  const isJustGone = last !== undefined && now - last < GRACE_MS;
  return isJustGone && (next === undefined || next - now > GRACE_MS) ? last : next;
}

/**
 * Returns a function that gives a zone's offset from UTC at an instant, or undefined for an unknown
 * zone.
 */
function offsetsIn(timeZone: string | undefined): ((instant: number) => number) | undefined {
  try {
    const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
    return (instant) => {
      const [, sign, hours = 0, minutes = 0] =
        /GMT([+-])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
      return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    };
  } catch {
    return undefined;
  }
}
