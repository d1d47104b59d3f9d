/** Lays out docs/reference.md. */
import { join } from 'node:path';
import { DIST, ROOT } from './paths.mjs';
import { readCommands } from './reference-command.mjs';
import { readTypes } from './reference-types.mjs';

/** @typedef {import('./reference-types.mjs').Entry} Entry */
/** @typedef {import('./reference-types.mjs').Member} Member */
/** @typedef {import('./reference-types.mjs').TypeText} TypeText */

export const REFERENCE = join(ROOT, 'docs', 'reference.md');

const LEAD = `# Askbook reference

This page lists every option, attribute, flag and environment variable of Askbook, and the fields of what it returns and stores.
The [glossary](glossary.md) explains the terms. \`npm run reference\` generates the page from the comments in the source code and
from the command's help, so make any change there.

- An option may be left out unless its default says **required**. In the library, \`undefined\` and \`null\` count as left out, and
  an option that is unknown, of the wrong type or out of range is an \`invalid_option\` error.
- In a table with no defaults, a name that ends in \`?\` may be absent.
- Lengths and positions count Unicode characters, so slice a string with \`[...text]\`. Times are milliseconds since 1970.`;

/**
 * A part lists the functions that its `modules` export, its `types`, and each further type that those lead to.
 * @type {(import('./reference-types.mjs').Roots & { title: string, lead: string })[]}
 */
const PARTS = [
  {
    title: 'The library',
    lead: 'Import these from `askbook`. [The JavaScript API](api.md) shows how to use them.',
    modules: ['index.ts'],
    types: ['BookOptions', 'Book', 'AskOptions', 'SearchOptions', 'Sessions'],
  },
  {
    title: 'Results and records',
    lead: 'What the library returns, stores in the browser and reports to the author.',
    types: [
      ...['Turn', 'SearchResult', 'LookupResult', 'Passage', 'OutlineEntry', 'BookPart', 'FoundReference'],
      ...['RewritePlan', 'Session', 'Conversation', 'HistorySummary', 'Imported', 'Prompt', 'BookInfo', 'BookStatus'],
      ...['BookEvent', 'QuestionReport'],
    ],
    isWalkedFirst: true,
  },
  {
    title: 'The widget',
    lead: 'The `<ask-book>` element, which `askbook/widget` defines. [Its page](widget.md) has the CSS variables and parts.',
    types: ['AskBookAttributes', 'AskBookElement', 'AskBookEventMap'],
  },
  {
    title: 'The search box',
    lead: 'The `<ask-book-search>` element, which `askbook/search` defines. See [the search box](search.md).',
    types: ['AskBookSearchAttributes'],
  },
  {
    title: 'The Docusaurus plugin',
    lead: "Give the options as `plugins: [['askbook/docusaurus', options]]`. See [the plugin](docusaurus.md).",
    types: ['PluginOptions'],
  },
  {
    title: 'React',
    lead: 'Import these from `askbook/react`. See [React and other sites](sites.md).',
    modules: ['react/index.ts'],
    types: ['AskBookProps'],
  },
  {
    title: 'The proxy',
    lead:
      'Import these from `askbook/proxy`, except `nodeListener`, `fileStore` and `jsonlSink`, which are in `askbook/proxy/node`.\n' +
      'See [the proxy](proxy.md), and [`askbook proxy`](#askbook-proxy) for its flags as a command.',
    modules: ['proxy/index.ts', 'proxy/node.ts'],
    types: ['ProxyOptions', 'BaseProxyOptions', 'ProxyVariables'],
  },
  {
    title: 'MCP',
    lead: "Import this from `askbook/mcp`. See [readers' own assistants](assistants.md).",
    modules: ['mcp/index.ts'],
    types: ['McpOptions'],
  },
  {
    title: 'Qdrant',
    lead: 'Import this from `askbook/qdrant`. See [Qdrant](qdrant.md).',
    modules: ['qdrant.ts'],
    types: ['QdrantOptions'],
  },
];

const COMMAND = {
  title: 'The command',
  lead: 'Run each as `npx --no askbook COMMAND`. [The command](cli.md) has examples.',
};

/** A type that repeats this many members of another refers to that one instead. */
const SHARED_MEMBERS = 9;

/** @type {(text: string) => string} */
const code = (text) => `\`${text}\``;

/** @type {(heading: string, text?: string) => string} */
const link = (heading, text = heading) => `[${text}](#${heading.toLowerCase().replaceAll(' ', '-')})`;

/** @type {(names: string[]) => string} */
const links = (names) => names.map((name) => link(name, code(name))).join(', ');

/** @type {(head: string[], rows: string[][]) => string} */
const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

