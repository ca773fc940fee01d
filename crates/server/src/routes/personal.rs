//! Grades, preferences and shared profiles.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use signpost_engine::Engine;
use signpost_engine::personal::{
    Adjustments, BestRequest, BestServices, LearnedPreferences, NewGrades, SampleRequest, ServiceToGrade,
};
use signpost_learning::preferences::Definitions;
use signpost_learning::profile::SharedProfile;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::App;
use crate::extract::{Json, Path, Query, User};
use crate::problem::Reply;

pub(super) fn router() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(sample_to_grade))
        .routes(routes!(give_grades))
        .routes(routes!(remove_grade))
        .routes(routes!(read_preferences, adjust_preferences, reset_preferences))
        .routes(routes!(best_services))
        .routes(routes!(read_profile, share_profile, withdraw_profile))
        .routes(routes!(read_definitions, define_preferences))
}

#[derive(Serialize, ToSchema)]
struct ServicesToGrade {
    services: Vec<ServiceToGrade>,
}

/// Get services to grade
///
/// They are varied and typical, and take the grades so far into account.
#[utoipa::path(get, path = "/v1/users/{user}/sample", tag = "Personal",
    params(("user" = String, Path, example = "me"), SampleRequest), responses((status = OK, body = ServicesToGrade)))]
async fn sample_to_grade(
    State(engine): State<Engine>,
    user: User,
    Query(request): Query<SampleRequest>,
) -> Reply<Json<ServicesToGrade>> {
    Ok(Json(ServicesToGrade { services: engine.sample_to_grade(user.name, request, user.groups).await? }))
}

/// Grade services
///
/// The grades join the earlier ones and take effect at once. If one is at fault, none is stored.
#[utoipa::path(put, path = "/v1/users/{user}/grades", tag = "Personal", params(("user" = String, Path, example = "me")),
    request_body = NewGrades, responses((status = OK, body = LearnedPreferences)))]
async fn give_grades(
    State(engine): State<Engine>,
    user: User,
    Json(grades): Json<NewGrades>,
) -> Reply<Json<LearnedPreferences>> {
    Ok(Json(engine.grade(user.name, grades, user.groups).await?))
}

/// Take a grade back
#[utoipa::path(delete, path = "/v1/users/{user}/grades/{*service}", tag = "Personal",
    params(("user" = String, Path, example = "me"), ("service" = String, Path)),
    responses((status = OK, body = LearnedPreferences)))]
async fn remove_grade(
    State(engine): State<Engine>,
    user: User,
    Path((_user, service)): Path<(String, String)>,
) -> Reply<Json<LearnedPreferences>> {
    Ok(Json(engine.remove_grade(user.name, &service, user.groups).await?))
}

/// See what was learned from a user's grades
#[utoipa::path(get, path = "/v1/users/{user}/preferences", tag = "Personal",
    params(("user" = String, Path, example = "me")), responses((status = OK, body = LearnedPreferences)))]
async fn read_preferences(State(engine): State<Engine>, user: User) -> Reply<Json<LearnedPreferences>> {
    Ok(Json(engine.learned_preferences(user.name, user.groups).await?))
}

/// Change what was learned
///
/// Replaces the user's type and stated preferences. The grades stay.
#[utoipa::path(put, path = "/v1/users/{user}/preferences", tag = "Personal",
    params(("user" = String, Path, example = "me")), request_body = Adjustments,
    responses((status = OK, body = LearnedPreferences)))]
async fn adjust_preferences(
    State(engine): State<Engine>,
    user: User,
    Json(adjustments): Json<Adjustments>,
) -> Reply<Json<LearnedPreferences>> {
    Ok(Json(engine.adjust_preferences(user.name, adjustments, user.groups).await?))
}

/// Forget a user's grades and preferences
#[utoipa::path(delete, path = "/v1/users/{user}/preferences", tag = "Personal",
    params(("user" = String, Path, example = "me")), responses((status = NO_CONTENT)))]
async fn reset_preferences(State(engine): State<Engine>, user: User) -> Reply<StatusCode> {
    engine.reset_preferences(&user.name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List services in a user's order of preference
#[utoipa::path(post, path = "/v1/users/{user}/best", tag = "Personal", params(("user" = String, Path, example = "me")),
    request_body = BestRequest, responses((status = OK, body = BestServices)))]
async fn best_services(
    State(engine): State<Engine>,
    user: User,
    Json(request): Json<BestRequest>,
) -> Reply<Json<BestServices>> {
    Ok(Json(engine.best_services(user.name, request, user.groups).await?))
}

/// See the profile that a user shared
#[utoipa::path(get, path = "/v1/users/{user}/profile", tag = "Personal", params(("user" = String, Path, example = "me")),
    responses((status = OK, body = SharedProfile)))]
async fn read_profile(State(engine): State<Engine>, user: User) -> Reply<Json<SharedProfile>> {
    Ok(Json(engine.shared_profile(&user.name).await?))
}

/// Share a profile
///
/// `signpost profile sync` calls this. The profile counts whenever a goal of the user's comes without a `task`.
#[utoipa::path(put, path = "/v1/users/{user}/profile", tag = "Personal", params(("user" = String, Path, example = "me")),
    request_body(content = SharedProfile, example = json!({"interests": ["hiking"]})), responses((status = NO_CONTENT)))]
async fn share_profile(
    State(engine): State<Engine>,
    user: User,
    Json(profile): Json<SharedProfile>,
) -> Reply<StatusCode> {
    engine.share_profile(&user.name, &profile).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Withdraw a shared profile
#[utoipa::path(delete, path = "/v1/users/{user}/profile", tag = "Personal",
    params(("user" = String, Path, example = "me")), responses((status = NO_CONTENT)))]
async fn withdraw_profile(State(engine): State<Engine>, user: User) -> Reply<StatusCode> {
    engine.withdraw_profile(&user.name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// See the named preferences, user types and computed attributes
#[utoipa::path(get, path = "/v1/admin/preferences", tag = "Personal", responses((status = OK, body = Definitions)))]
async fn read_definitions(State(engine): State<Engine>) -> Json<Definitions> {
    Json(engine.preference_definitions())
}

/// Replace the named preferences, user types and computed attributes
#[utoipa::path(put, path = "/v1/admin/preferences", tag = "Personal",
    request_body(content = Definitions, example = json!({
        "computed": {"price_usd": "price * exchange_rate"},
        "preferences": {"cheap": {"attribute": "price_usd", "best": "lower", "limit": 100}},
        "user_types": {"student": {"cheap": 1}},
    })),
    responses((status = OK, body = Definitions)))]
async fn define_preferences(
    State(engine): State<Engine>,
    Json(definitions): Json<Definitions>,
) -> Reply<Json<Definitions>> {
    Ok(Json(engine.define_preferences(definitions).await?))
}
