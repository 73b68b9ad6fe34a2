/** What the stand-in does in one call, in this order. */
export interface Turn {
  /** The files to write, by their path relative to the project. */
  write?: Record<string, string>;
  sh?: string;
  /** Written to the status file: an object as JSON, a string as it is. */
  claim?: object | string;
  say?: string;
  events?: object[];
  verdict?: 'pass' | 'fail';
  issues?: string[];
  /**
   * Fields that override those of a successful result that cost $0.25. With null, no result is
   * printed.
   */
  result?: object | null;
  hang?: boolean;
  exit?: number;
}

/** A turn for each call. The last one repeats, and a review passes unless it is scripted. */
export interface Script {
  work?: Turn[];
  review?: Turn[];
  /**
   * Turns by the id of a phase or step, used instead of `work`. Each step's calls are counted
   * separately.
   */
  phases?: Record<string, Turn[]>;
}

/** How the stand-in was called. */
export interface Call {
  role: 'work' | 'review';
  /** The id of the step, which is empty outside a run. */
  step: string;
  args: string[];
  prompt: string;
  env: NodeJS.ProcessEnv;
  cwd: string;
  pid: number;
}

/** A turn that ends as the real client does when the API fails. */
export function apiFailure(error: string, status: number | null, events: object[] = []): Turn {
  return {
    events: [...events, { type: 'assistant', error }],
    result: {
      is_error: true,
      api_error_status: status,
      terminal_reason: 'api_error',
      result: `API Error: ${error}`,
      total_cost_usd: 0,
    },
    exit: 1,
  };
}

/** A turn that meets a usage limit, which resets at that instant. */
export function usageLimit(resetsAtMs: number): Turn {
  const info = { status: 'rejected', resetsAt: Math.floor(resetsAtMs / 1000) };
  return apiFailure('rate_limit', 429, [{ type: 'rate_limit_event', rate_limit_info: info }]);
}
