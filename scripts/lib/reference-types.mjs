/** Reads the public types and their comments with TypeScript's compiler. */
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from './paths.mjs';
import { ScriptError } from './process.mjs';

/** @typedef {{ modules?: string[], types: string[], isWalkedFirst?: boolean }} Roots */
/** @typedef {{ text: string, names: string[] }} TypeText A type as it is written, and the entries that it names. */
/** @typedef {{ meaning: string, default?: string, range?: string }} Comment */
/** @typedef {Comment & { name: string, choices: TypeText[], isOptional?: boolean, signature?: TypeText }} Member */
/** @typedef {{ name: string, meaning: string, members: Member[], definition?: TypeText }} Entry */
/** @typedef {ts.InterfaceDeclaration | ts.TypeAliasDeclaration | ts.ClassDeclaration} Declaration */

const SOURCE = join(ROOT, 'www', 'src').replaceAll('\\', '/');
const PROTOCOL = `${SOURCE}/protocol/types.ts`;

/** The modules, beside those of the parts, that export a root or give a type its public name. */
const TYPE_MODULES = ['types/widget.ts', 'docusaurus/options.ts', 'indexer/types.ts', 'proxy/environment.ts'];

/** Shown by name alone. Callers only pass on what their host gave them, or know the type already. */
const OPAQUE = ['DenoKv', 'DurableSql', 'PostgresQuery', 'Counters', 'Environment', 'Json', 'JsonObject'];

/** A choice of at most this many words is spelt out wherever it is used. */
const SPELT_OUT_WORDS = 4;

/** @type {(node: ts.Node) => boolean} */
const isOurs = (node) => node.getSourceFile().fileName.startsWith(SOURCE);

/** @type {(node: ts.Node) => node is Declaration} */
const isDeclaration = (node) =>
  ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isClassDeclaration(node);

/** @type {(node: ts.TypeNode) => readonly ts.TypeNode[]} */
const choicesOf = (node) => (ts.isUnionTypeNode(node) ? node.types : [node]);

/** @type {(node: ts.Node) => node is ts.TypeAliasDeclaration} */
const isChoiceOfWords = (node) => ts.isTypeAliasDeclaration(node) && choicesOf(node.type).every(ts.isLiteralTypeNode);

/**
 * The members of the objects that are written in place in a type, such as `url` in `qdrant?: { url: string }`.
 * @param {ts.TypeNode} node
 * @returns {ts.TypeElement[]}
 */
function inlineMembers(node) {
  if (ts.isTypeLiteralNode(node)) return node.members.filter(ts.isPropertySignature);
  if (ts.isParenthesizedTypeNode(node)) return inlineMembers(node.type);
  return ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node) ? node.types.flatMap(inlineMembers) : [];
}

/**
 * Takes a comment's closing sentences "Default: 5." and "Range: 1 to 10." apart from the rest.
 * @param {string} text
 * @returns {Comment}
 */
function readComment(text) {
  const unwrapped = text.trim().replace(/\s*\n\s*(- )?/g, (_, item) => (item ? '\n- ' : ' '));
  const [, meaning = '', initial, range] = /^(.*?)(?: Default: (.*?)\.)?(?: Range: (.*)\.)?$/s.exec(unwrapped) ?? [];
  return { meaning: meaning.replace('\n', '\n\n'), default: initial, range };
}

class Types {
  /** @param {string[]} modules */
  constructor(modules) {
    const paths = [PROTOCOL, ...modules.map((module) => `${SOURCE}/${module}`)];
    const options = { module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, strict: true, types: [] };
    this.program = ts.createProgram(paths, options);
    this.checker = this.program.getTypeChecker();

    /** The declaration for each name. One of www/src takes the place of the protocol's type that it extends. */
    this.declarations = /** @type {Map<string, Declaration>} */ (new Map());
    /** The public name of each declaration that has two. */
    this.names = /** @type {Map<ts.Node, string>} */ (new Map());
    for (const { name, declaration } of paths.flatMap((path) => this.exportsOf(path))) {
      if (!isDeclaration(declaration)) continue;
      // An alias with no comment only adjusts the protocol's type, which says more.
      const isAdjustment = ts.isTypeAliasDeclaration(declaration) && !this.commentOn(declaration).meaning;
      if (!isAdjustment || !this.declarations.has(name)) this.declarations.set(name, declaration);
      this.names.set(declaration, name);
    }
  }

