"""Running ONNX graphs, with ONNX Runtime's telemetry off."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from emendo.runtime.errors import ModelError

FloatArray = NDArray[np.float32]


class OnnxSession:
    """A thread-safe inference session that runs on the calling thread."""

    def __init__(self, path: Path) -> None:
        # ONNX Runtime reads this once, at import. Without it, it sends telemetry.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # The graphs are already optimised. Optimising them again would only delay start-up,
        # and fuse each layer's Add and LayerNormalization into an operator six times as slow.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_cpu_mem_arena = False  # Each session would retain its peak allocation.
        options.enable_mem_pattern = False  # It would cache a pattern for each sentence length.
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # The library's errors share no narrower class.
            raise ModelError(f"{path}: missing or damaged") from error
        self.input_names = [node.name for node in self._session.get_inputs()]
        self.output_names = [node.name for node in self._session.get_outputs()]

    def __call__(self, **inputs: NDArray[Any]) -> list[FloatArray]:
        outputs: list[FloatArray] = self._session.run(self.output_names, inputs)
        return outputs
