//! The MCP server, over standard input and output and over Streamable HTTP.
//!
//! Questions travel as ordinary data and never as elicitation: real clients declare support for it and then decline or
//! hang unseen, and the first reply must be usable by itself.

mod replies;
mod tools;

use std::sync::Arc;

use axum::Router;
use axum::http::request::Parts;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use signpost_engine::{Caller, Engine, Error, Result};

use crate::App;
use crate::problem::Problem;

/// The list names the catalog's areas, which an import can change.
const TOOL_LIST_MILLISECONDS: u64 = 60_000;
const INSTRUCTIONS: &str = "Call find_services with a goal in plain words. If a result fits, get_operation gives its \
    inputs. If none does, answer_questions narrows the search. Call report_use with the service that did the job.";

#[derive(Clone)]
struct Handler {
    engine: Engine,
    /// Who calls over standard input. Over HTTP, each request says.
    local: Option<Local>,
}

/// The one caller of a server on standard input and output.
#[derive(Clone)]
pub struct Local {
    pub caller: Caller,
    /// The user of each call that names none.
    pub user: Option<String>,
}

/// Serves one client on standard input and output, until it closes them.
pub async fn serve_stdio(engine: Engine, local: Local) -> Result<()> {
    let running = Handler { engine, local: Some(local) }.serve(rmcp::transport::stdio()).await;
    let running = running.map_err(|error| Error::Invalid(format!("the MCP client did not start properly: {error}")))?;
    running.waiting().await.map(drop).map_err(Error::internal)
}

/// Serves `/mcp` with no sessions, so that any replica can take any call.
pub(crate) fn router(app: &App) -> Router<App> {
    let config = StreamableHttpServerConfig::default()
        // The access layer has checked Host and Origin against the operator's settings, as it does for every route.
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(app.engine.settings.limits.body_bytes);
    let handler = Handler { engine: app.engine.clone(), local: None };
    let service =
        StreamableHttpService::new(move || Ok(handler.clone()), Arc::new(NeverSessionManager::default()), config);
    Router::new().route_service("/mcp", service)
}

impl Handler {
    fn toolbox(&self, context: &RequestContext<RoleServer>) -> Result<tools::Toolbox, ErrorData> {
        let over_http =
            || Some(Local { caller: context.extensions.get::<Parts>()?.extensions.get().cloned()?, user: None });
        let Local { caller, user } = self
            .local
            .clone()
            .or_else(over_http)
            .ok_or_else(|| ErrorData::internal_error("the caller is unknown", None))?;
        Ok(tools::Toolbox { engine: self.engine.clone(), caller, user })
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("signpost", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.toolbox(&context)?.list().await;
        let tools = tools.map_err(|error| ErrorData::internal_error(Problem::from(error).into_detail(), None))?;
        // The areas depend on the caller's groups, so no shared cache may keep the list.
        Ok(ListToolsResult::with_all_items(tools)
            .with_ttl_ms(TOOL_LIST_MILLISECONDS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        let Some(outcome) = self.toolbox(&context)?.call(&request.name, arguments).await.transpose() else {
            return Err(ErrorData::invalid_params(format!("there is no tool named {:?}", request.name), None));
        };
        // A failure is a result too, so that the model reads the cause and can mend its call.
        let failure = |error| CallToolResult::error(vec![ContentBlock::text(Problem::from(error).into_detail())]);
        Ok(outcome.map_or_else(failure, CallToolResult::structured).into())
    }
}
