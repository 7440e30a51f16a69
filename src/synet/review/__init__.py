"""The review page: a small local server over the `Project` API, and the page's files."""

from synet.review.server import create_app, serve

__all__ = ["create_app", "serve"]
