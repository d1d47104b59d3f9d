/** Reads the command's arguments, flags and environment variables out of its help. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** @typedef {{ name: string, meaning: string, default?: string }} Flag */
/** @typedef {{ title: string, flags: Flag[] }} Group */
/** @typedef {{ name: string, meaning: string, usage: string, groups: Group[] }} Command */

/** JSON, a flag, a variable or a URL. */
const CODE = /\{.*\}|(?<![\w-])--[a-z][a-z-]*|\b[A-Z]+(?:_[A-Z]+)+\b|https?:\/\/\S*\w/;

/**
 * Help is plain text, so flags and variables become code, and other signs of Markdown are escaped.
 * @param {string} text
 */
function markdown(text) {
  return text.replace(new RegExp(`\`[^\`]+\`|(${CODE.source})|([*_<[~])`, 'g'), (all, name, sign) =>
    name ? `\`${name}\`` : sign ? `\\${sign}` : all,
  );
}

/** @type {(text: string) => string} */
const sentence = (text) => markdown(text.trim()).replace(/[^.]$/, '$&.');

/**
 * @param {string} lines A name and, after two spaces or on further lines, its description.
 * @returns {Flag}
 */
function readFlag(lines) {
  const [name = '', ...rest] = lines.trim().split(/\s*\n\s*| {2,}/);
  const text = rest.join(' ');
  const initial = /\s*\[default: ([^\]]*)\]/;
  const given = initial.exec(text)?.[1];
  const [meaning = '', list] = text
    .replace(initial, '')
    .replace(/ \[(default \w+|possible values): ([^\]]*)\]/g, '; $1: $2')
    .split(' Possible values:');
  const values = (list?.split(/ - (?=\w+: )/).slice(1) ?? []).map((value) => value.replace(/^\w+/, '`$&`'));
  return {
    name,
    meaning: [meaning, ...values].map(sentence).join(' '),
    default: given && (given.includes(' ') ? markdown(given) : `\`${given}\``),
  };
}

/**
 * A group starts at a line that ends in a colon. Its names are indented by up to six spaces, and descriptions by more.
 * @param {string} name
 * @param {string} help
 * @returns {Command}
 */
function readHelp(name, help) {
  const groups = [...help.matchAll(/^(\S.*):\n((?: .*\n|\n)*)/gm)].map(([, title = '', body = '']) => ({
    title: markdown(title),
    flags: body
      .split(/^(?= {2,6}\S)/m)
      .map(readFlag)
      .filter((flag) => !['-h, --help', 'help'].includes(flag.name)),
  }));
  return {
    name,
    meaning: sentence(help.slice(0, help.indexOf('\n'))),
    usage: /^Usage: (.*)/m.exec(help)?.[1] ?? name,
    groups: groups.filter(({ flags }) => flags.length > 0),
  };
}

/**
 * The command itself, and then each of its subcommands.
 * @param {string} script
 */
export async function readCommands(script) {
  const read = async (/** @type {string[]} */ ...names) => {
    const { stdout } = await promisify(execFile)(process.execPath, [script, 'help', ...names]);
    return readHelp(['askbook', ...names].join(' '), stdout);
  };
  const top = await read();
  const subcommands = top.groups.find(({ title }) => title === 'Commands')?.flags ?? [];
  return [top, ...(await Promise.all(subcommands.map(({ name }) => read(name))))];
}
