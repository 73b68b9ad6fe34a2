import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readLimitMessage } from '../src/claude/limit-message.js';

const HOUR = 3_600_000;

function resetOf(text: string, now: string) {
  const { resetsAt } = readLimitMessage(text, Date.parse(now)) ?? {};
  return resetsAt && new Date(resetsAt).toISOString().slice(0, 16);
}

test.each([
  ['Claude AI usage limit reached|1764324000', '2025-11-28T10:00'],
  ['Claude usage limit reached. Your limit will reset at 1pm (Etc/GMT+5).', '2025-11-28T18:00'],
  ['5-hour limit reached - resets 3pm', '2025-11-28T14:00'],
  ['Session limit reached ∙ resets 12am', '2025-11-28T23:00'],
  ['Weekly limit reached · resets Dec 2, 7pm (Europe/Moscow)', '2025-12-02T16:00'],
  ['Weekly limit reached · resets Jan 1 at 09:30 (UTC)', '2026-01-01T09:30'],
  ['You’ve hit your 5-hour limit · resets 5:10am (UTC)', '2025-11-29T05:10'],
  ["You've hit your session limit · resets 5:10pm (Asia/Calcutta)", '2025-11-28T11:40'],
  ["You've hit your weekly limit · resets Mon 12:00am", '2025-11-30T23:00'],
  ["You're out of extra usage · resets 11:30pm (Asia/Colombo)", '2025-11-28T18:00'],
])('on a Friday morning in Berlin, "%s" ends at %s UTC', (text, expected) => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(resetOf(text, '2025-11-28T08:00Z')).toBe(expected);
});

test.each([
  ['after the clocks go forward', '4am', '2026-03-08T05:00Z', '2026-03-08T08:00'],
  ['in the hour that is skipped', '2:30am', '2026-03-08T05:00Z', '2026-03-08T07:30'],
  ['in the repeated hour, the first time', '1:30am', '2026-11-01T05:00Z', '2026-11-01T05:30'],
  ['in the repeated hour, the second time', '1:30am', '2026-11-01T05:45Z', '2026-11-01T06:30'],
  ['that has just gone is not put off to tomorrow', '3pm', '2026-06-01T19:02Z', '2026-06-01T19:00'],
])('a reset %s', (_when, time, now, expected) => {
  expect(resetOf(`5-hour limit reached - resets ${time} (America/New_York)`, now)).toBe(expected);
});

test('a limit with no reset, one with an unreadable reset, and other errors are told apart', () => {
  const texts = [
    "You've hit your org's monthly usage limit",
    'Session limit reached · resets 3pm (Mars/Base)',
    'API Error: Rate limit reached for requests',
  ];
  expect(texts.map((text) => readLimitMessage(text, 0))).toEqual([
    { resets: false },
    { resets: true },
    undefined,
  ]);
});

test('a reset within five hours is found again from its time of day, in any zone and season', () => {
  const zone = fc.constantFrom(
    'UTC',
    'America/New_York',
    'Europe/London',
    'Asia/Kathmandu',
    'Australia/Lord_Howe',
    'Pacific/Kiritimati',
  );
  const minuteOf2026 = fc.integer({ min: 0, max: 365 * 24 * 60 });
  fc.assert(
    fc.property(
      zone,
      minuteOf2026,
      fc.integer({ min: 1, max: 300 }),
      (timeZone, minute, minutesAhead) => {
        const now = Date.UTC(2026, 0, 1, 0, minute);
        const show = (instant = 0) =>
          new Date(instant).toLocaleTimeString('en-US', {
            timeZone,
            hour: 'numeric',
            minute: '2-digit',
          });
        const reset = now + minutesAhead * 60_000;
        const { resetsAt = 0 } =
          readLimitMessage(`You've hit your limit · resets ${show(reset)} (${timeZone})`, now) ??
          {};
        // In a repeated hour the words fit two instants, and the earlier is the one to try.
        expect(show(resetsAt)).toBe(show(reset));
        expect(resetsAt).toSatisfy((it: number) => it > now && it <= reset && reset - it <= HOUR);
      },
    ),
    { seed: 5, numRuns: 300 },
  );
});
