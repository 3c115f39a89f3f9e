import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, test } from 'vitest';
import { openApiDocument, servedRoutes } from './openapi.ts';

const document = JSON.parse(JSON.stringify(openApiDocument()));
const bodyOf = (path: string, method: string) =>
  document.paths[path][method].requestBody?.content['application/json'].schema;

test('the document is valid OpenAPI 3.1, and each of its references leads somewhere', async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  expect(JSON.stringify(document).match(/"\$ref":"#(?!\/components\/)[^"]*"/g)).toBeNull();
  expect(() => validator.resolveRefs()).not.toThrow();
});

test('it has every route once, with its role and an id of its own', () => {
  const ids = servedRoutes.map(({ method, path, operation }) => {
    const described = document.paths[path.replace(/:(\w+)/g, '{$1}')][method.toLowerCase()];
    expect(described['x-role']).toBe(operation.role);
    return described.operationId;
  });
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

test('each field is where the server reads it, with the bounds that it checks', () => {
  expect(document.paths['/jobs'].get.parameters).toContainEqual({
    name: 'limit',
    in: 'query',
    required: false,
    schema: expect.objectContaining({ type: 'integer', minimum: 1, maximum: 1000 }),
  });
  expect(bodyOf('/tokens', 'post')).toMatchObject({
    required: ['name', 'role'],
    properties: { role: { enum: ['viewer', 'operator', 'admin'] } },
  });
  expect(document.paths['/queues/{name}'].patch.parameters).toMatchObject([{ name: 'name', in: 'path' }]);
  expect(Object.keys(bodyOf('/queues/{name}', 'patch').properties)).toContain('costBudget');
  expect(Object.keys(bodyOf('/queues/{name}', 'patch').properties)).not.toContain('name');
});

test("a filter's fields are the body of a bulk route, and absent from its sibling by id", () => {
  expect(Object.keys(bodyOf('/jobs/cancel', 'post').properties)).toEqual(
    expect.arrayContaining(['queue', 'all']),
  );
  expect(bodyOf('/jobs/{id}/cancel', 'post')?.properties.filter).toBeUndefined();
});
