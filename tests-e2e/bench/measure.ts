export interface Row {
  name: string;
  measured: number;
  limit?: number;
  unit: '×' | ' ms' | ' MB' | '%' | '';
}

/** The median time of each job, in milliseconds. They take turns, so that noise falls on all alike. */
export async function medians<Name extends string>(
  rounds: number,
  jobs: Record<Name, (round: number) => unknown>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<(round: number) => unknown>(jobs).map(([name, job]) => ({
    name,
    job,
    times: [] as number[],
  }));
  for (let round = 0; round < rounds; round += 1) {
    for (const { job, times } of entries) {
      const began = performance.now();
      await job(round);
      times.push(performance.now() - began);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<
    Name,
    number
  >;
}

export function formatRow({ name, measured, limit, unit }: Row): string {
  const figure = `${measured.toFixed(2)}${unit}`.padStart(10);
  if (limit === undefined) return name.padEnd(44) + figure;
  return `${name.padEnd(44)}${figure}   limit ${limit}${unit}${measured > limit ? '   MISSED' : ''}`;
}

export function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] ?? 0;
}
