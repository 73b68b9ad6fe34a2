import { IterateError } from '@ci/schema';
import {
  ask,
  type Client,
  type ClientOptions,
  describeVersion,
  locate,
  noPrice,
  splitArguments,
} from '../client.js';
import { hasListPrice } from '../prices.js';
import { profileArguments } from './arguments.js';
import { modelOf, runCodex, SANDBOX_HINT } from './run-codex.js';

/** Its sandbox is set up through permission profiles, which older versions read in other ways. */
const OLDEST_VERSION = '0.177.0';

/** OpenAI's Codex CLI, headless. */
export function codexClient(options: ClientOptions): Client {
  const client = locate(options);
  const { launcher } = splitArguments(client, 'codex');
  const describe = (): Promise<string> => describeVersion(client, launcher, OLDEST_VERSION);
  return {
    describe,
    async checkReady(needs) {
      await describe();
      if (needs?.isUnconfined) return;
      // Where the sandbox cannot start, every command fails and Codex still exits with 0.
      const probe = [
        ...launcher,
        'sandbox',
        ...profileArguments({}, []),
        '--',
        '/bin/sh',
        '-c',
        ':',
      ];
      const { isAnswer, printed } = await ask(client, probe);
      if (isAnswer) return;
      const message = `The sandbox of ${client.name} cannot start here: ${printed.split('\n').at(-1)}`;
      throw new IterateError('NO_SANDBOX', message, { hint: SANDBOX_HINT });
    },
    async checkPriced(given) {
      const model = modelOf(client, given);
      if (!model || !(await hasListPrice(model))) throw noPrice(client.name, model);
    },
    run: (request, context) => runCodex(client, request, context),
  };
}
