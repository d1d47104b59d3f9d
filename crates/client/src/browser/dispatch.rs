//! Passes each request to the part that serves it.

use std::cell::OnceCell;

use askbook_engine::history::History;
use askbook_engine::prompt_alone;
use askbook_protocol::{AnswerOptions, AskOptions, Problem, QueryOptions, Reply, Request, SessionChanges, code};

use super::application::{Application, Call};
use super::book::OpenBook;
use super::memory_index::RuntimeIndex;
use super::model::BookModel;
use super::sign_in;
use super::text_tools::TextTools;

/// What one engine holds.
pub struct Dispatcher {
    application: Application,
    book: OnceCell<OpenBook>,
    index: OnceCell<RuntimeIndex>,
}

impl Dispatcher {
    pub fn new(application: Application) -> Self {
        Self { application, book: OnceCell::new(), index: OnceCell::new() }
    }

    pub async fn handle(&self, request: Request, call: &Call) -> Result<Reply, Problem> {
        Ok(match request {
            Request::OpenBook { options, llm, has_retriever, saves_data } => {
                // A mistake in the model is the author's, so it is found before any reader asks.
                llm.map(|llm| BookModel::new(llm, call)).transpose()?;
                let book = OpenBook::new(options, has_retriever, saves_data, &self.application).await?;
                done(self.book.set(book))
            }
            Request::Search { question, ranking, history } => {
                Reply::Search(self.book()?.search(&question, &QueryOptions { ranking, history }, call).await?)
            }
            Request::Ask { question, context, turn, sampling, llm } => {
                let options = AskOptions { context, answer: AnswerOptions { turn, sampling } };
                Reply::Ask(self.book()?.ask(&question, &options, llm, call).await?)
            }
            Request::Regenerate { turn_id, turn, sampling, llm } => {
                let options = AnswerOptions { turn, sampling };
                Reply::Regenerate(self.book()?.regenerate(&turn_id, &options, llm, call).await?)
            }
            Request::CheckReference { reference } => Reply::CheckReference(self.book()?.check(&reference).await),
            Request::LoadEncoder { options } => {
                done(call.unless_stopped(self.book()?.load_encoder(options.force)).await?)
            }
            Request::StartSignIn { options } => Reply::StartSignIn(sign_in::start(options).await?),
            Request::FinishSignIn { pending, url } => Reply::FinishSignIn(sign_in::finish(pending, &url).await?),

            Request::ListSessions { options } => Reply::ListSessions(self.history()?.list(&options).await?),
            Request::GetSession { id } => Reply::GetSession(self.history()?.conversation(&id).await?),
            Request::CreateSession { title, temporary, data } => {
                let fields = SessionChanges { title, ..data.into() };
                Reply::CreateSession(self.history()?.create(&fields, temporary).await?)
            }
            Request::UpdateSession { id, changes } => self.update(&id, changes.into()).await?,
            Request::RenameSession { id, title } => {
                self.update(&id, SessionChanges { title: Some(title), ..Default::default() }).await?
            }
            Request::ArchiveSession { id, archived } => {
                self.update(&id, SessionChanges { archived: Some(archived), ..Default::default() }).await?
            }
            Request::EndSession { id, ended } => {
                self.update(&id, SessionChanges { ended: Some(ended), ..Default::default() }).await?
            }
            Request::DeleteSession { id } => done(self.history()?.delete(&id).await?),
            Request::GetTurn { turn_id } => Reply::GetTurn(self.history()?.turn(&turn_id).await?),
            Request::RateTurn { turn_id, rating } => Reply::RateTurn(self.history()?.rate(&turn_id, rating.0).await?),
            Request::ClearHistory {} => done(self.history()?.clear().await?),
            Request::ExportHistory { options } => {
                Reply::ExportHistory(self.history()?.export(options.format, options.session_id.as_deref()).await?)
            }
            Request::ImportHistory { json } => Reply::ImportHistory(self.history()?.import(&json).await?),
            Request::SummarizeHistory {} => Reply::SummarizeHistory(self.history()?.summary().await?),

            Request::CreateIndex { start, encoder_index, service } => {
                done(self.index.set(RuntimeIndex::new(start, encoder_index, service, &self.application).await?))
            }
            Request::UpsertDocuments { documents } => {
                done(call.unless_stopped(self.index()?.upsert(&documents)).await?)
            }
            Request::RemoveDocument { id } => Reply::RemoveDocument(self.index()?.remove(&id)),
            Request::SearchIndex { question, ranking, history } => {
                let options = QueryOptions { ranking, history };
                Reply::SearchIndex(call.unless_stopped(self.index()?.search(&question, options)).await?)
            }
            Request::SerializeIndex {} => Reply::SerializeIndex(self.index()?.serialize()),

            Request::BuildPrompt { question, hits, prompt, context } => {
                Reply::BuildPrompt(prompt_alone(&question, hits, &prompt, context)?)
            }
            Request::ChunkDocument { document, options } => {
                Reply::ChunkDocument(TextTools::load(&self.application).await?.chunk(&document, &options)?)
            }
        })
    }

    async fn update(&self, id: &str, changes: SessionChanges) -> Result<Reply, Problem> {
        self.history()?.update(id, &changes).await.map(done)
    }

    fn book(&self) -> Result<&OpenBook, Problem> {
        self.book.get().ok_or_else(not_open)
    }

    fn history(&self) -> Result<&History, Problem> {
        Ok(&self.book()?.history)
    }

    fn index(&self) -> Result<&RuntimeIndex, Problem> {
        self.index.get().ok_or_else(not_open)
    }
}

fn done<T>(_: T) -> Reply {
    Reply::Done {}
}

fn not_open() -> Problem {
    Problem::new(code::ENGINE_FAILED, "The engine was called before anything was opened in it. Reload the page.")
}
