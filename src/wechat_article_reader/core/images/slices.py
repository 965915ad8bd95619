"""What models accept of a picture, and how a tall one is cut so that they can read it."""

import math

from ..domain.results import CropRegion

MAX_SIDE = 2_000
# In base64 this stays under the 1 MB that some clients allow a result.
MAX_MODEL_BYTES = 700_000
# Models scale a picture down to about this height, so text in a taller one is read in slices.
SLICE_HEIGHT = 1_500
SLICE_OVERLAP = 0.06
MAX_SLICES = 100


def slices(width: int, height: int) -> list[CropRegion]:
    """Overlapping regions that cover a very tall picture from top to bottom. None for an ordinary one."""
    if not width or height <= max(MAX_SIDE, 2 * width):
        return []
    tall = max(SLICE_HEIGHT * max(1, width / MAX_SIDE), height / MAX_SLICES / (1 - 2 * SLICE_OVERLAP))
    count = math.ceil((height - tall) / (tall * (1 - SLICE_OVERLAP))) + 1
    tops = ((height - tall) * index / (count - 1) for index in range(count))
    return [CropRegion(0, round(100 * top / height, 3), 100, round(100 * (top + tall) / height, 3)) for top in tops]
