//! A small book, and ways to index and search it.

use askbook_core::*;
use askbook_protocol::*;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn page(id: &str, content: &str) -> Document {
    Document { url: format!("/docs/{}", id.trim_end_matches(".md")), ..Document::new(id, content) }
}

pub fn robot_book() -> Vec<Document> {
    let mut pages = vec![
        page(
            "sensors/lidar.md",
            "# Lidar\n\nA lidar measures distance by timing pulses of laser light. A spinning mirror sweeps the beam \
             around the robot many times a second.\n\n## Price\n\nA hobby lidar is cheap, at about the cost of a good \
             dinner, while one for a car is expensive and needs its own cooling.",
        ),
        page(
            "sensors/gyroscope.md",
            "# Gyroscope\n\nA gyroscope measures how fast the robot turns. Its reading drifts with temperature, so \
             calibrate it at every start.\n\n## Price\n\nA gyroscope is cheap, since every phone has one. It is seldom \
             expensive enough to matter in a budget, and a spare costs little.",
        ),
        page(
            "software/checks.md",
            "# Checks\n\nRun the checks before each start of the motors, and stop if any of them fails with E0382.\n\n\
             ```python\nif name.startswith('arm'):\n    check_tool_call(maxSpeed)\n```",
        ),
        page(
            "power.md",
            "# Batteries\n\nStore a lithium battery half full and never charge it below freezing. Check each tool \
             before you call for a charger, since a swollen battery can catch fire.",
        ),
    ];
    pages[0].tags = vec!["optical".into()];
    pages[1].metadata.insert("level".into(), "basic".into());
    pages
}

/// Stands in for a model: words that mean the same land on the same dimension.
pub struct Thesaurus;

impl Thesaurus {
    pub fn vector(text: &str) -> Vec<f32> {
        let mut vector = vec![0.0; 256];
        for term in Analyzer::new("en").terms(&text.replace("accumulator", "battery").replace("blaze", "fire")) {
            for (at, value) in vector.iter_mut().enumerate() {
                *value += if content_hash(format!("{term}{at}").as_bytes()).is_multiple_of(2) { 1.0 } else { -1.0 };
            }
        }
        vector[0] += 0.01;
        vector
    }
}

impl Embedder for Thesaurus {
    async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
        Ok(Self::vector(text))
    }
}

pub fn embedded(document: Document) -> ChunkedDocument {
    let mut chunked = ChunkedDocument::new(document, &ChunkOptions::default());
    let vector = |passage: &Passage| QuantizedVector::new(&Thesaurus::vector(&passage.embedding_text())).unwrap();
    chunked.vectors = chunked.passages.iter().map(vector).collect();
    chunked
}

pub fn files_of(documents: Vec<Document>) -> Vec<IndexFile> {
    let part = EncoderPart { name: "weights".into(), bytes: vec![1, 2, 3], eager: true };
    let options = BuildOptions {
        language: detect_language(&documents),
        embeddings: Some(Embeddings { model: "thesaurus".into(), parts: vec![part], ..Embeddings::default() }),
        ..BuildOptions::default()
    };
    build_index(&documents.into_iter().map(embedded).collect::<Vec<_>>(), &[], &options).unwrap()
}

pub fn open(documents: Vec<Document>) -> Index<MemoryFiles> {
    pollster::block_on(Index::open(MemoryFiles(files_of(documents)))).unwrap()
}

pub fn open_memory(index: &MemoryIndex) -> Index<MemoryFiles> {
    pollster::block_on(Index::open(MemoryFiles(index.files().unwrap()))).unwrap()
}

pub fn queries(question: &str, options: &SearchOptions) -> Vec<WeightedQuery> {
    [question].into_iter().chain(options.queries.iter().map(String::as_str)).map(Into::into).collect()
}

pub fn keyword_search(index: &Index<MemoryFiles>, question: &str, options: &SearchOptions) -> SearchResult {
    pollster::block_on(index.search(&queries(question, options), &options.ranking, None::<&NoEmbedder>)).unwrap()
}

pub fn hybrid_search(index: &Index<MemoryFiles>, question: &str, options: &SearchOptions) -> SearchResult {
    pollster::block_on(index.search(&queries(question, options), &options.ranking, Some(&Thesaurus))).unwrap()
}

pub fn ids(result: &SearchResult) -> Vec<&str> {
    result.hits.iter().map(|hit| hit.passage.id.as_str()).collect()
}

pub fn ranked(ranking: RankingOptions) -> SearchOptions {
    SearchOptions { ranking, ..SearchOptions::default() }
}
