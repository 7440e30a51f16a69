from synet.vectors.lookup import Similar

__all__ = ["Similar"]
