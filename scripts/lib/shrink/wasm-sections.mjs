/** Takes a WebAssembly file apart into its sections, and puts it together again. */

const HEADER_LENGTH = 8;

export const SECTION = { custom: 0, imports: 2, exports: 7, code: 10 };

/** @typedef {{ id: number, body: Buffer }} Section */

/** Reads the values of the binary format in turn. */
export class Reader {
  position = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** An unsigned LEB128 number. */
  number() {
    for (let value = 0, unit = 1; ; unit *= 128) {
      const byte = this.bytes.readUInt8(this.position++);
      value += (byte & 127) * unit;
      if (byte < 128) return value;
    }
  }

  /** Bytes that follow their length. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.position, (this.position += length));
  }

  /**
   * Items that follow their count.
   * @template T
   * @param {() => T} item
   */
  list(item) {
    return Array.from({ length: this.number() }, item);
  }
}

/**
 * @param {number} value
 * @returns {Buffer}
 */
export function number(value) {
  return value < 128 ? Buffer.of(value) : Buffer.concat([Buffer.of((value & 127) | 128), number(value >>> 7)]);
}

/** @param {Buffer | string} content */
export function sized(content) {
  return Buffer.concat([number(Buffer.byteLength(content)), Buffer.from(content)]);
}

/** @param {Buffer[][]} items the fields of each */
export function list(items) {
  return Buffer.concat([number(items.length), ...items.flat()]);
}

/** @param {Buffer} wasm */
export function readSections(wasm) {
  const reader = new Reader(wasm.subarray(HEADER_LENGTH));
  /** @type {Section[]} */
  const sections = [];
  while (reader.position < reader.bytes.length) sections.push({ id: reader.number(), body: reader.sized() });
  return sections;
}

/**
 * @param {Section[]} sections
 * @param {number} id
 */
export function findSection(sections, id) {
  const section = sections.find((section) => section.id === id);
  if (!section) throw new Error(`The wasm has no section ${id}.`);
  return section;
}

/** @param {Section[]} sections */
export function writeSections(sections) {
  const header = Buffer.from('\0asm\x01\0\0\0');
  return Buffer.concat([header, ...sections.flatMap(({ id, body }) => [number(id), sized(body)])]);
}
