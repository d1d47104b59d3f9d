/** Reads the JSON Schemas that schemars derives from crates/protocol, and brings them to the form that TypeScript uses. */
import { ScriptError, output } from './process.mjs';

/** @typedef {import('json-schema-to-typescript').JSONSchema} Schema */
/** @typedef {Record<string, Schema>} Definitions */

/**
 * @param {Definitions} schemas
 * @param {(schema: Schema, name: string) => Schema} change
 * @returns {Definitions}
 */
function mapValues(schemas, change) {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, change(schema, name)]));
}

/**
 * A field that may be left out is never written as `null`, and the checks drop one that is given so.
 * @param {Schema} schema
 * @returns {Schema}
 */
function withoutNull({ anyOf, ...schema }) {
  if (anyOf) return { ...schema, ...anyOf.find(({ type }) => type !== 'null') };
  return Array.isArray(schema.type) ? { ...schema, type: schema.type.find((type) => type !== 'null') } : schema;
}

/** @param {unknown} value */
const inWords = (value) => (typeof value === 'string' ? `\`'${value}'\`` : Object(value).toLocaleString('en'));

/**
 * A comment with what the schema knows besides: the meaning of each choice, the default and the range.
 * @param {Schema} schema
 */
function describe({ description, oneOf, anyOf, default: initial, minimum, maximum, exclusiveMinimum }) {
  const choices = (oneOf ?? anyOf ?? []).filter((choice) => choice.description);
  const list = choices.map((choice) => {
    const word = choice.const ?? choice.properties?.type?.const;
    return `- ${word ? `${inWords(word)}: ` : ''}${choice.description?.replaceAll('\n', ' ')}`;
  });
  const range =
    (maximum !== undefined && `${inWords(minimum ?? 0)} to ${inWords(maximum)}`) ||
    (exclusiveMinimum !== undefined && `above ${inWords(exclusiveMinimum)}`) ||
    (minimum && `${inWords(minimum)} or more`);
  const hasDefault = initial !== undefined && initial !== '' && typeof initial !== 'object';
  const facts = [hasDefault && `Default: ${inWords(initial)}.`, range && `Range: ${range}.`];
  return description && [description, ...facts, ...list].filter(Boolean).join('\n');
}

/**
 * Names other types by `tsType`, makes a choice of words an `enum`, and keeps only what types and checks need.
 * @param {Schema} schema
 * @returns {Schema}
 */
function simplify(schema) {
  const { $ref, items, properties, required } = schema;
  const description = describe(schema);
  const [tsType, choices] = [schema.tsType ?? $ref?.split('/').at(-1), schema.oneOf ?? schema.anyOf];
  if (tsType) return { description, tsType };
  if (schema.const) return { description, type: 'string', enum: [schema.const] };
  if (choices?.every((choice) => choice.const))
    return { description, type: 'string', enum: choices.map((it) => it.const) };
  if (choices) return { description, anyOf: choices.map(simplify) };

  const { type, minimum, maximum, exclusiveMinimum, minLength, additionalProperties: others } = schema;
  const isRequired = (/** @type {string} */ name) => Array.isArray(required) && required.includes(name);
  const simplified = {
    ...{ description, type, minimum, maximum, exclusiveMinimum, minLength, required },
    items: items && simplify(/** @type {Schema} */ (items)),
    properties:
      properties && mapValues(properties, (field, name) => simplify(isRequired(name) ? field : withoutNull(field))),
    additionalProperties: typeof others === 'object' ? simplify(others) : others,
  };
  return Object.fromEntries(Object.entries(simplified).filter(([, value]) => value !== undefined));
}

/**
 * An enum as one object with a field for each variant, so that a variant's content can be looked up by its name.
 * @param {Schema} schema
 * @returns {Schema}
 */
function byVariant({ anyOf = [] }) {
  const properties = Object.assign({}, ...anyOf.map((variant) => variant.properties));
  return { type: 'object', properties, required: Object.keys(properties) };
}

/** What goes into the engine, as it is read, and what comes out, as it is written, with the tables that the proxy shares. */
export function readProtocolSchemas() {
  const command = ['run', '--package', 'askbook-protocol', '--example', 'schema', '--features', 'ordered-schema'];
  const json = output('cargo', command);
  if (!json) throw new ScriptError(`The schema cannot be printed. \`cargo ${command.join(' ')}\` shows why.`);
  const printed = JSON.parse(json);
  const { Request = {}, ...inputs } = mapValues(printed.inputs, simplify);
  // A default says nothing of what is written.
  const written = JSON.parse(json, (key, value) => (key === 'default' ? undefined : value)).outputs;
  const { Reply = {}, ...outputs } = mapValues(written, simplify);
  return {
    inputs: { Requests: byVariant(Request), ...inputs },
    outputs: { Replies: byVariant(Reply), ...outputs },
    tables: /** @type {{ dialects: unknown, reportLimits: unknown, reportOutcomes: unknown }} */ (printed.tables),
  };
}
