//! Passes each request to the part that serves it.

use std::cell::OnceCell;

use askbook_engine::history::History;
use askbook_engine::prompt_alone;
use askbook_protocol::{NewSession, Problem, Progress, Reply, Request, SessionChanges, code};

use crate::application::{Application, Call};
use crate::book::OpenBook;
use crate::extras::Extras;
use crate::memory_index::RuntimeIndex;
use crate::{sign_in, transport};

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
            Request::OpenBook(opening) => done(self.book.set(OpenBook::new(opening, &self.application, call).await?)),
            Request::Search { question, options } => {
                Reply::Search(self.book()?.search(&question, &options, call).await?)
            }
            Request::Lookup { text, options } => Reply::Lookup(self.book()?.lookup(&text, options, call).await?),
            Request::Prefetch { question } => {
                self.book()?.prefetch(&question, call).await;
                Reply::Done {}
            }
            Request::Topics { page } => Reply::Topics(self.book()?.topics(&page.unwrap_or_default(), call).await?),
            Request::Outline {} => Reply::Outline(self.book()?.outline(call).await?),
            Request::Read { page } => Reply::Read(self.book()?.read(&page, call).await?),
            Request::Ask { question, options, llm } => {
                Reply::Ask(self.book()?.ask(&question, &options, llm, call).await?)
            }
            Request::Regenerate { turn_id, options, llm } => {
                Reply::Regenerate(self.book()?.regenerate(&turn_id, &options, llm, call).await?)
            }
            Request::PlanRewrite { page, options } => {
                Reply::PlanRewrite(self.book()?.plan_rewrite(&page, &options, call).await?)
            }
            Request::RewritePart { page, index, options, llm } => {
                Reply::RewritePart(self.book()?.rewrite_part(&page, index, &options, llm, call).await?)
            }
            Request::FindReference { reference } => Reply::FindReference(self.book()?.find(&reference).await),
            Request::LoadEncoder { options } => {
                done(call.unless_stopped(self.book()?.load_encoder(options.force)).await?)
            }
            Request::UsePass { base, pass } => {
                transport::use_pass(base, pass);
                Reply::Done {}
            }
            Request::StartSignIn { options } => Reply::StartSignIn(sign_in::start(options).await?),
            Request::FinishSignIn { pending, url } => Reply::FinishSignIn(sign_in::finish(pending, &url).await?),

            Request::ListSessions { options } => Reply::ListSessions(self.history()?.list(&options).await?),
            Request::GetSession { id, options } => {
                Reply::GetSession(self.history()?.end_of_conversation(&id, options.last.unwrap_or(usize::MAX)).await?)
            }
            Request::CreateSession { options: NewSession { title, temporary, data } } => {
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
            Request::ReportTurn { turn_id, options, error } => {
                Reply::ReportTurn(self.history()?.report(&turn_id, &options, error).await?)
            }
            Request::ClearHistory {} => done(self.history()?.clear().await?),
            Request::ExportHistory { options, page_url } => {
                // The caller joins the pieces, since a wasm's memory never shrinks again.
                let mut send = |piece: &str| call.report(&Progress::Text { piece, text: "" });
                let (session_id, page_url) = (options.session_id.as_deref(), page_url.unwrap_or_default());
                done(self.history()?.export(options.format, session_id, &page_url, &mut send).await?)
            }
            Request::ImportHistory { json, options } => {
                Reply::ImportHistory(self.history()?.import(&json, options).await?)
            }
            Request::SummarizeHistory {} => Reply::SummarizeHistory(self.history()?.summary().await?),

            Request::CreateIndex { options } => {
                done(self.index.set(RuntimeIndex::new(options, &self.application).await?))
            }
            Request::UpsertDocuments { documents } => {
                done(call.unless_stopped(self.index()?.upsert(&documents)).await?)
            }
            Request::RemoveDocument { id } => Reply::RemoveDocument(self.index()?.remove(&id)),
            Request::SearchIndex { question, options } => {
                Reply::SearchIndex(call.unless_stopped(self.index()?.search(&question, &options)).await?)
            }
            Request::SerializeIndex {} => Reply::SerializeIndex(self.index()?.serialize()),

            Request::BuildPrompt { question, hits, options } => {
                Reply::BuildPrompt(prompt_alone(&question, hits, options)?)
            }
            Request::ChunkDocument { document, options } => {
                Reply::ChunkDocument(Extras::load(&self.application).await?.chunk(&document, &options)?)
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
