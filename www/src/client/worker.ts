/** The script of the worker that most readers get. It holds only the bindings of the wasm that comes in parts. */
import * as split from '../wasm/client_split.js';
import { serve } from './serve.js';

serve(() => split);
