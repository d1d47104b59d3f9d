/** The part of Temml that we use. The build copies the library itself to `temml.js`. */

export interface MathTree {
  attributes?: Record<string, string>;
  style?: Record<string, string>;
  children?: MathTree[];
  toNode(): Node;
}

declare const temml: {
  __renderToMathMLTree(
    tex: string,
    options: { displayMode: boolean; throwOnError: boolean; trust: boolean; maxSize: [em: number, points: number] },
  ): MathTree;
};
export default temml;
