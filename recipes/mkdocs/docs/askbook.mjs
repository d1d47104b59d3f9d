// In mkdocs.yml: extra_javascript: [askbook.mjs]
import './askbook-code/widget.js';

const chat = document.createElement('ask-book');
chat.setAttribute('index', new URL('askbook/', import.meta.url));
document.body.append(chat);
