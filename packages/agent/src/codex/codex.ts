import { IterateError } from '@ci/schema';
import { Call } from '../call/call.js';
import {
  type Client,
  type ClientOptions,
  describeVersion,
  locate,
  noPriceError,
  queryClient,
  refuseUnknownEffort,
  splitArguments,
} from '../client.js';
import { hasListPrice } from '../prices.js';
import { profileArguments } from './arguments.js';
import { modelOf, runCodex, SANDBOX_HINT } from './run-codex.js';

/**
 * We set up Codex's sandbox through permission profiles, which older versions interpret
 * differently.
 */
const OLDEST_VERSION = '0.177.0';
const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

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
      const { hasSucceeded, printed } = await queryClient(client, probe);
      if (hasSucceeded) return;
      const message = `The sandbox of ${client.name} cannot start here: ${printed.split('\n').at(-1)}`;
      throw new IterateError('NO_SANDBOX', message, { hint: SANDBOX_HINT });
    },
    async checkPriced(given) {
      const model = modelOf(client, given);
      if (!model || !(await hasListPrice(model))) throw noPriceError(client.name, model);
    },
    checkEffort: async (effort) => refuseUnknownEffort(client.name, effort, EFFORTS),
    run: (request, context) => Call.open(client, request, context).then(runCodex),
  };
}
