/** `<ask-book>` as a component. It sets properties and listens for events itself, since React 18 does neither. */
import { type CSSProperties, createElement, forwardRef, useEffect, useImperativeHandle, useRef } from 'react';
import '../widget.js';
import type { AskBookElement, AskBookEventMap } from '../types/widget.js';
import type { AskBookAttributes } from './jsx.js';
import { useStable } from './use-stable.js';

/** The props of `AskBook`: the widget's attributes, properties and events, in camel case. */
export interface AskBookProps
  extends
    Omit<AskBookAttributes, 'user-id' | 'book-id' | 'labels-url' | 'planner' | 'overlay' | 'selection-only'>,
    Pick<AskBookElement, 'options' | 'labels' | 'suggestions' | 'reader'> {
  /** The id of the signed-in user, each of whom gets a separate history and background. */
  userId?: string;
  /** The name under which the history is stored. Default: the index's address. */
  bookId?: string;
  /** The URL of a JSON file with your own texts for the widget. */
  labelsUrl?: string;
  /** False keeps the model from searching and reading further before it answers. Default: true. */
  planner?: boolean;
  /** True lays the chat over the page. Otherwise the page narrows to make room. Default: false. */
  overlay?: boolean;
  /** True turns the switch "From the selection alone" on at the start. Default: false. */
  selectionOnly?: boolean;
  /** The element's `id`. */
  id?: string;
  /** The language of the widget's own texts, as a tag such as `de`. Default: the page's. */
  lang?: string;
  /** The element's CSS class. */
  className?: string;
  /** The element's inline style. */
  style?: CSSProperties;
  /** Called when the chat opens. */
  onOpen?: (event: AskBookEventMap['askbook:open']) => void;
  /** Called when the chat closes. */
  onClose?: (event: AskBookEventMap['askbook:close']) => void;
  /** Called when an answer ends, whether it is complete, stopped or failed. */
  onAnswer?: (event: AskBookEventMap['askbook:answer']) => void;
  /** Called when the reader gives a rating, takes it back, or sends a comment with it. */
  onRating?: (event: AskBookEventMap['askbook:rating']) => void;
  /**
   * Called when the reader chooses "Open in book" or a search result. Cancel the event to go to its `detail.url`
   * through your router.
   */
  onNavigate?: (event: AskBookEventMap['askbook:navigate']) => void;
  /** Called when the chat's code or its book could not be loaded. */
  onError?: (event: AskBookEventMap['askbook:error']) => void;
}

/**
 * The widget as a component, which takes `AskBookProps`. Its `ref` is the element, with `open`, `close`, `ask` and
 * `study`.
 */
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
