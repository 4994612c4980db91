"""The bytes in which a text's passages are embedded, and which a caller may keep."""

import hashlib

import numpy as np

from classifiers.labelling.passages import split_passages

# Raise this whenever pooling or conversion change: kept bytes and models then expire.
VERSION = 2
# The encoder's layers are pooled in bands, given as shares of its depth. The mean of a band's
# tokens tells what a passage is about, and their range keeps the one word that stands out.
MEAN_BANDS = ((0.2, 0.5), (0.5, 0.75), (0.75, 0.95), (0.95, 1.0))
RANGE_BANDS = ((0.45, 0.7), (0.7, 0.95))
BANDS = len(MEAN_BANDS) + len(RANGE_BANDS)
_STAMP_SIZE = 16


def pool(states: np.ndarray) -> np.ndarray:
    """From one passage's states, by layer and token, a vector for each band."""
    means, ranges = unit(states.mean(axis=1)), unit(np.ptp(states, axis=1))
    return np.stack(
        [_band(means, *band) for band in MEAN_BANDS]
        + [_band(ranges, *band) for band in RANGE_BANDS]
    )


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-6)[..., None]


def stamp(revision: str, text: str) -> bytes:
    """What the bytes begin with, so that another text's, encoder's or division's are never used."""
    content = f"{VERSION} {revision} {split_passages(text)} {text}".encode(errors="surrogatepass")
    return hashlib.sha256(content).digest()[:_STAMP_SIZE]


def pack(vectors: np.ndarray) -> bytes:
    # Only a vector's direction is used, so its scale need not be kept.
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-9)
    return np.round(vectors / largest * 127).astype(np.int8).tobytes()


def unpack(embedding: bytes, passages: int) -> np.ndarray:
    """Unit vectors, by passage and band."""
    values = np.frombuffer(embedding, dtype=np.int8, offset=_STAMP_SIZE)
    return unit(values.reshape(passages, BANDS, -1).astype(np.float32))


def _band(layers: np.ndarray, low: float, high: float) -> np.ndarray:
    depth = len(layers) - 1
    last = int(high * depth)
    return layers[min(int(low * depth) + 1, last) : last + 1].mean(axis=0)
