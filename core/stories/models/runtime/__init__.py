"""Running a fine-tuned T5 in ONNX Runtime, which needs neither torch nor transformers."""
