// Every way in which Claude Code says that a request has failed. Headless runs and the supervisor both read this.
// The names and the limit messages are those of the Claude Agent SDK's `sdk.d.ts`.

export interface Failure {
  /** The client's names for the failure, in a message's `error` or a result's `terminal_reason`. */
  names: string[];
  statuses?: (status: number) => boolean;
  /**
   * The failure's wording, for client versions that give no name. Only error text is matched
   * against it.
   */
  wording: RegExp[];
  /** What a person must do. A failure that has a hint cannot be fixed by waiting. */
  hint?: string;
  /** Whether a healthy client can hit this failure once, for example while a token is renewed. */
  mayPass?: true;
}

const TABLE = {
  'context-limit': {
    names: ['prompt_too_long', 'blocking_limit', 'rapid_refill_breaker'],
    wording: [/^(Context limit reached|Prompt is too long)/i],
  },
  /** A usage or spend limit. If its message names no reset, only a person can lift it. */
  limit: {
    names: ['five_hour_line_reached'],
    wording: [
      /^You.ve (hit|reached) your\b/i,
      /^(Claude (AI )?usage|Session|Weekly|\d+-hour) limit reached/i,
      /^You.re out of (extra usage|usage credits)/i,
      /^Your org is out of usage/i,
      /^Your seat type doesn.t include (extra )?usage/i,
      /^Your usage allocation has been disabled/i,
      /^Your group.s usage limit is set to \$0/i,
      /^\w+ [\d.]+ requires usage credits/i,
    ],
  },
  'cloud-credentials': {
    names: ['cloud_credential_error'],
    wording: [/^(API Error: )?Could not load .{0,30}credentials/i],
    hint: "Renew the cloud provider's credentials, as with aws sso login or gcloud auth application-default login.",
    mayPass: true,
  },
  organization: {
    names: ['oauth_org_not_allowed'],
    wording: [/^This service is disabled for your org/i],
    hint: "Ask your organization's admin to allow Claude Code, or run claude and /login with another account.",
  },
  account: {
    names: ['account_on_hold', 'verification_required'],
    wording: [],
    hint: 'The account is on hold, or must be verified. Sign in at claude.ai to see what it needs.',
  },
  'sign-in': {
    names: ['authentication_failed'],
    statuses: (status) => status === 401 || status === 403,
    wording: [
      /^(Invalid API key|Not logged in|Login expired|OAuth token|Failed to authenticate|Please run \/login)/i,
    ],
    hint: 'Sign in again: run claude and type /login, or correct ANTHROPIC_API_KEY.',
    mayPass: true,
  },
  billing: {
    names: ['billing_error'],
    statuses: (status) => status === 402,
    wording: [/^Credit balance/i],
    hint: "Add credit in the account's billing settings.",
  },
  model: {
    names: ['model_not_found'],
    statuses: (status) => status === 404,
    wording: [/^There.s an issue with the selected model/i],
    hint: 'Check the name given to --model, or in the config.',
  },
  outage: {
    names: ['rate_limit', 'overloaded', 'server_error'],
    statuses: (status) => status === 408 || status === 429 || status >= 500,
    wording: [
      /^API Error\b.{0,40}\b(408|429|5\d\d|overloaded|connect\w*|timed out|timeout)\b/i,
      /^(Request timed out|Unable to connect|Repeated 529)/i,
    ],
  },
  /** Something went wrong in this conversation, and a fresh one may succeed. */
  'api-error': {
    names: [
      'invalid_request',
      'max_output_tokens',
      'image_error',
      'model_error',
      'malformed_tool_use_exhausted',
      'structured_output_retry_exhausted',
      'turn_setup_failed',
    ],
    wording: [/^API Error\b/i],
  },
} satisfies Record<string, Failure>;

export type FailureKind = keyof typeof TABLE;

/** The known failures, in order of precedence: when several match, the first wins. */
export const FAILURES: Record<FailureKind, Failure> = TABLE;

const KINDS = Object.keys(FAILURES) as FailureKind[];

/** What the client reported about a failure. Any part may be missing. */
export interface FailureDetails {
  names?: (string | undefined)[];
  status?: number;
  message: string;
}

/** Which failure the details describe. Pure. */
export function identifyFailure({
  names = [],
  status,
  message,
}: FailureDetails): FailureKind | undefined {
  // Older clients give the status only in the text.
  const code = status ?? Number(/^API Error: (\d{3})\b/.exec(message)?.[1]);
  return KINDS.find((kind) => {
    const failure = FAILURES[kind];
    return (
      failure.names.some((name) => names.includes(name)) ||
      failure.statuses?.(code) ||
      failure.wording.some((pattern) => pattern.test(message))
    );
  });
}

/** The hint for a limit that names no reset. */
export const NO_RESET_HINT =
  'Waiting will not lift it. Add usage credits, have the limit raised, or choose another model. Then run it again.';
