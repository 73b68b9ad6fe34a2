import { expect, test } from 'vitest';
import { apiUrlOf, locate, withoutSshAlias } from '../src/connect/locate.js';
import { findToken } from '../src/connect/token.js';
import { revise } from '../src/publish/description.js';
import { visibleText } from '../src/text/visible-text.js';

test.each([
  'a <!-- SECRET --> b',
  'a\n\n<!--\nSECRET\n\nSECRET',
  '[//]: # (SECRET)\n\na',
  '[unused]: http://example.com "SECRET"\n\na',
  '[a](http://example.com "SECRET")',
  '![SECRET](a.png)',
  'a\n\n[^unused]: the SECRET orders',
  'a [ ](http://example.com/SECRET)',
  'a $\\phantom{SECRET}$',
  '```mermaid\ngraph\n%% SECRET\n```',
  '<img alt="a > SECRET" src="a.png">',
  '<div hidden>\n\nSECRET\n\n</div>',
  'a <span style="display: none">SECRET</span>',
  'a \\`<!-- SECRET -->\\`',
  '```js SECRET\na\n```',
  '| a |\n|---|\n| b | SECRET |',
  'a <SECRET>',
  'a<Template>SECRET',
  'a<title>SECRET</title>',
  'a<p title="SECRET">',
  `a${'SECRET'.replace(/./g, (it) => String.fromCodePoint(0xe0000 + it.charCodeAt(0)))}\u200b&#x202e;`,
])('what %j hides is left out', (markdown) => {
  expect(visibleText(markdown)).not.toMatch(/SECRET|[^\n -~]/);
});

test.each([
  '# Title\n\nSome **bold** text, a [link](http://example.com), and 1 < 2 > 0.',
  'Write `<!-- this -->` there:\n\n```html\n<!-- shown -->\n\n\n<p>x</p>\n```',
  'Return Array<Item>, Promise<void>, List<Object>, Box<dyn Error> or Map<K, Vec<T>>.',
  'Said[^1]\n\n[^1]: and noted',
  '- [ ] one\n  1. two\n\n> Quoted, in 日本語',
])('%j stays as it is', (markdown) => {
  expect(visibleText(markdown)).toBe(markdown);
});

test.each([
  ['git@github.com:o/r.git', {}, 'https://api.github.com'],
  ['ssh://git@ssh.github.com:443/o/r', {}, 'https://api.github.com'],
  ['https://user:secret@github.com/o/r/', {}, 'https://api.github.com'],
  ['https://team.ghe.com/o/r.git', {}, 'https://api.team.ghe.com'],
  ['git@git.example.com:o/r.git', { type: 'github' }, 'https://git.example.com/api/v3'],
  [
    'http://example.com:3000/gitea/o/r.git',
    { type: 'gitea' },
    'http://example.com:3000/gitea/api/v1',
  ],
  [
    '/srv/r.git',
    { type: 'gitea', url: 'https://example.com/api/v1/', repo: 'o/r' },
    'https://example.com/api/v1',
  ],
] as const)('the remote %s has its API at the right address', async (url, config, api) => {
  const location = await locate({ name: 'origin', url }, config);
  expect([apiUrlOf(location), location.repo]).toEqual([api, 'o/r']);
});

test('a token for github.com is not sent to a host that only says it is GitHub', async () => {
  const other = { type: 'github', url: 'https://git.example.com', repo: 'o/r' } as const;
  const env = { GITHUB_TOKEN: 'mine', PATH: '/nowhere' };
  await expect(findToken({ ...other, isNamed: false }, env)).rejects.toThrow('There is no token');
  expect(await findToken({ ...other, isNamed: true }, env)).toBe('mine');
});

test.each([
  ['git@github.com-work:o/r.git', 'github.com', 'git@github.com:o/r.git'],
  ['ssh://git@work.github.com/o/r', 'ssh.github.com', 'ssh://git@ssh.github.com/o/r'],
  ['work:o/r', 'git.example.com', 'git.example.com:o/r'],
  ['git@git.example.com:o/r', '10.0.0.5', 'git@git.example.com:o/r'],
  ['https://git.example.com/o/r', 'other.example.com', 'https://git.example.com/o/r'],
])('the remote %s, whose host ssh knows as %s, is %s', async (url, host, expected) => {
  expect(await withoutSshAlias(url, async () => host)).toBe(expected);
});

test.each([
  // The pull request as we left it, what a person then made of it, whether the run completes, and whether it ends as a draft.
  [false, undefined, false, true],
  [true, undefined, true, false],
  [false, true, true, true],
  [true, false, false, false],
])(
  'a draft is ours to change only if we made it: %s, %s, %s, %s',
  (wasDraft, byPerson, isComplete, expected) => {
    const wanted = {
      report: '$& <!-- claude-iterate rewrites to here -->',
      opening: '',
      wasLeftAsDraft: false,
    };
    const left = revise(undefined, { ...wanted, isComplete: !wasDraft });
    const once = revise(
      { body: `${left.body} mine`, isDraft: byPerson ?? left.isDraft },
      { ...wanted, isComplete },
    );
    expect([once.isDraft, once.body.match(/\$&|mine/g)]).toEqual([expected, ['$&', 'mine']]);
    expect(revise(once, { ...wanted, isComplete })).toEqual(once);
  },
);
