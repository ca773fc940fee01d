//! The tensors of a quantised ONNX export, found by name.

use rten_onnx::onnx::{GraphProto, ModelProto, TensorProto};

use super::linear::Linear;

/// Why the file is not the expected model.
pub type Result<T> = std::result::Result<T, String>;

pub struct Weights(GraphProto);

/// Rows of bytes that stand for `(byte - zero) * scale`.
pub struct Table {
    pub bytes: Vec<u8>,
    pub zero: f32,
    pub scale: f32,
}

impl Weights {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let model = ModelProto::parse_buf(bytes).map_err(|error| format!("it is not an ONNX file ({error})"))?;
        model.graph.map(Self).ok_or_else(|| "it holds no graph".to_owned())
    }

    /// The embedding table of this name.
    pub fn table(&self, name: &str) -> Result<Table> {
        let tensor = |suffix| format!("embeddings.{name}.weight_{suffix}");
        let zero = self.tensor(&tensor("zero_point"))?.int32_data.first().ok_or_else(|| lacks(name))?;
        let scale = self.floats(&tensor("scale"), 1)?[0];
        Ok(Table { bytes: self.bytes(&tensor("quantized"))?, zero: *zero as f32, scale })
    }

    /// The dense layer of this name. Its matrix has no name of its own, so it is found through the node that uses it.
    pub fn linear(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        let node_name = format!("/{}/MatMul_quant", name.replace('.', "/").replace("layer/", "layer."));
        let node = self.0.node.iter().find(|node| node.name.as_ref() == Some(&node_name));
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
        self.0.initializer.iter().find(|tensor| tensor.name.as_deref() == Some(name)).ok_or_else(|| lacks(name))
    }
}

fn lacks(name: &str) -> String {
    format!("it is not the quantised all-MiniLM-L6-v2: {name} is missing or has another shape")
}
