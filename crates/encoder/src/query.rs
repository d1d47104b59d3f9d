//! Embeds questions from downloaded parts.

use std::collections::BTreeSet;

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

/// The 4-bit encoder that browsers run. It starts empty, and names the parts that it needs.
#[derive(Default)]
pub struct QueryEncoder(Stage);

#[derive(Default)]
enum Stage {
    #[default]
    Empty,
    /// The header has come. Each further part is read as it arrives, so that its download can be freed.
    Loading {
        header: Header,
        layers: Vec<Option<Layer>>,
        book: Option<TokenRows>,
    },
    Ready(Loaded),
}

impl QueryEncoder {
    /// The parts to add before `text` can be embedded. Adding them may show that more are missing.
    pub fn missing_parts(&self, text: &str) -> Vec<String> {
        match &self.0 {
            Stage::Empty => vec![MODEL_PART.into()],
            Stage::Loading { layers, book, .. } => {
                let layers = (0..layers.len()).filter(|&index| layers[index].is_none()).map(parts::layer_name);
                layers.chain(book.is_none().then(|| BOOK_PART.into())).collect()
            }
            Stage::Ready(model) => model.missing_shards(&model.windows(text)).map(parts::shard_name).collect(),
        }
    }

    /// Takes a part that was missing. One that is damaged changes nothing, and stays missing.
    pub fn add_part(&mut self, name: &str, bytes: &[u8]) -> Result<(), DamagedPart> {
        self.read_part(name, bytes).ok_or_else(|| DamagedPart { name: name.into() })?;
        self.0 = match std::mem::take(&mut self.0) {
            Stage::Loading { header, layers, book: Some(book) } if layers.iter().all(Option::is_some) => {
                Stage::Ready(Loaded::new(header, layers.into_iter().flatten().collect(), book))
            }
            stage => stage,
        };
        Ok(())
    }

    fn read_part(&mut self, name: &str, bytes: &[u8]) -> Option<()> {
        match &mut self.0 {
            Stage::Empty => {
                let header = parts::read_header(bytes)?;
                self.0 =
                    Stage::Loading { layers: (0..header.shape.layers).map(|_| None).collect(), book: None, header };
            }
            Stage::Loading { header, book, .. } if name == BOOK_PART => {
                *book = Some(parts::read_token_rows(bytes, &header.shape, header.tokenizer.vocabulary.len())?);
            }
            Stage::Loading { header, layers, .. } => {
                let index = (0..layers.len()).find(|&index| parts::layer_name(index) == name)?;
                layers[index] = Some(parts::read_layer(bytes, &header.shape)?);
            }
            Stage::Ready(model) => model.add_shard(name, bytes)?,
        }
        Some(())
    }

    /// The unit vector for `text`, once no part is missing for it.
    ///
    /// Text longer than the model's window (about 190 words for MiniLM) is embedded in several. Past four windows,
    /// four stand for the whole: the first, the last and two evenly between.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>, DamagedPart> {
        self.loaded().and_then(|model| model.embed(text)).ok_or_else(|| DamagedPart { name: MODEL_PART.into() })
    }

    /// How many tokens `text` has, without the opening and closing tokens.
    pub fn count_tokens(&self, text: &str) -> usize {
        self.loaded().map_or(0, |model| model.tokenizer.encode(text).len())
    }

    /// Whether the model has `word` as a single token.
    pub fn knows_word(&self, word: &str) -> bool {
        self.loaded()
            .is_some_and(|model| matches!(model.tokenizer.encode(word)[..], [id] if id != model.tokenizer.unknown))
    }

    fn loaded(&self) -> Option<&Loaded> {
        if let Stage::Ready(model) = &self.0 { Some(model) } else { None }
    }
}

/// A model that lacks only the shards of rare tokens. Its weights stay packed in memory.
struct Loaded {
    tokenizer: Tokenizer,
    frame: Frame,
    network: Network,
    book: TokenRows,
    shards: Vec<Option<TokenRows>>,
}

impl Loaded {
    fn new(Header { shape, tokenizer, frame, embeddings }: Header, layers: Vec<Layer>, book: TokenRows) -> Self {
        let shards = (0..tokenizer.vocabulary.len().div_ceil(SHARD_ROWS)).map(|_| None).collect();
        Self { tokenizer, frame, network: Network { shape, embeddings, layers }, book, shards }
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
        Some((self.shards[id as usize / SHARD_ROWS].as_ref()?, id as usize % SHARD_ROWS))
    }

    fn missing_shards(&self, windows: &[Vec<u32>]) -> impl Iterator<Item = usize> + use<> {
        let missing = windows.iter().flatten().filter(|&&id| self.locate(id).is_none());
        missing.map(|&id| id as usize / SHARD_ROWS).collect::<BTreeSet<_>>().into_iter()
    }

    fn add_shard(&mut self, name: &str, bytes: &[u8]) -> Option<()> {
        let shard = (0..self.shards.len()).find(|&shard| parts::shard_name(shard) == name)?;
        let tokens = self.tokenizer.vocabulary.len();
        let expected = shard * SHARD_ROWS..tokens.min((shard + 1) * SHARD_ROWS);
        let rows = parts::read_token_rows(bytes, &self.network.shape, tokens)?;
        rows.ids.iter().map(|&id| id as usize).eq(expected).then(|| self.shards[shard] = Some(rows))
    }

    fn embed(&self, text: &str) -> Option<Vec<f32>> {
        let windows = self.windows(text);
        if self.missing_shards(&windows).next().is_some() {
            return None;
        }
        let vector = self.network.embed(&windows, &|id, output| {
            let (table, row) = self.locate(id).expect("no shard is missing");
            table.rows.read_row(row, output);
        });
        // Weights that are wrong but well formed show only here, when they overflow.
        let is_unit = (0.99..1.01).contains(&vector.iter().map(|value| value * value).sum::<f32>());
        is_unit.then_some(vector)
    }
}
