"""The public names of trends. Nothing here prints."""

from ._trends import Change, Theme, Trends, trends

__all__ = ["Change", "Theme", "Trends", "trends"]
