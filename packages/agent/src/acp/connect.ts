import { PassThrough, Readable, Writable } from 'node:stream';
import type { ClientContext } from '@agentclientprotocol/sdk';
import { type Ending, isRecord } from '@ci/schema';
import type { Call } from '../call/call.js';
import { endingOfFailure } from '../call/failure.js';
import type { ClientOptions } from '../client.js';
import type { Exit } from '../process/run-process.js';
import { argumentsFor } from './gemini.js';
import type { Turn } from './turn.js';

/** The protocol's code for a missing sign-in. */
const AUTH_REQUIRED = -32_000;
const METHOD_NOT_FOUND = -32_601;

/**
 * Starts an ACP agent and runs `converse` against it. The agent is ended once `converse` returns an
 * ending. Without a `turn`, its requests for permission are cancelled.
 */
export async function connect(
  call: Call,
  turn: Turn | undefined,
  converse: (agent: ClientContext) => Promise<Ending>,
): Promise<Exit> {
  // The SDK is large, so it is loaded only when a call needs it.
  const sdk = await import('@agentclientprotocol/sdk');
  const [input, output] = [new PassThrough(), new PassThrough()];
  const stream = sdk.ndJsonStream(Writable.toWeb(input), Readable.toWeb(output));
  const app = sdk
    .client({ name: 'claude-iterate' })
    .onNotification('session/update', ({ params }) => turn?.handleUpdate(params.update))
    .onRequest(
      'session/request_permission',
      ({ params }) => turn?.answer(params) ?? { outcome: { outcome: 'cancelled' } },
    );
  let hasExited = false;
  const conversation = app.connectWith(stream, converse).then(
    (ending) => call.stop(ending),
    (error: unknown) => {
      if (error instanceof sdk.RequestError) call.stop(endingOfError(error, call.client));
      // Otherwise the connection has closed, and the way in which the process ended says why.
      else if (!hasExited) call.stop({ kind: 'crash', message: String(error) });
    },
  );
  const exit = await call.run({
    args: argumentsFor(call),
    input,
    onOutput(chunk, from) {
      call.hasStarted ||= from === 'stdout';
      if (from === 'stdout') output.write(chunk);
      else call.printed.push(chunk);
    },
  });
  hasExited = true;
  output.end();
  await conversation;
  return exit;
}

/**
 * Classifies a protocol error. Agents put the HTTP status either in the error's code or in its
 * text, and some use the service's whole response as the text.
 */
function endingOfError(
  { code, message, data }: { code: number; message: string; data?: unknown },
  client: ClientOptions,
): Ending {
  if (code === METHOD_NOT_FOUND) {
    const hint = `If it takes its model as a flag, give that in agents.${client.name}.args instead.`;
    return { kind: 'fatal', message, hint };
  }
  const detail = isRecord(data) ? (data.message ?? data.details) : data;
  const whole = typeof detail === 'string' ? `${message}: ${detail}` : message;
  const inner = /"message": ?"((?:\\.|[^"\\])*)"/.exec(whole)?.[1];
  const status = code === AUTH_REQUIRED ? 401 : code > 0 ? code : undefined;
  const body = `${whole} ${JSON.stringify(data ?? '')}`;
  return endingOfFailure({ message: inner ?? whole, status, body }, client);
}
