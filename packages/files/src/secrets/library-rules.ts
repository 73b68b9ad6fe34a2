import * as preset from '@secretlint/secretlint-rule-preset-recommend';
import type { Match } from './match.js';

/** The part of a secretlint rule that is used here. */
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: { content: string }): void };
}

/**
 * The rules that are used, and what each finds. Of the others, one reads files, one lets a comment silence the
 * rest, and two cover only some kinds of URL.
 */
const FINDS: Record<string, string> = {
  '1password': 'a 1Password token',
  anthropic: 'an Anthropic key',
  aws: 'an AWS key',
  github: 'a GitHub token',
  linear: 'a Linear key',
  npm: 'an npm token',
  openai: 'an OpenAI key',
  privatekey: 'a private key',
  sendgrid: 'a SendGrid key',
  shopify: 'a Shopify token',
  slack: 'a Slack token',
};

/** Every token of those rules has such a stretch, unlike most text and a commit's id. The CLI loads the rules only for one. */
const MAY_HOLD_TOKEN = /(?<![A-Za-z\d])(?![\da-f]{40}\b)[A-Za-z\d]{16}|(?<![\w.-])[\w.-]{60}/;

let scan: ((content: string) => Match[]) | undefined;

/** Finds the tokens that secretlint knows. */
export function findByLibrary(text: string): Match[] {
  if (!MAY_HOLD_TOKEN.test(text)) return [];
  scan ??= createScanner();
  return scan(text);
}

/** Secretlint's own runner is asynchronous, but these rules are not, so they are called directly. */
function createScanner(): (content: string) => Match[] {
  let found: Match[] = [];
  const handlers = (preset.rules as unknown as Rule[]).flatMap((rule) => {
    const what = FINDS[rule.meta.id.replace('@secretlint/secretlint-rule-', '')];
    if (!what) return [];
    const context = {
      createTranslator: () => (messageId: string) => messageId,
      report({ message, range: [start, end] }: { message: string; range: [number, number] }): void {
        // An account's number is no secret, and the range of a secret key is that of its name.
        if (!/^AWS(AccountID|SecretAccessKey)$/.test(message))
          found.push({ start, end, kind: 'token', what });
      },
    };
    return rule.create(context, { enableIDScanRule: true });
  });
  return (content) => {
    found = [];
    for (const handler of handlers) handler.file({ content });
    return found;
  };
}
