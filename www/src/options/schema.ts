/** The part of JSON Schema in which `protocol/definitions.ts` is written. */
export interface Schema {
  /** Another definition, or a type that only JavaScript can check. */
  tsType?: string;
  type?: 'string' | 'boolean' | 'integer' | 'number' | 'array' | 'object' | 'null';
  anyOf?: Schema[];
  enum?: string[];
  minLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: false | Schema;
}
