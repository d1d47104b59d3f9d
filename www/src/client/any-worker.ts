/** The script of the worker for any other wasm. */
import { bindingsOf } from './any-engine.js';
import { serve } from './serve.js';

serve(bindingsOf);
