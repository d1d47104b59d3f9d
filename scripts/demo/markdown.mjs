/** Renders the sample book's Markdown. It knows the Docusaurus syntax that this book uses, and no more. */
import GithubSlugger from 'github-slugger';
import hljs from 'highlight.js/lib/common';
import { Marked } from 'marked';
import temml from 'temml';

/**
 * @param {string} name
 * @param {'block' | 'inline'} level
 * @param {RegExp} pattern It must match at the start only. The render function gets its groups.
 * @param {(...groups: string[]) => string} render
 * @returns {import('marked').TokenizerAndRendererExtension}
 */
function syntax(name, level, pattern, render) {
  return {
    name,
    level,
    start: (source) => (level === 'inline' ? source.indexOf('$') : undefined),
    tokenizer(source) {
      const [raw, ...groups] = pattern.exec(source) ?? [];
      return raw ? { type: name, raw, groups } : undefined;
    },
    renderer: (token) => render(...token.groups),
  };
}

/**
 * The TeX is kept as an annotation, from which a selected formula is read.
 * @param {string} tex
 * @param {boolean} displayMode
 */
function formula(tex, displayMode) {
  return temml.renderToString(tex, { displayMode, annotate: true, throwOnError: true });
}

/** @param {import('marked').Tokens.Code} token */
function codeBlock({ text, lang = '' }) {
  const [, language = '', title] = /^(\S*)(?: title="(.*)")?/.exec(lang) ?? [];
  const { value } = hljs.highlight(text, { language: hljs.getLanguage(language) ? language : 'plaintext' });
  const caption = title ? `<figcaption>${title}</figcaption>` : '';
  return `<figure>${caption}<pre tabindex="0"><code class="language-${language}">${value}</code></pre></figure>`;
}

/** @param {string} markdown A chapter, less its front matter. */
export function renderChapter(markdown) {
  const slugger = new GithubSlugger();

  /** @type {(source: string) => string} */
  const render = (source) => marked.parse(source, { async: false });

  /** @param {string} source */
  function tabs(source) {
    const items = [...source.matchAll(/<TabItem value="(.+?)" label="(.+?)">([^]*?)<\/TabItem>/g)].map(
      ([, value, label, body = ''], position) => {
        const id = slugger.slug(`tab ${value}`);
        return {
          tab: `<button role="tab" aria-controls="${id}" aria-selected="${position === 0}">${label}</button>`,
          panel: `<div role="tabpanel" id="${id}" aria-label="${label}"${position ? ' hidden' : ''}>${render(body)}</div>`,
        };
      },
    );
    const list = `<div role="tablist">${items.map(({ tab }) => tab).join('')}</div>`;
    return `<div>${list}${items.map(({ panel }) => panel).join('')}</div>`;
  }

  const marked = new Marked({
    extensions: [
      syntax('import', 'block', /^import .+;\n/, () => ''),
      syntax('tabs', 'block', /^<Tabs>([^]+?)<\/Tabs>/, tabs),
      syntax('admonition', 'block', /^:::(\w+)\n([^]+?)\n:::/, (kind, body) => admonition(kind, render(body))),
      syntax(
        'displayMath',
        'block',
        /^\$\$\n([^]+?)\n\$\$/,
        (tex) => `<div class="formula">${formula(tex, true)}</div>`,
      ),
      syntax('inlineMath', 'inline', /^\$([^$\n]+)\$/, (tex) => formula(tex, false)),
    ],
    renderer: {
      code: codeBlock,
      heading({ text, depth }) {
        const [, title = '', id = slugger.slug(title)] = /^(.*?)(?: \{#(.+)\})?$/.exec(text) ?? [];
        return `<h${depth} id="${id}">${title}</h${depth}>`;
      },
    },
  });
  return render(markdown);
}

/**
 * @param {string} kind Such as `note` or `warning`.
 * @param {string} html
 */
export function admonition(kind, html) {
  return `<div class="admonition ${kind}" role="note"><strong>${kind}</strong>${html}</div>`;
}
