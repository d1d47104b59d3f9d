//! Writes answers for the engine: through an endpoint, or with the application's own function.

use askbook_chat::{Answer, AnswerWriter, Ending, Event, Fault, Prompt, check_endpoint};
use askbook_engine::{Model, RemoteModel};
use askbook_fetch::js;
use askbook_fetch::time::sleep;
use askbook_protocol::{Callback, Incomplete, Llm, LlmEndpoint, LlmRequest, Problem, Sampling, preview};

use crate::application::Call;
use crate::transport::Fetch;

/// A function may have to load a model first, so it gets far longer than a server does.
const FUNCTION_TIMEOUT_MS: u32 = 300_000;
/// On the page's own thread, a function that never waits would otherwise keep a stop from being heard.
const PIECES_BETWEEN_PAUSES: u32 = 500;

pub enum BookModel<'a> {
    Endpoint(Box<RemoteModel<Fetch>>, &'a Call),
    /// It lives on the application's side, and hands over one piece for each callback.
    Function(&'a Call),
}

impl<'a> BookModel<'a> {
    /// The model that `llm` names. It stops when `call` does.
    pub fn new(llm: Llm, call: &'a Call) -> Result<Self, Problem> {
        let Llm::Endpoint(endpoint) = llm else { return Ok(Self::Function(call)) };
        check_endpoint(&endpoint)?;
        Ok(Self::Endpoint(Box::new(RemoteModel { endpoint, transport: Fetch::until(call.signal()) }), call))
    }

    pub fn endpoint(&self) -> Option<&LlmEndpoint> {
        if let Self::Endpoint(model, _) = self { Some(&model.endpoint) } else { None }
    }
}

impl Model for BookModel<'_> {
    async fn generate(&self, prompt: &Prompt, sampling: &Sampling, on_event: &mut dyn FnMut(Event)) -> Answer {
        match self {
            Self::Endpoint(model, call) => {
                let answer = model.generate(prompt, sampling, on_event).await;
                // WebKit cuts a page's requests as soon as it starts to load the next, and lets its worker live on.
                let is_cut =
                    |error: &Problem| ["llm_connection_lost", "llm_unreachable"].contains(&error.code.as_str());
                if answer.error.as_ref().is_some_and(is_cut) && call.is_leaving() {
                    return Answer {
                        error: Some(Problem::interrupted()),
                        incomplete: Some(Incomplete::Interrupted),
                        ..answer
                    };
                }
                answer
            }
            Self::Function(call) => {
                // A model that has asked for more sources is not heard to its end.
                let _abandons = call.abandon_on_drop();
                let mut writer = AnswerWriter::new(prompt);
                let request = LlmRequest { messages: &prompt.messages, sampling: *sampling };
                let ending = run_function(call, request, &mut writer, on_event).await;
                writer.finish(ending, on_event)
            }
        }
    }
}

async fn run_function(
    call: &Call,
    request: LlmRequest<'_>,
    writer: &mut AnswerWriter<'_>,
    on_event: &mut dyn FnMut(Event),
) -> Ending {
    let limits = Fetch::until(call.signal());
    let mut callback = Callback::StartAnswer { request };
    let mut pieces = 0;
    while !writer.is_full() {
        pieces += 1;
        if pieces % PIECES_BETWEEN_PAUSES == 0 {
            sleep(0).await;
        }
        match limits.within(FUNCTION_TIMEOUT_MS, call.request(&callback)).await {
            Ok(Ok(piece)) if piece.is_null() => return Ending::Complete,
            Ok(Ok(piece)) => match piece.as_string() {
                Some(piece) => writer.push(&piece, on_event),
                None => return failed("The llm function must give a string, or an async iterable of strings."),
            },
            Ok(Err(thrown)) => return failed(&preview(&js::describe(&thrown), 400)),
            Err(Fault::Stopped) => return Ending::Stopped,
            Err(_) => {
                return Ending::Failed(Problem::new("llm_stalled", "The site's model stopped responding. Try again."));
            }
        }
        callback = Callback::ContinueAnswer;
    }
    Ending::Length
}

fn failed(cause: &str) -> Ending {
    Ending::Failed(Problem::new("llm_function_failed", format!("The site's model failed. Try again. ({cause})")))
}
