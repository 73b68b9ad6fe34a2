import { IterateError } from '@ci/schema';

/** The user's arguments for the client, taken apart. */
export interface ClientArguments {
  flags: string[];
  /** The flags that choose a conversation, which a restart must not repeat. */
  choosing: string[];
  prompt?: string;
}

const CHOOSING = /^(-[cr]|--(continue|resume|session-id|fork-session|from-pr|teleport))(=|$)/;
const TAKES_NOTHING =
  /^(-c|--(continue|fork-session|verbose|ide|bare|(no-)?chrome|strict-mcp-config|disable-slash-commands|(allow-)?dangerously-skip-permissions))$|=/;
const TAKES_MANY = /^--(add-dir|(dis)?allowed(Tools|-tools)|tools|mcp-config|betas|file)$/;

/** @throws IterateError if they would not start an interactive client. */
export function readArguments(args: string[]): ClientArguments {
  const read: ClientArguments = { flags: [], choosing: [] };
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
    else (CHOOSING.test(owner ?? '') ? read.choosing : read.flags).push(arg);
    open = (isFlag ? !TAKES_NOTHING.test(arg) : TAKES_MANY.test(open ?? '')) ? owner : undefined;
  }
  return read;
}
