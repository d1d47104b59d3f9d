/** `<ask-book>` as a component. It sets properties and listens for events itself, since React 18 does neither. */
import { type CSSProperties, createElement, forwardRef, useEffect, useImperativeHandle, useRef } from 'react';
import '../widget.js';
import type { AskBookElement, AskBookEventMap } from '../types/widget.js';
import type { AskBookAttributes } from './jsx.js';
import { useStable } from './use-stable.js';

export interface AskBookProps
  extends
    Omit<AskBookAttributes, 'user-id' | 'book-id' | 'labels-url' | 'planner' | 'overlay' | 'selection-only'>,
    Pick<AskBookElement, 'options' | 'labels' | 'suggestions' | 'reader'> {
  userId?: string;
  bookId?: string;
  labelsUrl?: string;
  planner?: boolean;
  overlay?: boolean;
  selectionOnly?: boolean;
  id?: string;
  lang?: string;
  className?: string;
  style?: CSSProperties;
  onOpen?: (event: AskBookEventMap['askbook:open']) => void;
  onClose?: (event: AskBookEventMap['askbook:close']) => void;
  onAnswer?: (event: AskBookEventMap['askbook:answer']) => void;
  onRating?: (event: AskBookEventMap['askbook:rating']) => void;
  /** Cancel the event to go to its `detail.url` through your router. */
  onNavigate?: (event: AskBookEventMap['askbook:navigate']) => void;
  onError?: (event: AskBookEventMap['askbook:error']) => void;
}

/** Its `ref` is the element, with `open`, `close`, `ask` and `study`. */
export const AskBook = forwardRef<AskBookElement, AskBookProps>(function AskBook(props, ref) {
  const { options, labels, suggestions, reader, onOpen, onClose, onAnswer, onRating, onNavigate, onError, ...rest } =
    props;
  const element = useRef<AskBookElement>(null);
  useImperativeHandle(ref, () => element.current!, []);

  // The options are kept apart, so that new labels do not open the book again.
  const properties = useStable({ labels, suggestions, reader });
  const bookOptions = useStable(options);
  useEffect(() => void (element.current!.options = bookOptions), [bookOptions]);
  useEffect(() => void Object.assign(element.current!, properties), [properties]);

  useEffect(() => {
    const handlers = {
      open: onOpen,
      close: onClose,
      answer: onAnswer,
      rating: onRating,
      navigate: onNavigate,
      error: onError,
    };
    const listening = new AbortController();
    for (const [name, handler] of Object.entries(handlers)) {
      if (handler)
        element.current!.addEventListener(`askbook:${name}`, handler as EventListener, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [onOpen, onClose, onAnswer, onRating, onNavigate, onError]);

  const { userId, bookId, labelsUrl, planner, overlay, selectionOnly, className, ...attributes } = rest;
  return createElement('ask-book', {
    ...attributes,
    ref: element,
    class: className,
    'user-id': userId,
    'book-id': bookId,
    'labels-url': labelsUrl,
    planner: planner === false ? 'false' : undefined,
    overlay: overlay ? '' : undefined,
    'selection-only': selectionOnly ? '' : undefined,
  });
});
