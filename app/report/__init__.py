"""An audit as a static site, or as a one-page summary."""

from .folder import Folder
from .site import INDEX, SUMMARY, Report

__all__ = ["INDEX", "SUMMARY", "Folder", "Report"]
