use pollster::block_on;
use serde_json::json;

use super::*;
use crate::testing::{Server, status};

fn begin(return_url: &str) -> Result<SignIn, Problem> {
    SignIn::begin("https://llm.example/api/v1", return_url, "secret".into(), &[0xfb, 0xff])
}

#[test]
fn base64_is_unpadded_and_safe_in_urls() {
    assert_eq!([&b""[..], b"f", b"fo", b"foo", b"foob"].map(base64_url), ["", "Zg", "Zm8", "Zm9v", "Zm9vYg"]);
    assert_eq!(SignIn::verifier(&[255; 32]), format!("{}8", "_".repeat(42)));
}

#[test]
fn sends_the_challenge_and_keeps_the_verifier() {
    let expected = "https://llm.example/auth?callback_url=https%3A%2F%2Fbook.example%2F%C3%A9%3Fa%3D1\
                    &code_challenge=-_8&code_challenge_method=S256";
    assert_eq!(begin("https://book.example/é?a=1#part").unwrap().url, expected);
    assert!(begin("/relative").is_err());
}

#[test]
fn trades_the_code_once_it_is_there() {
    let pending = begin("https://book.example/").unwrap();
    let server = Server::new([status(200, r#"{"key":"sk-new"}"#), status(403, ""), status(200, "{}")]);
    assert_eq!(block_on(pending.finish(&server, "https://book.example/?code=own&code=a%2Bb#part")).unwrap(), "sk-new");
    assert_eq!(server.bodies(), [json!({"code": "a+b", "code_verifier": "secret", "code_challenge_method": "S256"})]);
    assert_eq!(server.requests.borrow()[0].url, "https://llm.example/api/v1/auth/keys");
    for query in ["?code=old", "?code=keyless", "", "?code=", "?code=%é"] {
        let outcome = block_on(pending.finish(&server, &format!("https://book.example/{query}")));
        assert_eq!(outcome.unwrap_err().code, "sign_in_failed");
    }
}
