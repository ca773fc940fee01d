//! The tensors of a quantised ONNX export, found by name.

use rten_onnx::onnx::{GraphProto, ModelProto, TensorProto};

use super::linear::Linear;
use super::table::Table;

/// Why the file is not the expected model.
pub type Result<T> = std::result::Result<T, String>;

pub struct Weights<'a> {
    file: &'a [u8],
    graph: GraphProto,
}

impl<'a> Weights<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let model = ModelProto::parse_buf(file).map_err(|error| format!("it is not an ONNX file ({error})"))?;
        Ok(Self { file, graph: model.graph.ok_or("it holds no graph")? })
    }

    /// The embedding table of this name.
    pub fn table(&self, name: &str) -> Result<Table> {
        let tensor = |suffix| format!("embeddings.{name}.weight_{suffix}");
        let zero = self.tensor(&tensor("zero_point"))?.int32_data.first().ok_or_else(|| lacks(name))?;
        let scale = self.floats(&tensor("scale"), 1)?[0];
        Table::locate(self.file, &self.bytes(&tensor("quantized"))?, *zero as f32, scale).ok_or_else(|| lacks(name))
    }

    /// The dense layer of this name. Its matrix has no name of its own, so it is found through the node that uses it.
    pub fn linear(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let node_name = format!("/{}/MatMul_quant", name.replace('.', "/").replace("layer/", "layer."));
        let node = self.graph.node.iter().find(|node| node.name.as_ref() == Some(&node_name));
        let matrix = node.and_then(|node| node.input.get(1)).ok_or_else(|| lacks(&node_name))?;
        let scales = self.floats(&matrix.replace("_quantized", "_scale"), outputs)?;
        let biases = self.floats(&format!("{name}.bias"), outputs)?;
        Linear::new(bytemuck::cast_slice(&self.bytes(matrix)?), inputs, scales, biases).ok_or_else(|| lacks(matrix))
    }

    pub fn floats(&self, name: &str, count: usize) -> Result<Vec<f32>> {
        let tensor = self.tensor(name)?;
        let floats = match &tensor.raw_data {
            Some(raw) => raw.borrow().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
            None => tensor.float_data.clone(),
        };
        (floats.len() == count).then_some(floats).ok_or_else(|| lacks(name))
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        self.tensor(name)?.raw_data.as_ref().map(|raw| raw.take()).ok_or_else(|| lacks(name))
    }

    fn tensor(&self, name: &str) -> Result<&TensorProto> {
        self.graph.initializer.iter().find(|tensor| tensor.name.as_deref() == Some(name)).ok_or_else(|| lacks(name))
    }
}

fn lacks(name: &str) -> String {
    format!("it is not the quantised all-MiniLM-L6-v2: {name} is missing or has another shape")
}
