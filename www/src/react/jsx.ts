/** Lets JSX hold the custom elements themselves. */
import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { AskBookElement } from '../types/widget.js';

/** The attributes of `<ask-book>`. */
export interface AskBookAttributes {
  index?: string;
  endpoint?: string;
  model?: string;
  provider?: string;
  planner?: 'false';
  report?: string;
  mcp?: string;
  'user-id'?: string;
  'book-id'?: string;
  'labels-url'?: string;
  launcher?: 'none';
  theme?: 'light' | 'dark';
  content?: string;
  overlay?: boolean | '';
  'selection-only'?: boolean | '';
  shortcut?: string;
}

type Props<Element> = DetailedHTMLProps<HTMLAttributes<Element>, Element>;

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- React declares its elements in one.
  namespace JSX {
    interface IntrinsicElements {
      'ask-book': Props<AskBookElement> &
        AskBookAttributes &
        Pick<AskBookElement, 'options' | 'labels' | 'suggestions' | 'reader'>;
      'ask-book-search': Props<HTMLElement>;
    }
  }
}
