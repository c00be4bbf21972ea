"""Services that every other package may use: errors, files, threads and ONNX sessions."""
