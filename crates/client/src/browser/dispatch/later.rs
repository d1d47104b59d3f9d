//! Serves the requests that a first answer does not need.

use askbook_engine::{Pending, on_demand, prompt_alone};
use askbook_protocol::{AnswerOptions, LaterReply, LaterRequest, Problem, Progress, QueryOptions, SessionChanges};
use wasm_bindgen::JsValue;

use super::{Dispatcher, not_open};
use crate::browser::application::Call;
use crate::browser::js::{from_js, to_js};
use crate::browser::memory_index::RuntimeIndex;
use crate::browser::sign_in;
use crate::browser::text_tools::TextTools;

type Handler = for<'a> fn(&'a Dispatcher, JsValue, &'a Call) -> Pending<'a, JsValue>;

on_demand!(pub fn handler() in later -> Handler = |dispatcher, request, call| {
    Box::pin(async { Ok(to_js(&dispatcher.handle_later(request, call).await?)) })
});

impl Dispatcher {
    async fn handle_later(&self, request: JsValue, call: &Call) -> Result<LaterReply, Problem> {
        Ok(match from_js(request)? {
            LaterRequest::Regenerate { turn_id, turn, sampling, llm } => {
                let options = AnswerOptions { turn, sampling };
                LaterReply::Regenerate(self.book()?.regenerate(&turn_id, &options, llm, call).await?)
            }
            LaterRequest::FindReference { reference } => LaterReply::FindReference(self.book()?.find(&reference).await),
            LaterRequest::StartSignIn { options } => LaterReply::StartSignIn(sign_in::start(options).await?),
            LaterRequest::FinishSignIn { pending, url } => {
                LaterReply::FinishSignIn(sign_in::finish(pending, &url).await?)
            }

            LaterRequest::CreateSession { title, temporary, data } => {
                let fields = SessionChanges { title, ..data.into() };
                LaterReply::CreateSession(self.history()?.create(&fields, temporary).await?)
            }
            LaterRequest::UpdateSession { id, changes } => self.update(&id, changes.into()).await?,
            LaterRequest::RenameSession { id, title } => {
                self.update(&id, SessionChanges { title: Some(title), ..Default::default() }).await?
            }
            LaterRequest::ArchiveSession { id, archived } => {
                self.update(&id, SessionChanges { archived: Some(archived), ..Default::default() }).await?
            }
            LaterRequest::EndSession { id, ended } => {
                self.update(&id, SessionChanges { ended: Some(ended), ..Default::default() }).await?
            }
            LaterRequest::DeleteSession { id } => done(self.history()?.delete(&id).await?),
            LaterRequest::GetTurn { turn_id } => LaterReply::GetTurn(self.history()?.turn(&turn_id).await?),
            LaterRequest::RateTurn { turn_id, rating } => {
                LaterReply::RateTurn(self.history()?.rate(&turn_id, rating.0).await?)
            }
            LaterRequest::ClearHistory {} => done(self.history()?.clear().await?),
            LaterRequest::ExportHistory { options } => {
                // The caller joins the pieces, since a wasm's memory never shrinks again.
                let mut send = |piece: &str| call.report(&Progress::Text { piece, text: "" });
                done(self.history()?.export_in_pieces(options.format, options.session_id.as_deref(), &mut send).await?)
            }
            LaterRequest::ImportHistory { json, options } => {
                LaterReply::ImportHistory(self.history()?.import_with(&json, options).await?)
            }
            LaterRequest::SummarizeHistory {} => LaterReply::SummarizeHistory(self.history()?.summary().await?),

            LaterRequest::CreateIndex { start, encoder_index, service } => {
                done(self.index.set(RuntimeIndex::new(start, encoder_index, service, &self.application).await?))
            }
            LaterRequest::UpsertDocuments { documents } => {
                done(call.unless_stopped(self.index()?.upsert(&documents)).await?)
            }
            LaterRequest::RemoveDocument { id } => LaterReply::RemoveDocument(self.index()?.remove(&id)),
            LaterRequest::SearchIndex { question, ranking, history, queries } => {
                let options = QueryOptions { ranking, history, queries };
                LaterReply::SearchIndex(call.unless_stopped(self.index()?.search(&question, options)).await?)
            }
            LaterRequest::SerializeIndex {} => LaterReply::SerializeIndex(self.index()?.serialize()),

            LaterRequest::BuildPrompt { question, hits, prompt, context } => {
                LaterReply::BuildPrompt(prompt_alone(&question, hits, &prompt, context).await?)
            }
            LaterRequest::ChunkDocument { document, options } => {
                LaterReply::ChunkDocument(TextTools::load(&self.application).await?.chunk(&document, &options)?)
            }
        })
    }

    async fn update(&self, id: &str, changes: SessionChanges) -> Result<LaterReply, Problem> {
        self.history()?.update(id, &changes).await.map(done)
    }

    fn index(&self) -> Result<&RuntimeIndex, Problem> {
        self.index.get().ok_or_else(not_open)
    }
}

fn done<T>(_: T) -> LaterReply {
    LaterReply::Done {}
}
