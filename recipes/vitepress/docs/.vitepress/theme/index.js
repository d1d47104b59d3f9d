import 'askbook/widget';
import { inBrowser, withBase } from 'vitepress';
import DefaultTheme from 'vitepress/theme';
import './askbook.css';

export default {
  extends: DefaultTheme,
  enhanceApp({ router }) {
    if (!inBrowser) return;
    const chat = document.createElement('ask-book');
    chat.setAttribute('index', withBase('/askbook/'));
    chat.addEventListener('askbook:navigate', (event) => {
      event.preventDefault();
      router.go(event.detail.url);
    });
    document.body.append(chat);
  },
};
