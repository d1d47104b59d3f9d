// The sample book as a Docusaurus site. Run `npm run build` in the repository, then `npm install` and `npm start` here.
import rehypeKatex from 'rehype-katex';
import remarkMath from 'remark-math';

export default {
  title: 'A Small Book of Robotics',
  url: 'https://example.org',
  baseUrl: '/robotics/',
  future: { v4: { removeLegacyPostBuildHeadAttribute: true }, faster: true },

  // This line is all that Askbook needs. Without `search`, the navbar keeps the site's own search.
  plugins: [['askbook/docusaurus', { search: true }]],

  presets: [
    [
      'classic',
      {
        docs: { path: '../book', remarkPlugins: [remarkMath], rehypePlugins: [rehypeKatex] },
        blog: false,
      },
    ],
  ],
  clientModules: ['./src/katex.css'],
  themeConfig: {
    navbar: { title: 'A Small Book of Robotics', items: [{ type: 'doc', docId: 'introduction', label: 'Read' }] },
    colorMode: { respectPrefersColorScheme: true },
  },
};
