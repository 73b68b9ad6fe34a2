import * as z from 'zod/mini';
import { Call } from '../call/call.js';
import {
  type Client,
  type ClientOptions,
  describeVersion,
  locate,
  noPriceError,
  queryClient,
  splitArguments,
} from '../client.js';
import { amount, maybe, parseLine, text } from '../fields.js';
import { flagValue } from '../flags.js';
import { hasListPrice } from '../prices.js';
import { runOpenCode } from './run-opencode.js';

/** We read usage limits and the model from OpenCode's log, which older versions format differently. */
const OLDEST_VERSION = '1.19.0';

const modelSchema = z.object({ cost: maybe(z.object({ input: amount, output: amount })) });

/** OpenCode, headless. */
export function openCodeClient(options: ClientOptions): Client {
  const client = locate(options);
  const { launcher, flags } = splitArguments(client, 'opencode');
  const describe = (): Promise<string> => describeVersion(client, launcher, OLDEST_VERSION);
  const answerTo = async (...args: string[]): Promise<string> =>
    (await queryClient(client, [...launcher, ...args])).stdout;

  /**
   * Whether OpenCode has a price for the model. It lists each model as a line with its name, then
   * indented JSON.
   */
  async function hasOwnPrice(model: string): Promise<boolean> {
    const list = `\n${await answerTo('models', model.split('/')[0] ?? '', '--verbose')}`;
    const [entry = ''] = /^\{.*?^\}/ms.exec(list.split(`\n${model}\n`)[1] ?? '') ?? [];
    const { input, output } = parseLine(modelSchema, entry)?.cost ?? {};
    return Boolean(input || output);
  }

  return {
    describe,
    async checkReady() {
      await describe();
    },
    async checkPriced(given) {
      const model =
        given ??
        flagValue(flags, ['-m', '--model']) ??
        parseLine(z.object({ model: text }), await answerTo('debug', 'config'))?.model;
      if (model && ((await hasListPrice(model)) || (await hasOwnPrice(model)))) return;
      throw noPriceError(
        client.name,
        model,
        model && ', or give this one a "cost" in opencode.json',
      );
    },
    run: (request, context) => Call.open(client, request, context).then(runOpenCode),
  };
}
