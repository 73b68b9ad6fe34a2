import { IterateError } from '@ci/schema';

/** The user's arguments for the client, sorted by kind. */
export interface ClientArguments {
  flags: string[];
  /** The flags that choose a conversation, which a restart must not repeat. */
  conversationFlags: string[];
  prompt?: string;
}

const CONVERSATION_FLAG =
  /^(-[cr]|--(continue|resume|session-id|fork-session|from-pr|teleport))(=|$)/;
const TAKES_NO_VALUE =
  /^(-c|--(continue|fork-session|verbose|ide|bare|(no-)?chrome|strict-mcp-config|disable-slash-commands|(allow-)?dangerously-skip-permissions))$|=/;
const TAKES_MANY_VALUES = /^--(add-dir|(dis)?allowed(Tools|-tools)|tools|mcp-config|betas|file)$/;

/** @throws IterateError if the arguments would not start an interactive client. */
export function readArguments(args: string[]): ClientArguments {
  const read: ClientArguments = { flags: [], conversationFlags: [] };
  let open: string | undefined;
  for (const [index, arg] of args.entries()) {
    if (arg === '--') return { ...read, prompt: args.slice(index + 1).join(' ') };
    if (arg === '-p' || arg === '--print') {
      throw new IterateError(
        'INVALID_OPTION',
        `With ${arg} the client is not interactive, so there is nothing to supervise`,
        {
          hint: 'Leave it out, or use: claude-iterate run',
        },
      );
    }
    const isFlag = arg.startsWith('-');
    const owner = isFlag ? arg : open;
    if (owner === undefined && read.prompt === undefined) read.prompt = arg;
    else (CONVERSATION_FLAG.test(owner ?? '') ? read.conversationFlags : read.flags).push(arg);
    open = (isFlag ? !TAKES_NO_VALUE.test(arg) : TAKES_MANY_VALUES.test(open ?? ''))
      ? owner
      : undefined;
  }
  return read;
}
