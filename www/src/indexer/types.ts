/** What the indexer takes and gives when a program, such as the Docusaurus plugin, calls it. */
export type {
  ContentsEntry,
  IndexJob,
  IndexProgress,
  Page,
  Remote as RemoteEmbeddings,
  Report as IndexReport,
} from '../protocol/types.js';
