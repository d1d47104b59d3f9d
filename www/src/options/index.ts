/** The rules that crates/protocol declares, ready to apply. */
import type { Requests } from '../protocol/types.js';
import { DEFINITIONS } from '../protocol/definitions.js';
import * as is from './rules.js';
import type { Schema } from './schema.js';

/** A count must fit the wasm's 32 bits. */
const LARGEST_COUNT = 1_000_000_000;

const NATIVE: is.Fields = {
  Address: is.address,
  Json: is.json,
  JsonObject: (value, path) => is.json(is.object(value, path), path),
  Uint8Array: is.bytes,
};

/** Rules to add to an object's, or to put in place of its own. `undefined` removes a field. */
export type Changes = Record<string, is.Rule | undefined>;

/** The rule for a type of the protocol. */
export function ruleFor(type: keyof typeof DEFINITIONS, changes?: Changes): is.Rule {
  return compile(DEFINITIONS[type], changes);
}

const requestRules: Partial<Record<keyof Requests, is.Rule>> = {};

/** The rule for the arguments of a request. `changes` apply to its `options`, and must be the same in each call. */
export function ruleForRequest(method: keyof Requests, changes?: Changes): is.Rule {
  const request: Schema = DEFINITIONS.Requests.properties[method];
  return (requestRules[method] ??= compile(
    request,
    changes && { options: compile(request.properties!.options!, changes) },
  ));
}

function resolve(schema: Schema): Schema {
  return (DEFINITIONS as Record<string, Schema>)[schema.tsType ?? ''] ?? schema;
}

function compile(given: Schema, changes?: Changes): is.Rule {
  const schema = resolve(given);
  if (schema.anyOf) return choiceRule(schema.anyOf.map(resolve));
  if (schema.enum) return is.oneOf(schema.enum);
  switch (schema.type) {
    case undefined:
      return NATIVE[schema.tsType!]!;
    case 'null':
      return is.when('null', (value) => value === null);
    case 'boolean':
      return is.flag;
    case 'string':
      return schema.minLength ? is.name : is.text;
    case 'integer':
    case 'number':
      return numberRule(schema);
    case 'array':
      return is.listOf(compile(schema.items!));
    case 'object':
      return objectRule(schema, changes);
  }
}

function numberRule({ type, minimum = 0, maximum, exclusiveMinimum }: Schema): is.Rule {
  const number = (wanted: string, test: (value: number) => boolean): is.Rule =>
    is.when(wanted, (value) => typeof value === 'number' && test(value));
  const most = maximum ?? LARGEST_COUNT;
  const isInRange = (value: number): boolean => value >= minimum && value <= most;
  if (type === 'integer') {
    return number(`a whole number from ${minimum} to ${most}`, (value) => Number.isInteger(value) && isInRange(value));
  }
  if (maximum !== undefined) return number(`a number from ${minimum} to ${most}`, isInRange);
  if (exclusiveMinimum === undefined) return number('a number', Number.isFinite);
  return number(`a number above ${exclusiveMinimum}`, (value) => value > exclusiveMinimum);
}

function objectRule({ properties = {}, required, additionalProperties }: Schema, changes?: Changes): is.Rule {
  if (additionalProperties) return is.recordOf(compile(additionalProperties));
  const declared = Object.entries(properties).map(([key, field]) => [key, compile(field)]);
  const changed = Object.entries({ ...Object.fromEntries(declared), ...changes });
  const fields = Object.fromEntries(changed.filter(([, rule]) => rule)) as is.Fields;
  return (additionalProperties === false ? is.options : is.data)(fields, required);
}

/** Applies the choice that the value resembles, or else the last that could be meant, so that a refusal is specific. */
function choiceRule(choices: Schema[]): is.Rule {
  return (value, path) => {
    const resembles = ({ type, required = [] }: Schema): boolean =>
      type === (value === null ? 'null' : typeof value) && required.every((key) => key in (value as object));
    const choice = choices.find(resembles) ?? choices.findLast(({ type }) => type !== 'null');
    return compile(choice!)(value, path);
  };
}
