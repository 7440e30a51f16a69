from typing import Any

TreeVerifier: Any = None
