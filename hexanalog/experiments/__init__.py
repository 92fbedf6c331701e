"""Questions that take many readings to answer."""
