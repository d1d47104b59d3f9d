/** Checks what a site gives `<ask-book>`. The library has the rules and the error, so the panel need not bring copies. */
import { ruleFor } from '../options/index.js';
import * as is from '../options/rules.js';
import { STUDY_ACTIONS } from '../options/study.js';
import { check } from './check.js';

/** Each gives a plain copy, or throws `invalid_option`. */
export const elementChecks = {
  reader: (reader: unknown, path: string): unknown => check(ruleFor('Reader'), reader ?? {}, path),

  /** The widget chooses the conversation, knows the reader, and cannot show JSON. */
  ask: (options: unknown): unknown =>
    check(ruleFor('AskOptions', { sessionId: undefined, reader: undefined, json: undefined }), options, 'options'),

  study(action: unknown, options: unknown): unknown {
    check(is.oneOf(STUDY_ACTIONS), action, 'action');
    return check(is.options({ page: is.name, ...(action !== 'quiz' && { language: is.name }) }), options, 'options');
  },
};
