//! Embeds questions from downloaded parts.

use std::sync::OnceLock;

use futures_util::TryStreamExt;
use futures_util::stream::FuturesUnordered;

use crate::network::{Frame, Layer, Network};
use crate::parts::{self, BOOK_PART, Header, MODEL_PART, SHARD_ROWS, TokenRows};
use crate::tokenizer::Tokenizer;

/// The most windows that one question costs.
const MAX_WINDOWS: usize = 4;

/// A part does not hold what its name promises.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the encoder part \"{name}\" is damaged or from another version of Askbook; build the index again")]
pub struct DamagedPart {
    /// The name that was fetched.
    pub name: String,
}

/// Why a [`QueryEncoder`] could not load or embed. Either call can be tried again.
#[derive(Debug, thiserror::Error)]
pub enum QueryError<E> {
    /// The caller's `fetch` failed.
    #[error(transparent)]
    Fetch(E),
    /// A part arrived, but cannot be used.
    #[error(transparent)]
    Damaged(#[from] DamagedPart),
}

/// The 4-bit encoder that browsers run. Its weights stay packed in memory.
pub struct QueryEncoder {
    tokenizer: Tokenizer,
    frame: Frame,
    network: Network,
    book: TokenRows,
    shards: Vec<OnceLock<TokenRows>>,
}

impl QueryEncoder {
    /// Fetches the eager parts by name: one first, then the rest at once.
    pub async fn load<E>(fetch: impl AsyncFn(&str) -> Result<Vec<u8>, E>) -> Result<Self, QueryError<E>> {
        let loading = Loading::new(&fetch(MODEL_PART).await.map_err(QueryError::Fetch)?)?;
        let parts = (0..=loading.layers.len()).map(async |index| -> Result<(), QueryError<E>> {
            let name = loading.name(index);
            let bytes = fetch(&name).await.map_err(QueryError::Fetch)?;
            Ok(loading.accept(index, &bytes).ok_or(DamagedPart { name })?)
        });
        parts.collect::<FuturesUnordered<_>>().try_collect::<()>().await?;
        Ok(loading.finish()?)
    }

    /// The unit vector for `text`. Shards with rare tokens are fetched at once, and kept.
    ///
    /// Text longer than the model's window (about 190 words for MiniLM) is embedded in several. Past four windows,
    /// four stand for the whole: the first, the last and two evenly between.
    pub async fn embed<E>(
        &self,
        text: &str,
        fetch: impl AsyncFn(&str) -> Result<Vec<u8>, E>,
    ) -> Result<Vec<f32>, QueryError<E>> {
        let windows = self.windows(text);
        let shards = self.missing_shards(&windows).into_iter().map(async |shard| -> Result<(), QueryError<E>> {
            let bytes = fetch(&parts::shard_name(shard)).await.map_err(QueryError::Fetch)?;
            Ok(self.accept_shard(shard, &bytes)?)
        });
        shards.collect::<FuturesUnordered<_>>().try_collect::<()>().await?;
        Ok(self.run(&windows)?)
    }

    /// The length of the vectors.
    pub fn dimensions(&self) -> usize {
        self.network.shape.hidden
    }

    /// How many tokens `text` has, without the opening and closing tokens.
    pub fn count_tokens(&self, text: &str) -> usize {
        self.tokenizer.encode(text).len()
    }

    /// Whether the model has `word` as a single token.
    pub fn knows_word(&self, word: &str) -> bool {
        matches!(self.tokenizer.encode(word)[..], [id] if id != self.tokenizer.unknown)
    }

    fn windows(&self, text: &str) -> Vec<Vec<u32>> {
        let mut windows = self.frame.windows(&self.tokenizer.encode(text), self.network.shape.window);
        if windows.len() > MAX_WINDOWS {
            let last = windows.len() - 1;
            for index in 1..MAX_WINDOWS {
                windows.swap(index, index * last / (MAX_WINDOWS - 1));
            }
            windows.truncate(MAX_WINDOWS);
        }
        windows
    }

