"""Fetching feeds and pages politely and safely. Nothing here touches the archive."""
