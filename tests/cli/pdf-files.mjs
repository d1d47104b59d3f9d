/** Writes PDF files operator by operator, so that each test shows what is on the page. A page is 600 by 800 points. */

export const FLAGS = ['--model', 'none', '--include', '*.pdf'];
export const PICTURE = 'q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q';
export const FILLER = 'Check every hose and every clamp for wear before each long season of work, and then';

/** F1 is Helvetica and F2 Courier. In F3, \340 to \343 are Hebrew letters, \344 has no name and \345 is a Hindi vowel sign. */
export const text = (words, y, { size = 10, font = 'F1', x = 72 } = {}) =>
  `BT /${font} ${size} Tf ${x} ${y} Td (${words}) Tj ET`;
export const paragraph = (lines, y, options) => lines.map((line, n) => text(line, y - 12 * n, options));

/** Cells that start at `xs`, drawn row by row. */
export const rows = (xs, y, cells, step = 12) =>
  cells.flatMap((row, n) => row.map((cell, column) => text(cell, y - step * n, { x: xs[column] })));

export const grid = (xs, ys) => [
  ...xs.map((x) => `${x} ${ys[0]} m ${x} ${ys.at(-1)} l S`),
  ...ys.map((y) => `${xs[0]} ${y} m ${xs.at(-1)} ${y} l S`),
];

const stream = (content, keys = '') => `<< ${keys} /Length ${content.length} >>\nstream\n${content}\nendstream`;
export const form = (content) => stream(content, '/Subtype /Form /BBox [0 0 600 800]');

const font = (name, keys = '') => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} ${keys} >>`;
const FONTS = `/F1 ${font('Helvetica')} /F2 ${font('Courier')} /F3 ${font(
  'Helvetica',
  `/FirstChar 32 /LastChar 229 /Widths [${'500 '.repeat(198)}]
   /Encoding << /Differences [224 /uni05D0 /uni05D1 /uni05D2 /uni05D3 /g7 /uni093F] >>`,
)}`;

/**
 * `pages` are lists of drawing operators. `objects` are forms, which are named X1, X2 and so on, and numbered from 3.
 * `annotations` go on each page.
 */
export function pdf(pages, { objects = [], annotations = '', catalog = '', trailer = '' } = {}) {
  const forms = objects.map((_, n) => `/X${n + 1} ${n + 3} 0 R`).join(' ');
  const resources = `<< /Font << ${FONTS} >> /XObject << ${forms} >> /ExtGState << /Half << /ca 0.3 >> >> >>`;
  const number = (page) => 3 + objects.length + 2 * page;
  const all = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, n) => `${number(n)} 0 R`).join(' ')}] >>`,
    ...objects,
    ...pages.flatMap((operators, n) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources ${resources}
          /Annots [${annotations}] /Contents ${number(n) + 1} 0 R >>`,
      stream(operators.flat(2).join('\n')),
    ]),
  ];
  let [body, table] = ['%PDF-1.4\n', `xref\n0 ${all.length + 1}\n0000000000 65535 f \n`];
  for (const [n, object] of all.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${n + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${body}${table}trailer\n<< /Size ${all.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${body.length}\n%%EOF\n`;
}
