// Writes the part of GitHub's OpenAPI description that the tests validate traffic with: the shapes of these calls, and no prose.
// Run it with tsx. Its argument is generated/api.github.com.json of the npm package @octokit/openapi, which is too large to depend on.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

interface Schema extends Record<string, unknown> {
  $ref?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

interface Parameter {
  $ref?: string;
  in?: string;
  name: string;
  schema?: Schema;
}

type Content = { content: Record<string, { schema: Schema }> };

interface Description {
  info: { title: string; version: string; license: { url: string } };
  paths: Record<
    string,
    Record<
      string,
      { parameters?: Parameter[]; requestBody?: Content; responses: Record<number, Content> }
    >
  >;
  components: { schemas: Record<string, Schema>; parameters: Record<string, Parameter> };
}

const REPO = '/repos/{owner}/{repo}';
const CALLS = [
  'get /user',
  `get ${REPO}`,
  `get ${REPO}/collaborators/{username}/permission`,
  `get ${REPO}/issues`,
  `get ${REPO}/issues/{issue_number}`,
  `get ${REPO}/issues/{issue_number}/events`,
  `get ${REPO}/issues/{issue_number}/comments`,
  `post ${REPO}/issues/{issue_number}/comments`,
  `patch ${REPO}/issues/comments/{comment_id}`,
  `get ${REPO}/pulls`,
  `post ${REPO}/pulls`,
  `patch ${REPO}/pulls/{pull_number}`,
  `get ${REPO}/pulls/{pull_number}/reviews`,
  `get ${REPO}/pulls/{pull_number}/comments`,
  `get ${REPO}/commits/{ref}/statuses`,
  `get ${REPO}/commits/{ref}/check-runs`,
  `get ${REPO}/check-runs/{check_run_id}/annotations`,
  `get ${REPO}/actions/runs`,
  `get ${REPO}/actions/runs/{run_id}/jobs`,
  `get ${REPO}/actions/permissions/workflow`,
  `get ${REPO}/rules/branches/{branch}`,
  `get ${REPO}/labels`,
  `post ${REPO}/issues`,
  `get ${REPO}/issues/{issue_number}/dependencies/blocked_by`,
];
const KEYWORDS = ['type', 'enum', 'required', 'minimum', 'maxLength', 'minItems'];

const { info, paths, components } = JSON.parse(
  readFileSync(process.argv[2] ?? '', 'utf8'),
) as Description;
const definitions: Record<string, unknown> = {};
const nameIn = (ref = ''): string => ref.split('/').at(-1) ?? '';
const jsonOf = (it?: Content): Schema | undefined => it?.content['application/json']?.schema;

/** An OpenAPI 3.0 schema as a JSON Schema. */
function convert(schema: Schema | undefined): unknown {
  if (!schema) return undefined;
  const name = nameIn(schema.$ref);
  if (name && !(name in definitions)) {
    // A schema may refer to itself.
    definitions[name] = {};
    definitions[name] = convert(components.schemas[name]);
  }
  if (name) return { $ref: `#/definitions/${name}` };
  const plain = {
    ...Object.fromEntries(KEYWORDS.map((key) => [key, schema[key]])),
    properties:
      schema.properties &&
      Object.fromEntries(Object.entries(schema.properties).map(([key, it]) => [key, convert(it)])),
    items: convert(schema.items),
    anyOf: (schema.anyOf ?? schema.oneOf)?.map(convert),
    allOf: schema.allOf?.map(convert),
  };
  return schema.nullable ? { anyOf: [plain, { type: 'null' }] } : plain;
}

const calls = CALLS.map((line) => {
  const [method = '', path = ''] = line.split(' ');
  const { parameters = [], requestBody, responses = {} } = paths[path]?.[method] ?? {};
  const inQuery = parameters
    .map((it) => components.parameters[nameIn(it.$ref)] ?? it)
    .filter((it) => it.in === 'query');
  const status = responses[201] ? 201 : 200;
  return {
    method: method.toUpperCase(),
    path,
    status,
    query: {
      properties: Object.fromEntries(inQuery.map((it) => [it.name, convert(it.schema)])),
      additionalProperties: false,
    },
    body: convert(jsonOf(requestBody)),
    reply: convert(jsonOf(responses[status])),
  };
});

const source = `From "${info.title}" ${info.version}, by GitHub, under the MIT licence: ${info.license.url}`;
writeFileSync(
  join(import.meta.dirname, '../tests-e2e/forges/github-api.json'),
  `${JSON.stringify({ source, calls, definitions })}\n`,
);
