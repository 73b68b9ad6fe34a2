import { IterateError } from '@ci/schema';
import * as z from 'zod/mini';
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
import { amount, maybe, parseLine, text } from '../fields.js';
import { flagValue } from '../flags.js';
import { hasListPrice } from '../prices.js';
import { runOpenCode } from './run-opencode.js';

/** We read usage limits and the model from OpenCode's log, which older versions format differently. */
const OLDEST_VERSION = '1.19.0';

const modelSchema = z.object({
  cost: maybe(z.object({ input: amount, output: amount })),
  variants: maybe(z.record(z.string(), z.unknown())),
});

/** OpenCode, headless. */
export function openCodeClient(options: ClientOptions): Client {
  const client = locate(options);
  const { launcher, flags } = splitArguments(client, 'opencode');
  const describe = (): Promise<string> => describeVersion(client, launcher, OLDEST_VERSION);
  const answerTo = async (...args: string[]): Promise<string> =>
    (await queryClient(client, [...launcher, ...args])).stdout;

  /** What OpenCode knows of a model. It lists each as a line with its name, then indented JSON. */
  async function lookUp(model: string): Promise<z.infer<typeof modelSchema>> {
    const list = `\n${await answerTo('models', model.split('/')[0] ?? '', '--verbose')}`;
    const [entry = ''] = /^\{.*?^\}/ms.exec(list.split(`\n${model}\n`)[1] ?? '') ?? [];
    return parseLine(modelSchema, entry) ?? {};
  }

  async function hasOwnPrice(model: string): Promise<boolean> {
    const { input, output } = (await lookUp(model)).cost ?? {};
    return Boolean(input || output);
  }

  async function findModel(given: string | undefined): Promise<string | undefined> {
    return (
      given ??
      flagValue(flags, ['-m', '--model']) ??
      parseLine(z.object({ model: text }), await answerTo('debug', 'config'))?.model
    );
  }

  return {
    describe,
    async checkReady() {
      await describe();
    },
    async checkPriced(given) {
      const model = await findModel(given);
      if (model && ((await hasListPrice(model)) || (await hasOwnPrice(model)))) return;
      throw noPriceError(
        client.name,
        model,
        model && ', or give this one a "cost" in opencode.json',
      );
    },
    // OpenCode calls a model's levels its variants, and ignores one that the model lacks.
    async checkEffort(effort, given) {
      const model = await findModel(given);
      if (!model)
        throw new IterateError(
          'INVALID_OPTION',
          `It is not known which model ${client.name} uses, and its efforts depend on that`,
          { hint: `Name it, as in --agent ${client.name}:PROVIDER/MODEL.` },
        );
      refuseUnknownEffort(
        `${client.name}:${model}`,
        effort,
        Object.keys((await lookUp(model)).variants ?? {}),
      );
    },
    run: (request, context) => Call.open(client, request, context).then(runOpenCode),
  };
}
