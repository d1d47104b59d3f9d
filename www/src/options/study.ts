/** The actions of `element.study`, in the order in which they are offered. */
import type { StudyAction } from '../types/widget.js';

export const STUDY_ACTIONS: StudyAction[] = ['quiz', 'translate', 'adapt'];