    /// The table that holds a token's row, and the row's place in it.
    fn locate(&self, id: u32) -> Option<(&TokenRows, usize)> {
        if let Ok(row) = self.book.ids.binary_search(&id) {
            return Some((&self.book, row));
        }
        Some((self.shards[id as usize / SHARD_ROWS].get()?, id as usize % SHARD_ROWS))
    }

    fn missing_shards(&self, windows: &[Vec<u32>]) -> Vec<usize> {
        let mut is_missing = vec![false; self.shards.len()];
        for &id in windows.iter().flatten().filter(|&&id| self.locate(id).is_none()) {
            is_missing[id as usize / SHARD_ROWS] = true;
        }
        (0..self.shards.len()).filter(|&shard| is_missing[shard]).collect()
    }

    fn accept_shard(&self, shard: usize, bytes: &[u8]) -> Result<(), DamagedPart> {
        let tokens = self.tokenizer.vocabulary.len();
        let expected = shard * SHARD_ROWS..tokens.min((shard + 1) * SHARD_ROWS);
        let rows = parts::read_token_rows(bytes, &self.network.shape, tokens)
            .filter(|rows| rows.ids.iter().map(|&id| id as usize).eq(expected))
            .ok_or_else(|| DamagedPart { name: parts::shard_name(shard) })?;
        // A question that was embedded at the same time may have brought the same shard.
        self.shards[shard].get_or_init(|| rows);
        Ok(())
    }

    fn run(&self, windows: &[Vec<u32>]) -> Result<Vec<f32>, DamagedPart> {
        let vector = self.network.embed(windows, &|id, output| {
            let (table, row) = self.locate(id).expect("the shards were just fetched");
            table.rows.read_row(row, output);
        });
        // Weights that are wrong but well formed show only here, when they overflow.
        let is_unit = (0.99..1.01).contains(&vector.iter().map(|value| value * value).sum::<f32>());
        is_unit.then_some(vector).ok_or_else(|| DamagedPart { name: MODEL_PART.into() })
    }
}

/// The eager parts as they arrive, in any order. Each is read at once, so its download can be freed.
struct Loading {
    header: Header,
    layers: Vec<OnceLock<Layer>>,
    book: OnceLock<TokenRows>,
}

impl Loading {
    fn new(bytes: &[u8]) -> Result<Self, DamagedPart> {
        let header = parts::read_header(bytes).ok_or_else(|| DamagedPart { name: MODEL_PART.into() })?;
        Ok(Self { layers: (0..header.shape.layers).map(|_| OnceLock::new()).collect(), book: OnceLock::new(), header })
    }

    /// Parts are numbered by layer, and the book's comes last.
    fn name(&self, index: usize) -> String {
        if index < self.layers.len() { parts::layer_name(index) } else { BOOK_PART.into() }
    }

    fn accept(&self, index: usize, bytes: &[u8]) -> Option<()> {
        let Header { shape, tokenizer, .. } = &self.header;
        match self.layers.get(index) {
            Some(layer) => layer.set(parts::read_layer(bytes, shape)?).ok(),
            None => self.book.set(parts::read_token_rows(bytes, shape, tokenizer.vocabulary.len())?).ok(),
        }
    }

    fn finish(self) -> Result<QueryEncoder, DamagedPart> {
        let Header { shape, tokenizer, frame, embeddings } = self.header;
        let layers = self.layers.into_iter().filter_map(OnceLock::into_inner).collect();
        Ok(QueryEncoder {
            shards: (0..tokenizer.vocabulary.len().div_ceil(SHARD_ROWS)).map(|_| OnceLock::new()).collect(),
            book: self.book.into_inner().ok_or_else(|| DamagedPart { name: BOOK_PART.into() })?,
            network: Network { shape, embeddings, layers },
            tokenizer,
            frame,
        })
    }
}
