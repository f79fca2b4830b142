/** Reads the parts of a JSON Schema that decide how a value is asked for. */
import { namesSecret } from '../../conversation/secretWording';
import { asList, asObject, asString, asStrings, asText, type JsonObject } from '../../json';

export interface Option {
  readonly value: unknown;
  readonly label: string;
}

/** Follows one reference to a definition in `root`, as Pydantic writes for an enum or a model. */
function dereferenced(schema: JsonObject, root: JsonObject): JsonObject {
  const [, section = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(asText(schema.$ref)) ?? [];
  return { ...asObject(asObject(root[section])[name]), ...schema };
}

/** The schema without a reference, and without the "or null" that marks a value as optional. */
export function simplified(given: unknown, root: JsonObject): JsonObject {
  const schema = asObject(given);
  const [only, ...others] = asList(schema.anyOf ?? schema.allOf)
    .map(asObject)
    .filter(({ type }) => type !== 'null');
  const types = asStrings(schema.type).filter((type) => type !== 'null');
  return {
    ...(only && others.length === 0 && dereferenced(only, root)),
    ...dereferenced(schema, root),
    ...(types.length === 1 && { type: types[0] }),
  };
}

export const propertiesOf = (schema: JsonObject, root: JsonObject): [string, JsonObject][] =>
  Object.entries(asObject(schema.properties)).map(([name, property]) => [name, simplified(property, root)]);

export function optionsOf(schema: JsonObject): Option[] {
  const titled = schema.enum
    ? asList(schema.enum).map((value, at) => ({ const: value, title: asList(schema.enumNames)[at] }))
    : asList(schema.oneOf ?? schema.anyOf).map(asObject);
  return titled.flatMap(({ const: value, title }) =>
    value === undefined || value === null ? [] : { value, label: asString(title) ?? asText(value) },
  );
}

export const isSecretSchema = (name: string, schema: JsonObject): boolean =>
  schema.format === 'password' ||
  schema.writeOnly === true ||
  namesSecret(name) ||
  namesSecret(asText(schema.title));
