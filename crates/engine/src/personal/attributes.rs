//! Serving the catalog's attributes as sources for other servers.

use serde::{Deserialize, Serialize};
use signpost_catalog::{Catalog, Groups};
use signpost_learning::preferences::top_k::LARGEST_BLOCK;
use signpost_learning::preferences::{Column, Kind, Scale, Stretch};
use utoipa::ToSchema;

use crate::{Engine, Error, Result, limits};

const DEFAULT_BLOCK: usize = 100;

/// An attribute that the catalog has.
#[derive(Serialize, ToSchema)]
pub struct AttributeSummary {
    pub name: String,
    pub kind: Kind,
    /// How many services have a value.
    pub count: usize,
}

/// What a source says about its attribute.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct AttributeDescription {
    pub scale: Scale,
    /// Whether it answers requests for the values of named services.
    #[serde(default)]
    pub random_access: bool,
}

/// Asks for rows in order of value.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(example = json!({"stretch": {"from": 100, "order": "ascending"}, "offset": 0, "limit": 64}))]
pub struct BlockRequest {
    pub stretch: Stretch,
    pub offset: usize,
    /// The default is 100. A reply with fewer rows is the last of its stretch.
    #[schema(minimum = 1, maximum = 5000)]
    pub limit: Option<usize>,
}

/// Asks for the values of named services.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"services": ["iris", "tulip"]}))]
pub struct ValuesRequest {
    #[schema(max_items = 5000)]
    pub services: Vec<String>,
}

/// Rows of an attribute. A service without a value has no row.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct AttributeBlock {
    pub rows: Vec<AttributeRow>,
}

/// One service's value. For a class it is the position in the scale's `classes`.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct AttributeRow {
    pub service: String,
    pub value: f64,
}

impl Engine {
    /// The attributes that preferences can speak of.
    pub async fn list_attributes(&self, groups: Groups) -> Result<Vec<AttributeSummary>> {
        self.compute(move |engine| {
            let summary = |(name, column): (&String, &Column)| AttributeSummary {
                name: name.clone(),
                kind: column.scale.kind,
                count: column.rows().len(),
            };
            Ok(engine.table(&engine.snapshot(), &groups).table.0.iter().map(summary).collect())
        })
        .await
    }

    /// One attribute's kind and spread.
    pub async fn describe_attribute(&self, name: String, groups: Groups) -> Result<AttributeDescription> {
        let describe = |_: &Catalog, column: &Column| AttributeDescription {
            scale: Scale::clone(&column.scale),
            random_access: true,
        };
        self.with_column(name, groups, describe).await
    }

    /// Sorted access to an attribute.
    pub async fn attribute_block(&self, name: String, request: BlockRequest, groups: Groups) -> Result<AttributeBlock> {
        let limit = limits::count("limit", request.limit, DEFAULT_BLOCK, LARGEST_BLOCK)?;
        self.with_column(name, groups, move |catalog, column| {
            let row = |(slot, value)| Some(AttributeRow { service: catalog.get(slot)?.service.id.clone(), value });
            AttributeBlock {
                rows: column.block(&request.stretch, request.offset, limit).into_iter().filter_map(row).collect(),
            }
        })
        .await
    }

    /// Random access to an attribute.
    pub async fn attribute_values(
        &self,
        name: String,
        request: ValuesRequest,
        groups: Groups,
    ) -> Result<AttributeBlock> {
        if request.services.len() > LARGEST_BLOCK {
            return Err(Error::Invalid(format!("`services` is over the limit of {LARGEST_BLOCK} ids")));
        }
        self.with_column(name, groups, move |catalog, column| {
            let row =
                |service: String| Some(AttributeRow { value: column.value(catalog.find(&service)?.slot)?, service });
            AttributeBlock { rows: request.services.into_iter().filter_map(row).collect() }
        })
        .await
    }

    async fn with_column<T: Send + 'static>(
        &self,
        name: String,
        groups: Groups,
        read: impl FnOnce(&Catalog, &Column) -> T + Send + 'static,
    ) -> Result<T> {
        self.compute(move |engine| {
            let snapshot = engine.snapshot();
            let cached = engine.table(&snapshot, &groups);
            let column = cached
                .table
                .0
                .get(&name)
                .ok_or_else(|| Error::NotFound(format!("there is no attribute named {name:?}")))?;
            Ok(read(&snapshot.catalog, column))
        })
        .await
    }
}
