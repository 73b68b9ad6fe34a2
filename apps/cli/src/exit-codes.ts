import type { Outcome } from '@ci/schema';

export const EXIT_CODE_OF: Record<Outcome, number> = {
  completed: 0,
  error: 1,
  failed: 2,
  stalled: 3,
  blocked: 4,
  limit: 5,
  interrupted: 130,
};