  /** @param {ts.Symbol | undefined} symbol */
  declarationOf(symbol) {
    const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
    return (isAlias ? this.checker.getAliasedSymbol(symbol) : symbol)?.declarations?.[0];
  }

  /** @param {string} path */
  exportsOf(path) {
    const file = this.program.getSourceFile(path);
    const module = file && this.checker.getSymbolAtLocation(file);
    if (!module) throw new ScriptError(`${path} is missing. Run \`npm run build\` first.`);
    return this.checker.getExportsOfModule(module).flatMap((symbol) => {
      const declaration = this.declarationOf(symbol);
      return declaration && !symbol.name.startsWith('_') ? [{ name: symbol.name, declaration }] : [];
    });
  }

  /** The comment on a declaration, or else on what it extends. @param {ts.NamedDeclaration} node */
  commentOn(node) {
    const symbol = node.name && this.checker.getSymbolAtLocation(node.name);
    return readComment(ts.displayPartsToString(symbol?.getDocumentationComment(this.checker)));
  }

  /**
   * `node` on one line, with the public names of its types.
   * @param {ts.Node} node
   * @returns {TypeText}
   */
  write(node) {
    /** @type {Set<string>} */
    const names = new Set();
    /** @type {(node: ts.Node) => string} */
    const visit = (node) => {
      if (ts.isJSDoc(node)) return '';
      const space = node.getLeadingTriviaWidth() > 0 ? ' ' : '';
      if (ts.isStringLiteral(node)) return `${space}'${node.text}'`;
      if (ts.isParameter(node) && node.initializer)
        return `${space}${node.name.getText()}?:${node.type ? visit(node.type) : ''}`;
      const isTypeName = ts.isTypeReferenceNode(node.parent) && node.parent.typeName === node;
      const target = isTypeName ? this.declarationOf(this.checker.getSymbolAtLocation(node)) : undefined;
      if (target && isDeclaration(target) && isOurs(target)) {
        const name = this.names.get(target) ?? target.name?.text ?? '';
        if (name === 'Address') return `${space}string | URL`;
        if (!this.declarations.has(name)) this.declarations.set(name, target);
        if (!OPAQUE.includes(name)) names.add(name);
        const isShort = isChoiceOfWords(target) && choicesOf(target.type).length <= SPELT_OUT_WORDS;
        if (!isShort) return space + name;
        const words = this.write(target.type).text;
        return space + (ts.isArrayTypeNode(node.parent.parent) ? `(${words})` : words);
      }
      const children = node.getChildren();
      return node.kind === ts.SyntaxKind.SyntaxList || children.length > 0
        ? children.map(visit).join('')
        : space + node.getText();
    };
    const text = visit(node)
      .replace(/\s+/g, ' ')
      .replace(/(?<=\() |,? (?=\))|;(?= \})/g, '')
      .replace(/\{ \[k: string\]: (\w+) \}/g, 'Record<string, $1>');
    return { text: text.trim().replace(/^\| /, ''), names: [...names] };
  }

  /**
   * @param {string} name
   * @param {ts.SignatureDeclaration} node
   * @returns {Member}
   */
  call(name, node) {
    const parameters = node.parameters.map((parameter) => this.write(parameter));
    const result = node.type ? this.write(node.type) : { text: 'void', names: [] };
    const text = `(${parameters.map((it) => it.text).join(', ')}): ${result.text}`;
    const names = [...new Set([...parameters, result].flatMap((it) => it.names))];
    return { name, choices: [], ...this.commentOn(node), signature: { text, names } };
  }

  /**
   * A field or method, followed by the fields of any object that is written in place in its type.
   * @param {string} name
   * @param {ts.Declaration} node
   * @param {boolean} isOptional
   * @returns {Member[]}
   */
  member(name, node, isOptional) {
    if (ts.isMethodSignature(node)) return [this.call(name, node)];
    if (!(ts.isPropertySignature(node) || ts.isPropertyDeclaration(node)) || !node.type) return [];
    const inner = inlineMembers(node.type).flatMap((it) =>
      this.member(`${name}.${it.name?.getText()}`, it, Boolean(it.questionToken)),
    );
    const bare = choicesOf(node.type).map((it) => (ts.isParenthesizedTypeNode(it) ? it.type : it));
    return [{ name, isOptional, choices: bare.map((it) => this.write(it)), ...this.commentOn(node) }, ...inner];
  }

  /**
   * @param {string} name
   * @returns {Entry}
   */
  entry(name) {
    const node = this.declarations.get(name);
    if (!node) throw new ScriptError(`The reference starts from the type ${name}, which does not exist.`);
    const { meaning } = this.commentOn(node);
    if (ts.isTypeAliasDeclaration(node)) {
      if (isChoiceOfWords(node) && meaning.includes('\n- ')) return { name, meaning, members: [] };
      const choices = choicesOf(node.type).map((it) => this.write(it).text);
      const { text, names } = this.write(node.type);
      const broken = choices.length > 1 ? `\n  | ${choices.join('\n  | ')}` : ` ${text.replace(' => ', ' =>\n  ')}`;
      const lines = text.length > 100 ? broken : ` ${text}`;
      return { name, meaning, members: [], definition: { text: `type ${name} =${lines};`, names } };
    }
    const type = this.checker.getTypeAtLocation(node);
    const calls = type
      .getCallSignatures()
      .map((it) => ({ ...this.call(name, it.getDeclaration()), meaning: 'The function itself.' }));
    // The protocol's fields, such as `index`, matter more than those that JavaScript adds, such as `signal`.
    const rank = (/** @type {ts.Symbol} */ it) => Number(it.declarations?.[0]?.getSourceFile().fileName !== PROTOCOL);
    const properties = type.getProperties().toSorted((a, b) => rank(a) - rank(b));
    const members = properties.flatMap((property) => {
      const declaration = property.declarations?.[0];
      const isOptional = Boolean(property.flags & ts.SymbolFlags.Optional);
      return declaration && isOurs(declaration) ? this.member(property.name, declaration, isOptional) : [];
    });
    return { name, meaning, members: [...calls, ...members] };
  }

  /**
   * The functions and components that a module exports.
   * @param {string} module
   * @returns {Member[]}
   */
  functionsOf(module) {
    return this.exportsOf(`${SOURCE}/${module}`).flatMap(({ name, declaration }) => {
      if (ts.isFunctionDeclaration(declaration)) return [this.call(name, declaration)];
      return ts.isVariableDeclaration(declaration) ? [{ name, choices: [], ...this.commentOn(declaration) }] : [];
    });
  }

  /** @param {string} module */
  classesOf(module) {
    const classes = this.exportsOf(`${SOURCE}/${module}`).filter((it) => ts.isClassDeclaration(it.declaration));
    return classes.map(({ name }) => name);
  }
}

