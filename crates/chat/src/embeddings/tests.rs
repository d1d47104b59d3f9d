use pollster::block_on;
use serde_json::json;

use super::*;
use crate::Fault;
use crate::testing::{Scripted, Server, status};

fn service(model: &str) -> RemoteEmbeddings {
    RemoteEmbeddings { endpoint: "https://llm.example/v1".into(), model: model.into(), ..RemoteEmbeddings::default() }
}

/// Lists the vectors backwards, as a server may.
fn reply(vectors: &[&[f64]]) -> Scripted {
    let data = vectors.iter().enumerate().rev().map(|(index, vector)| json!({"index": index, "embedding": vector}));
    status(200, &json!({"data": data.collect::<Vec<_>>()}).to_string())
}

fn batch(count: usize) -> Scripted {
    reply(&vec![&[1.0, 0.0][..]; count])
}

fn sizes(server: &Server) -> Vec<usize> {
    server.bodies().iter().map(|body| body["input"].as_array().unwrap().len()).collect()
}

#[test]
fn orders_cuts_and_renormalises() {
    let server = Server::new([reply(&[&[3.0, 4.0, 9.0], &[0.0, -2.0, 9.0]])]);
    let service = RemoteEmbeddings { dimensions: Some(2), ..service("qwen/Qwen3-Embedding-8B") };
    let embedded = block_on(service.embed_passages(&server, &["a".into(), "b".into()], &mut |_| {})).unwrap();
    assert_eq!(embedded, Embedded { vectors: vec![vec![0.6, 0.8], vec![0.0, -1.0]], model_width: 3 });
    assert_eq!(server.bodies(), [json!({"model": "qwen/Qwen3-Embedding-8B", "input": ["a", "b"]})]);
}

#[test]
fn questions_get_the_prefix_that_their_model_needs() {
    let sent = |service: RemoteEmbeddings| {
        let server = Server::new([batch(1)]);
        block_on(service.embed_query(&server, "Why?")).unwrap();
        server.bodies()[0]["input"][0].as_str().unwrap().to_owned()
    };
    let qwen = sent(service("qwen/qwen3-embedding-8b"));
    assert!(qwen.starts_with("Instruct: ") && qwen.ends_with("\nQuery: Why?"));
    assert_eq!(sent(service("minilm")), "Why?");
    assert_eq!(sent(RemoteEmbeddings { query_prefix: Some("q: ".into()), ..service("e5-small-v2") }), "q: Why?");
}

#[test]
fn batches_shrink_when_too_large_and_survive_passing_failures() {
    let dropped = Err(Fault::Network("reset".into()));
    let server = Server::new([status(529, ""), batch(32), status(413, ""), dropped, batch(16), batch(16), batch(6)]);
    let mut done = Vec::new();
    block_on(service("m").embed_passages(&server, &vec!["a".into(); 70], &mut |count| done.push(count))).unwrap();
    assert_eq!((sizes(&server), done), (vec![32, 32, 32, 16, 16, 16, 6], vec![32, 48, 64, 70]));

    let server = Server::new([batch(1), batch(2)]);
    let texts = [60_000, 20_000, 20_000].map(|length| "a".repeat(length));
    block_on(service("m").embed_passages(&server, &texts, &mut |_| {})).unwrap();
    assert_eq!(sizes(&server), [1, 2]);
}

#[test]
fn a_wrong_or_damaged_reply_is_an_error() {
    let code =
        |service: RemoteEmbeddings, reply| block_on(service.embed_query(&Server::new([reply]), "a")).unwrap_err().code;
    assert_eq!(code(RemoteEmbeddings { dimensions: Some(3), ..service("m") }, batch(1)), "embeddings_wrong_width");
    let built = RemoteEmbeddings { dimensions: Some(1), model_width: Some(4), ..service("m") };
    assert_eq!(code(built, batch(1)), "embeddings_wrong_width");
    let misplaced = status(200, r#"{"data":[{"index":1,"embedding":[1]}]}"#);
    for damaged in
        [batch(0), batch(2), reply(&[&[]]), reply(&[&[0.0]]), reply(&[&[1e300]]), misplaced, status(200, "<")]
    {
        assert_eq!(code(service("m"), damaged), "embeddings_bad_reply");
    }
    let too_long = status(500, r#"{"error":{"message":"input is too large to process"}}"#);
    assert_eq!(code(service("m"), too_long), "embeddings_context_overflow");
    assert_eq!(code(service("m"), Err(Fault::Network(String::new()))), "embeddings_unreachable");

    let uneven = Server::new([reply(&[&[1.0], &[1.0, 2.0]])]);
    let outcome = block_on(service("m").embed_passages(&uneven, &["a".into(), "b".into()], &mut |_| {}));
    assert_eq!(outcome.unwrap_err().code, "embeddings_wrong_width");
}
