import { connect } from 'node:net';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { readJson } from '@ci/files';
import { IterateError } from '@ci/schema';
import { MAX_TEXT_LENGTH, toTypable } from '../typing.js';
import { ADDRESS_FILE, isLive } from './folder.js';
import { type Address, type Command, HOST, type Reply, type Status } from './protocol.js';

const TIMEOUT_MS = 10_000;

/**
 * Sends a command to the supervisor that owns this folder.
 * @throws IterateError if that supervisor is not running, or refuses the command.
 */
export async function control(
  folder: string,
  command: Command,
  signal = AbortSignal.timeout(TIMEOUT_MS),
): Promise<Status> {
  if (command.command === 'send') toTypable(command.text, MAX_TEXT_LENGTH);
  // Another program may have a dead supervisor's port by now, so the token is sent only to a live
  // supervisor.
  const address = isLive(folder)
    ? (readJson(join(folder, ADDRESS_FILE)) as Address | undefined)
    : undefined;
  if (!address) {
    throw new IterateError('NOT_RUNNING', `The supervisor '${basename(folder)}' is not running`, {
      hint: 'Start it: claude-iterate supervise',
    });
  }
  const socket = connect({
    host: HOST,
    port: address.port,
    signal,
  });
  socket.write(`${JSON.stringify({ ...command, token: address.token })}\n`);
  const reply = await text(socket)
    .then((line) => JSON.parse(line) as Reply)
    .catch((cause: unknown) => {
      throw new IterateError('NO_ANSWER', `The supervisor '${basename(folder)}' does not answer`, {
        hint: 'If it is suspended, bring it back with fg.',
        cause,
      });
    });
  if ('error' in reply) throw new IterateError(reply.error.code, reply.error.message, reply.error);
  return reply.status;
}