/** @param {TypeText[]} choices */
function typeCell(choices) {
  const cells = choices.map(({ text, names }) => {
    if (names.length === 1) return link(names[0] ?? '', code(text));
    return names.length > 0 ? `${code(text)} (see ${links(names)})` : code(text);
  });
  return cells.join(' or ');
}

/** @param {Member[]} fields */
function fieldTable(fields) {
  const type = (/** @type {Member} */ { choices, range }) => typeCell(choices) + (range ? `, ${range}` : '');
  if (!fields.some((field) => field.default)) {
    const rows = fields.map((it) => [code(it.name + (it.isOptional ? '?' : '')), type(it), it.meaning]);
    return table(['Name', 'Type', 'Meaning'], rows);
  }
  const initial = (/** @type {Member} */ it) => (it.isOptional ? (it.default ?? '') : '**required**');
  const rows = fields.map((it) => [code(it.name), type(it), initial(it), it.meaning]);
  return table(['Name', 'Type', 'Default', 'Meaning'], rows);
}

/** @param {Member[]} calls */
function callList(calls) {
  const items = calls.map(({ name, signature, meaning }) => {
    const see = signature?.names.length ? ` See ${links(signature.names)}.` : '';
    return `- **${code(name)}**${signature?.text ? code(signature.text) : ''}<br>\n  ${meaning}${see}`;
  });
  return items.join('\n');
}

/**
 * The largest other type whose members `entry` has too, if that saves enough.
 * @param {Entry} entry
 * @param {Entry[]} all
 */
function baseOf({ members }, all) {
  const has = (/** @type {Member} */ { name, meaning }) =>
    members.some((it) => it.name === name && it.meaning === meaning);
  return all
    .filter((it) => it.members.length >= SHARED_MEMBERS && it.members.length < members.length && it.members.every(has))
    .sort((a, b) => b.members.length - a.members.length)[0];
}

/**
 * @param {Entry} entry
 * @param {Entry[]} all
 */
function typeSection(entry, all) {
  const base = baseOf(entry, all);
  const members = entry.members.filter(({ name }) => !base?.members.some((it) => it.name === name));
  const fields = members.filter((it) => !it.signature);
  return [
    `### ${entry.name}`,
    entry.meaning,
    entry.definition && `\`\`\`ts\n${entry.definition.text}\n\`\`\``,
    entry.definition?.names.length && `See ${links(entry.definition.names)}.`,
    base && `It has everything in ${links([base.name])}, and also these:`,
    fields.length > 0 && fieldTable(fields),
    callList(members.filter((it) => it.signature)),
  ];
}

/** @param {import('./reference-command.mjs').Command} command */
function commandSection({ name, meaning, usage, groups }) {
  const tables = groups.flatMap(({ title, flags }) => {
    const hasDefaults = flags.some((flag) => flag.default);
    const rows = flags.map((it) => [code(it.name), ...(hasDefaults ? [it.default ?? ''] : []), it.meaning]);
    return [`**${title}**`, table(['Name', ...(hasDefaults ? ['Default'] : []), 'Meaning'], rows)];
  });
  return [`### ${name}`, meaning, `\`\`\`text\n${usage}\n\`\`\``, ...tables];
}

/**
 * The page, and the names in it that have no description.
 * @param {string} command The script of the npm package's command.
 */
export async function renderReference(command = join(DIST, 'cli', 'main.js')) {
  const commands = await readCommands(command);
  const parts = readTypes(PARTS);
  const all = parts.flatMap(({ entries }) => entries);

  const contents = [
    ...parts.map(({ title, types }) => `- ${link(title)}: ${links(types)}`),
    `- ${link(COMMAND.title)}: ${commands.map(({ name }) => link(name, code(name.replace('askbook ', '')))).join(', ')}`,
  ];
  const blocks = [
    LEAD,
    '**Contents**',
    contents.join('\n'),
    ...parts.flatMap(({ title, lead, functions, entries }) => [
      ...[`## ${title}`, lead, callList(functions)],
      ...entries.flatMap((entry) => typeSection(entry, all)),
    ]),
    ...[`## ${COMMAND.title}`, COMMAND.lead],
    ...commands.flatMap(commandSection),
  ];

  const owners = [...all, ...commands.map((it) => ({ ...it, members: it.groups.flatMap(({ flags }) => flags) }))];
  const described = [
    ...parts.flatMap(({ functions }) => functions),
    ...owners,
    ...owners.flatMap(({ name, members }) => members.map((it) => ({ ...it, name: `${name}.${it.name}` }))),
  ];
  return {
    page: `${blocks.filter(Boolean).join('\n\n')}\n`,
    undescribed: described.filter(({ meaning }) => !meaning).map(({ name }) => name),
  };
}
