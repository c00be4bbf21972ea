"""Selects the training device and floating-point precision."""

import torch


def select_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def select_precision(device: torch.device) -> torch.dtype:
    """Return bfloat16 if the device supports it natively, else float32, as emulation is slow."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32


def enable_mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(
        device.type, torch.bfloat16, enabled=select_precision(device) == torch.bfloat16
    )


def set_thread_count(count: int) -> None:
    torch.set_num_threads(count)
