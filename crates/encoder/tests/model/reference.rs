//! all-MiniLM-L6-v2 against the answers of Hugging Face's tokenizer and onnxruntime, from `reference/generate.py`.

use std::sync::LazyLock;

use askbook_encoder::is_english_only;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Folder, dot, embed, load};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Texts {
    questions: Vec<String>,
    passages: Vec<String>,
    tokenizer_cases: Vec<String>,
}

#[derive(Deserialize)]
struct Answers {
    settings: Value,
    ids: Vec<String>,
    planes: String,
}

static FOLDER: LazyLock<Folder> = LazyLock::new(Folder::minilm);
static TEXTS: LazyLock<Texts> =
    LazyLock::new(|| serde_json::from_str(include_str!("../reference/texts.json")).unwrap());

fn reference_vectors() -> Vec<Vec<f32>> {
    let values = include_bytes!("../reference/vectors.bin").as_chunks().0.chunks(384);
    values.map(|vector| vector.iter().map(|&bytes| half::f16::from_le_bytes(bytes).to_f32()).collect()).collect()
}

fn spaced(numbers: impl IntoIterator<Item = u32>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn token_ids_match_for_every_text_and_every_character() {
    for Answers { settings, ids, planes } in
        serde_json::from_str::<Vec<_>>(include_str!("../reference/ids.json")).unwrap()
    {
        let model = FOLDER.clone().with("tokenizer_config.json", settings.clone()).model();
        let texts = TEXTS.tokenizer_cases.iter().chain(&TEXTS.passages);
        assert_eq!(texts.map(|text| spaced(model.tokenize(text))).collect::<Vec<_>>(), ids, "with {settings}");

        let digest = |plane: u32| {
            let characters = (plane << 16..(plane + 1) << 16).filter_map(char::from_u32);
            let text: String = characters.flat_map(|character| ['a', character, 'b', ' ']).collect();
            model.tokenize(&text).into_iter().fold(0_u32, |digest, id| digest.wrapping_mul(31).wrapping_add(id))
        };
        assert_eq!(spaced((0..17).map(digest)), planes, "with {settings}");
    }
}

#[test]
fn passage_vectors_match() {
    let encoder = FOLDER.model().passage_encoder();
    for (text, expected) in TEXTS.questions.iter().chain(&TEXTS.passages).zip(reference_vectors()) {
        let cosine = dot(&encoder.embed(text), &expected);
        assert!((0.998..1.0005).contains(&cosine), "{cosine} for {text}");
    }
}

#[test]
fn first_token_pooling_matches() {
    let pooling = json!({ "pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false });
    let encoder = FOLDER.clone().with("1_Pooling/config.json", pooling).model().passage_encoder();
    let cosine = dot(&encoder.embed(&TEXTS.questions[0]), reference_vectors().last().unwrap());
    assert!(cosine > 0.998, "{cosine}");
}

#[test]
fn query_vectors_match_within_the_download_budget() {
    let parts = FOLDER.model().query_parts(TEXTS.passages.iter().map(String::as_str));
    let eager: usize = parts.iter().filter(|part| part.eager).map(|part| part.bytes.len()).sum();
    assert!(eager < 7_100_000, "{eager} bytes");

    let mut encoder = load(&parts).unwrap();
    let cases = TEXTS.questions.iter().zip(reference_vectors());
    let cosines: Vec<f32> =
        cases.map(|(text, expected)| dot(&embed(&mut encoder, &parts, text).unwrap(), &expected)).collect();
    assert!(cosines.iter().sum::<f32>() / cosines.len() as f32 > 0.98, "{cosines:?}");
    assert!(cosines.iter().all(|&cosine| cosine > 0.96), "{cosines:?}");
}

#[test]
fn the_model_is_english_only_and_that_needs_no_weights() {
    let folder = FOLDER.clone().without("model.safetensors");
    assert!(is_english_only(|path| folder.0.get(path).cloned()).unwrap());
}