/** @type {(members: Member[]) => string[]} */
const namesIn = (members) =>
  members.flatMap((it) => [...it.choices, it.signature].flatMap((text) => text?.names ?? []));

/**
 * Adds to each part its functions, and an entry for each of its types and for those that they lead to. A type that
 * several parts lead to goes in the first.
 * @template {Roots} Part
 * @param {Part[]} parts
 */
export function readTypes(parts) {
  const types = new Types([...TYPE_MODULES, ...parts.flatMap(({ modules = [] }) => modules)]);
  const taken = new Set(parts.flatMap((part) => part.types));
  const filled = parts.map((part) => ({
    ...part,
    functions: (part.modules ?? []).flatMap((module) => types.functionsOf(module)),
    entries: /** @type {Entry[]} */ ([]),
  }));
  for (const part of filled.toSorted((a, b) => Number(!a.isWalkedFirst) - Number(!b.isWalkedFirst))) {
    const queue = [...part.types];
    const add = (/** @type {string[]} */ names) => {
      for (const name of names) {
        if (!taken.has(name)) queue.push(name);
        taken.add(name);
      }
    };
    add([...(part.modules ?? []).flatMap((module) => types.classesOf(module)), ...namesIn(part.functions)]);
    for (const name of queue) {
      const entry = types.entry(name);
      part.entries.push(entry);
      add([...namesIn(entry.members), ...(entry.definition?.names ?? [])]);
    }
    const isRoot = (/** @type {Entry} */ { name }) => part.types.includes(name);
    const others = part.entries.filter((it) => !isRoot(it)).sort((a, b) => a.name.localeCompare(b.name, 'en'));
    part.entries = [...part.entries.filter(isRoot), ...others];
  }
  return filled;
}
