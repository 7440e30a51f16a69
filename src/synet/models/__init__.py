"""How trained models are stored, checked and run. Those that ship with synet are in `shipped/`."""

from synet.models.folders import SHIPPED, Model, is_shipped, shipped
from synet.models.manifest import Manifest
from synet.models.trees import Trees

__all__ = ["SHIPPED", "Manifest", "Model", "Trees", "is_shipped", "shipped"]
