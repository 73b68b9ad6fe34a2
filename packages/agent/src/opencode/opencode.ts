import * as z from 'zod/mini';
import {
  ask,
  type Client,
  type ClientOptions,
  describeVersion,
  locate,
  noPrice,
  splitArguments,
} from '../client.js';
import { amount, maybe, parseLine, text } from '../fields.js';
import { valueOf } from '../flags.js';
import { hasListPrice } from '../prices.js';
import { runOpenCode } from './run-opencode.js';

/** Its limits and its model are read from its log, which older versions write in another form. */
const OLDEST_VERSION = '1.19.0';

const modelSchema = z.object({ cost: maybe(z.object({ input: amount, output: amount })) });

/** OpenCode, headless. */
export function openCodeClient(options: ClientOptions): Client {
  const client = locate(options);
  const { launcher, flags } = splitArguments(client, 'opencode');
  const describe = (): Promise<string> => describeVersion(client, launcher, OLDEST_VERSION);
  const answerTo = async (...args: string[]): Promise<string> =>
    (await ask(client, [...launcher, ...args])).stdout;

  /** It lists each model as its name on a line, and then indented JSON. */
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
        valueOf(flags, ['-m', '--model']) ??
        parseLine(z.object({ model: text }), await answerTo('debug', 'config'))?.model;
      if (model && ((await hasListPrice(model)) || (await hasOwnPrice(model)))) return;
      throw noPrice(client.name, model, model && ', or give this one a "cost" in opencode.json');
    },
    run: (request, context) => runOpenCode(client, request, context),
  };
}
