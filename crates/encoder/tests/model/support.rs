//! Model folders in memory, and short ways to run the encoders.

use std::collections::BTreeMap;
use std::path::Path;

use askbook_encoder::{DamagedPart, MODEL_FILES, Model, ModelError, Part, QueryEncoder};
use safetensors::tensor::{Dtype, TensorView};
use serde_json::{Value, json};

/// A model's files, by path.
#[derive(Clone)]
pub struct Folder(pub BTreeMap<&'static str, Vec<u8>>);

/// Tensors by name, each a shape and its values.
pub type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

impl Folder {
    pub fn minilm() -> Self {
        let tools = std::env::var("ASKBOOK_TOOLS").unwrap_or(".tools".into());
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(tools).join("models/all-MiniLM-L6-v2");
        assert!(folder.join("model.safetensors").exists(), "the model is missing; `npm test` downloads it");
        let read = |path| Some((path, std::fs::read(folder.join(path)).ok()?));
        Self(MODEL_FILES.iter().filter_map(|file| read(file.path)).collect())
    }

    /// One layer with random weights, a window of 16 tokens, and a vocabulary that fills three shards.
    pub fn tiny() -> Self {
        let mut folder = Self(BTreeMap::from([("vocab.txt", tiny_vocabulary().join("\n").into_bytes())]));
        let config = json!({
            "model_type": "bert", "hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2,
            "num_hidden_layers": 1, "max_position_embeddings": 16,
        });
        folder.0.insert("config.json", config.to_string().into_bytes());
        folder.with_tensors(&tiny_tensors(), Dtype::F32)
    }

    /// Sets keys of a JSON file, or makes the file.
    pub fn with(mut self, path: &'static str, changes: Value) -> Self {
        let mut value: Value = self.0.get(path).map_or(Value::Null, |bytes| serde_json::from_slice(bytes).unwrap());
        match (&mut value, changes) {
            (Value::Object(keys), Value::Object(changes)) => keys.extend(changes),
            (value, changes) => *value = changes,
        }
        self.0.insert(path, value.to_string().into_bytes());
        self
    }

    pub fn without(mut self, path: &str) -> Self {
        self.0.remove(path);
        self
    }

    pub fn with_tensors(mut self, tensors: &Tensors, dtype: Dtype) -> Self {
        let encode = |&value: &f32| match dtype {
            Dtype::F16 => half::f16::from_f32(value).to_le_bytes().to_vec(),
            Dtype::BF16 => half::bf16::from_f32(value).to_le_bytes().to_vec(),
            _ => value.to_le_bytes().to_vec(),
        };
        let data: Vec<Vec<u8>> = tensors.values().map(|(_, values)| values.iter().flat_map(encode).collect()).collect();
        let views = tensors.iter().zip(&data);
        let views =
            views.map(|((name, (shape, _)), data)| (name, TensorView::new(dtype, shape.clone(), data).unwrap()));
        self.0.insert("model.safetensors", safetensors::serialize(views, None).unwrap());
        self
    }

    pub fn open(&self) -> Result<Model, ModelError> {
        Model::from_files(|path| self.0.get(path).cloned())
    }

    pub fn model(&self) -> Model {
        self.open().unwrap()
    }
}

/// Special tokens, letters, continuing letters, then the words w0 to w299.
pub fn tiny_vocabulary() -> Vec<String> {
    let special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"].map(String::from);
    let letters = ["", "##"].into_iter().flat_map(|prefix| ('a'..='z').map(move |letter| format!("{prefix}{letter}")));
    special.into_iter().chain(letters).chain((0..300).map(|number| format!("w{number}"))).collect()
}

pub fn tiny_tensors() -> Tensors {
    let (mut tensors, mut state) = (Tensors::new(), 1_u32);
    // Our own generator, because the frozen fixture depends on these values.
    let mut add = |name: String, shape: &[usize], centre: f32, spread: f32| {
        let values = (0..shape.iter().product()).map(|_| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            centre + spread * (state as i32 as f32 / 2_147_483_648.0)
        });
        tensors.insert(name, (shape.to_vec(), values.collect()));
    };
    for (name, rows, spread) in [("word", tiny_vocabulary().len(), 1.0), ("position", 16, 0.2), ("token_type", 2, 0.1)]
    {
        add(format!("embeddings.{name}_embeddings.weight"), &[rows, 64], 0.0, spread);
    }
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        add(format!("{name}.LayerNorm.weight"), &[64], 1.0, 0.2);
        add(format!("{name}.LayerNorm.bias"), &[64], 0.0, 0.1);
    }
    for (name, rows, columns) in [
        ("attention.self.query", 64, 64),
        ("attention.self.key", 64, 64),
        ("attention.self.value", 64, 64),
        ("attention.output.dense", 64, 64),
        ("intermediate.dense", 128, 64),
        ("output.dense", 64, 128),
    ] {
        add(format!("encoder.layer.0.{name}.weight"), &[rows, columns], 0.0, 0.2);
        add(format!("encoder.layer.0.{name}.bias"), &[rows], 0.0, 0.1);
    }
    tensors
}

pub fn find<'a>(parts: &'a [Part], name: &str) -> &'a [u8] {
    parts.iter().find(|part| part.name == name).map_or(&[], |part| &part.bytes)
}

/// Adds the parts that `text` needs, and gives their names in the rounds in which they were asked for.
pub fn supply(encoder: &mut QueryEncoder, parts: &[Part], text: &str) -> Result<Vec<Vec<String>>, DamagedPart> {
    let mut rounds = Vec::new();
    while let names @ [_, ..] = &encoder.missing_parts(text)[..] {
        names.iter().try_for_each(|name| encoder.add_part(name, find(parts, name)))?;
        rounds.push(names.to_vec());
    }
    Ok(rounds)
}

pub fn load(parts: &[Part]) -> Result<QueryEncoder, DamagedPart> {
    let mut encoder = QueryEncoder::default();
    supply(&mut encoder, parts, "")?;
    Ok(encoder)
}

pub fn embed(encoder: &mut QueryEncoder, parts: &[Part], text: &str) -> Result<Vec<f32>, DamagedPart> {
    supply(encoder, parts, text)?;
    encoder.embed(text)
}

pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    assert_eq!(left.len(), right.len());
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}
